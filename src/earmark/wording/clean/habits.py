"""What tells a stumble from something meant, in each language that has a clean read. The lists hold keys."""

from functools import cache
from typing import NamedTuple

from earmark.languages.language import Language, Words, words


class Habits(NamedTuple):
    answers: Words = Words()  # sound like fillers, but say yes or no; they may be written without the hyphen
    murmurs: Words = Words()  # fillers that say yes after a question, or alone
    exclamations: Words = Words()  # fillers that say "oh" when they open a sentence
    openers: Words = Words()  # keep the comma that follows them
    subjects: Words = Words()  # open a clause
    meant_twice: Words = Words()
    emphatic: Words = Words()  # meant twice, unless a clause follows
    objects: Words = Words()  # may end one clause and open the next
    before_objects: Words = Words()  # besides content words and prepositions
    pointers: Words = Words()  # those of them that may also stand before a noun
    particles: Words = Words()  # may end a verb and open a phrase
    phrasal: Words = Words()  # before a particle, these show that it is meant
    set_phrases: Words = Words()  # after a doubled preposition, these show that it is meant: "for, for example"
    relatives: Words = Words()  # open a clause that may end in a preposition or an auxiliary
    subordinators: Words = Words()  # open a clause that the next may echo: "if we can, we can"
    negations: Words = Words()  # what is denied and then said again is no stutter
    naming: Words = Words()  # after one of these, a letter is a name: "plan b"
    unfinished: Words = Words()  # after one of these, a number goes on across a filler
    prefixes: Words = Words()  # say something even when their word is cut off


HABITS = {
    "en": Habits(
        answers=words("mm-hmm uh-huh mhm uh-uh mm-mm uh-oh um-hum mm-hm ah-ha"),
        murmurs=words("mm"),
        openers=words("well yes yeah no now okay ok right oh however again actually first finally also anyway sure"),
        subjects=words(
            """i you he she it we they there this i'm i've i'll i'd you're you've he's she's it's we're we've we'll
            they're they've that's there's let's"""
        ),
        meant_twice=words(
            """had that very really many much no not never yes yeah yep okay ok right now too again here oh her do does
            bye"""
        ),
        emphatic=words("so well more quite same all down up"),
        objects=words("it you this these those there them me him us one"),
        before_objects=words("like get got all"),
        negations=words("not never no don't doesn't didn't isn't aren't can't won't"),
        pointers=words("this these those"),
        particles=words("in on over by to"),
        phrasal=words(
            """it them on log logged logging sign signed check checked come comes came coming
            go goes going went gone move moved moving tune tuned join joined weigh weighed turn turned turning bring
            brought put kick kicked kicks step stepped fill filled built baked carry carried live lived lives believe
            interested involved operate work worked working works talk talked talking spoke speak listen listened rely
            early later"""
        ),
        relatives=words("what whatever which who"),
        set_phrases=words("example instance course fact general particular least"),
        subordinators=words("if when what where whatever whenever wherever as because once whether how all who"),
        naming=words("plan letter vitamin type class series grade option appendix exhibit section capital dash"),
        unfinished=words("point hundred"),
        prefixes=words("non un anti pre post ex mid semi"),
    ),
    "pt": Habits(
        answers=words("uhum hum-hum ahn-han ah-ah"),
        exclamations=words("ah"),
        openers=words("pá bem bom sim não então agora olha ora pronto enfim aliás portanto porém contudo"),
        subjects=words("eu tu ele ela nós eles elas você vocês isto isso"),
        meant_twice=words(
            """não sim muito muita muitos muitas mais menos bem já tudo todo toda todos todas nem só assim lá aqui
            agora pois tá né se como para vamos vai mesmo é foi são era"""
        ),
        objects=words("isso isto aquilo ele ela eles elas você vocês nós este esta esse essa"),
        before_objects=words("todos todas tudo como"),
        negations=words("não nunca nem"),
        subordinators=words("se quando que quem onde como porque"),
        naming=words("plano letra vitamina tipo classe série grupo opção alínea anexo"),
        set_phrases=words("alguma certa facto fato"),
        unfinished=words("vírgula"),
        prefixes=words("anti ex pré pós pró"),
    ),
    "zh": Habits(murmurs=words("嗯"), exclamations=words("哦")),
}


def habits_of(language: Language) -> Habits:
    return HABITS.get(language.code, Habits())


@cache
def binding_words(language: Language) -> Words:
    """Those that lead on to the next word, with no comma."""
    return language.determiners | language.prepositions | language.conjunctions | language.auxiliaries
