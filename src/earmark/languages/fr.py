"""French."""

from earmark.languages.language import Language, words

FRENCH = Language(
    "fr",
    "French",
    marks=("", ",", ".", " ?"),
    spaced_marks="?!;:»",
    decimal_sign=",",
    list_joiners=(", ", " et "),
    noun_first=True,
    opener="je pense que",
    summary_heading="Résumé",
    titles=words("Mme Mmes Mlle Mlles Pr Mgr Ste"),
    abbreviations=words("apr art av bd cf chap env etc ex éd tél vol janv févr avr juil sept oct nov déc"),
    determiners=words(
        "le la les un une des mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs ce cet cette ces chaque"
    ),
    prepositions=words(
        """à au aux de du en dans par pour sur sous avec sans chez entre vers contre depuis pendant avant après selon
        d'un d'une jusqu'à"""
    ),
    conjunctions=words("et ou mais donc ni car que si parce puisque lorsque comme qu'il qu'ils qu'elle qu'on s'il"),
    pronouns=words(
        """je tu il elle on nous vous ils elles me te se lui moi toi eux y ça cela ceci celui celle ceux dont c'est
        c'était j'ai"""
    ),
    auxiliaries=words(
        """est sont suis es sommes êtes était étaient été être sera serait soit ai as a avons avez ont avait avaient eu
        avoir va vont vais peut peuvent doit faut ne pas n'est n'a n'ont n'y s'est"""
    ),
    question_words=words("qui quoi quel quelle quels quelles quand où comment pourquoi combien est-ce qu'est-ce"),
    light_words=words(
        """plus moins très trop beaucoup peu tout toute tous toutes autre autres même déjà encore aussi alors ici là
        ainsi bien bon ben oui non maintenant puis enfin voilà fait chose hein"""
    ),
    fillers=words("euh heu hum hmm mm"),
)
