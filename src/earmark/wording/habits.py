"""What tells a stumble from something meant, in each language that has a clean read. The lists hold keys."""

from dataclasses import dataclass

from earmark.languages.language import Words, words


@dataclass(frozen=True)
class Habits:
    answers: Words = Words()  # among the fillers, but they say yes or no; a space stands for the hyphen too
    openers: Words = Words()  # keep the comma that follows them
    subjects: Words = Words()  # open a clause
    meant_twice: Words = Words()
    objects: Words = Words()  # may end one clause and open the next: "if you drop it, it breaks"
    particles: Words = Words()  # may end a verb and open a phrase: "log in in the morning"
    phrasal: Words = Words()  # what stands before a particle that is meant
    subordinators: Words = Words()  # open a clause that the next may echo: "if we can, we can"
    naming: Words = Words()  # before one of these, a letter is a name: "plan b"


HABITS = {
    "en": Habits(
        answers=words("mm-hmm uh-huh mhm uh-uh mm-mm uh-oh um-hum mm-hm ah-ha"),
        openers=words("well yes yeah no now okay ok right oh however again actually first finally also anyway sure"),
        subjects=words(
            """i you he she it we they there this i'm i've i'll i'd you're you've he's she's it's we're we've we'll
            they're they've that's there's let's"""
        ),
        meant_twice=words(
            """had that very really many much no not never yes yeah yep okay ok right well now more quite too again
            here up down out off oh like all any her"""
        ),
        objects=words("it you this these those there them me him us one"),
        particles=words("in on over to for with about at by of from through into"),
        phrasal=words(
            """it them that this you me him her us log logged logging sign signed check checked come comes came coming
            go goes going went gone move moved moving tune tuned join joined weigh weighed turn turned turning bring
            brought put kick kicked kicks step stepped fill filled built baked carry carried live lived lives believe
            interested involved operate work worked working works talk talked talking spoke speak listen listened rely
            early later and"""
        ),
        subordinators=words("if when what where whatever whenever wherever as because once whether how all who"),
        naming=words("plan letter vitamin type class series grade option appendix exhibit section capital dash the"),
    ),
    "pt": Habits(
        answers=words("uhum hum-hum ahn-han ah-ah"),
        openers=words("bem bom sim não então agora olha ora pronto enfim aliás portanto porém contudo"),
        subjects=words("eu tu ele ela nós eles elas você vocês isto isso"),
        meant_twice=words(
            """não sim muito muita muitos muitas mais menos bem já tudo todo toda todos todas nem só assim lá aqui
            agora pois tá né se como para vamos vai mesmo é foi são era"""
        ),
        objects=words("isso isto aquilo ele ela eles elas você vocês nós este esta esse essa"),
        subordinators=words("se quando que quem onde como porque"),
        naming=words("plano letra vitamina tipo classe série grupo opção alínea anexo"),
    ),
    "zh": Habits(openers=words("对 好 是 啊 呢 吧 嘛")),
}
