"""German."""

from earmark.languages.language import Language, words

GERMAN = Language(
    "de",
    "German",
    capital_nouns=True,
    decimal_sign=",",
    list_joiners=(", ", " und "),
    opener="ich denke dass",
    summary_heading="Zusammenfassung",
    titles=words("Hr Hrn Fr Dipl bzw ca vgl ggf evtl inkl bspw sog zzgl"),
    abbreviations=words("abs bd jh kap mio mrd nr str tel usw okt dez"),
    before_ordinals=words("am der dem den im zum zur vom beim"),
    after_ordinals=words("januar jänner februar märz mai juni juli oktober dezember jahrhundert jahrhunderts"),
    determiners=words(
        """der die das den dem des ein eine einen einem einer eines mein meine meinen dein deine sein seine seinen
        seiner ihre ihren ihrer unser unsere unseren dieser diese dieses diesem diesen jeder jede jedes kein keine
        keinen"""
    ),
    prepositions=words(
        """an am auf aus bei beim bis durch für gegen hinter in im ins mit nach neben ohne seit über um unter von vom
        vor während wegen zu zum zur zwischen"""
    ),
    conjunctions=words("und oder aber denn sondern dass weil wenn ob obwohl als damit sowie bevor nachdem"),
    pronouns=words("ich du er sie es wir ihr mich dich sich uns euch mir dir ihm ihn ihnen man"),
    auxiliaries=words(
        """bin bist ist sind seid war waren gewesen wäre habe hab hast hat haben hatte hatten hätte werde wird werden
        wurde wurden würde worden kann können könnte muss müssen soll sollen sollte will wollen darf nicht"""
    ),
    question_words=words("wer wen wem wessen was wann wo woher wohin warum wieso wie welche welcher welches"),
    light_words=words(
        """mehr sehr viel viele alle alles andere auch nur noch schon dann jetzt hier da dort so also ja nein doch mal
        eben halt eigentlich immer ganz genau gut etwas dabei dazu gibt"""
    ),
    fillers=words("äh ähm öh öhm ah hm hmm mm"),
)
