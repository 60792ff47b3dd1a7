"""Italian."""

from earmark.languages.language import Language, words

ITALIAN = Language(
    "it",
    "Italian",
    decimal_sign=",",
    list_joiners=(", ", " e "),
    noun_first=True,
    opener="io penso che",
    summary_heading="Riassunto",
    titles=words("Sig Sigg Dott Avv Ing Geom Egr sig dott avv"),
    abbreviations=words("art cap cfr ecc es pag pagg tel vol gen feb apr giu lug ott nov dic"),
    determiners=words(
        """il lo la i gli le un uno una mio mia miei mie tuo tua suo sua suoi sue nostro nostra nostri nostre vostro
        vostra questo questa questi queste quel quello quella quei quelle ogni"""
    ),
    prepositions=words(
        """di a ad da in con su per tra fra senza contro verso durante del dello della dei degli delle al allo alla ai
        agli alle dal dallo dalla dai dagli dalle nel nello nella nei negli nelle sul sullo sulla sui sugli sulle"""
    ),
    conjunctions=words("e ed o oppure ma però né che se mentre quindi poiché anche"),
    pronouns=words("io tu lui lei noi voi loro mi ti si ci vi ne me te li ciò cui c'è c'era"),
    auxiliaries=words(
        """è sono sei siamo siete era erano essere stata stati sarà sarebbe sia ho hai ha abbiamo avete hanno aveva
        avere sta stanno può possono deve devono non"""
    ),
    question_words=words("chi cosa quale quali quando dove come perché quanto quanta quanti quante"),
    light_words=words(
        """più meno molto molta molti molte tutto tutta tutti tutte altro altra altri altre stesso già ancora solo
        allora qui qua lì là così bene sì no ora adesso poi proprio cioè ecco insomma po"""
    ),
    fillers=words("eh ehm uhm ah mm mmm hmm"),
)
