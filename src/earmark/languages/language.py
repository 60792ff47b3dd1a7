"""What the stages need to know of a language."""

from dataclasses import dataclass, field
from functools import cached_property

Words = frozenset[str]


def words(text: str) -> Words:
    return frozenset(text.split())


@dataclass(frozen=True)
class Language:
    """Facts about a language. Which languages a model knows is for that model to say.

    The defaults suit a language in the Latin alphabet. Word lists hold keys (see `word_key`); Mandarin's are in
    Simplified characters.
    """

    code: str
    name: str

    # Script
    spaced: bool = True  # words stand apart; otherwise lengths and speeds count characters
    cased: bool = True  # a sentence opens with a capital
    segmented: bool = False  # a token is a character, and `zh.dictionary_words` groups them into words
    two_scripts: bool = False  # Simplified and Traditional, between which `zh.simplified` and `zh.traditional` convert
    characters_a_word: float = 1  # on average, where it is segmented
    capital_nouns: bool = False  # every noun has a capital, so a capital is no sign of a name
    always_capital: Words = field(default=Words(), repr=False)

    # Marks
    marks: tuple[str, str, str, str] = ("", ",", ".", "?")  # by Mark
    question_lead: str = ""  # the sign that opens a question
    spaced_marks: str = ""  # a space stands before each of these
    decimal_sign: str = "."
    list_comma: str = ""  # where the items of a list have a comma of their own
    list_joiners: tuple[str, str] = (", ", ", ")  # between the items of a list, and before the last

    # Pace, in words, or in characters where it is segmented
    read_a_minute: int = 200
    spoken_a_minute: int = 150

    # Grammar and vocabulary
    noun_first: bool = False  # a noun stands before its adjectives
    opener: str = ""  # how any sentence might start
    summary_heading: str = "Summary"
    titles: Words = field(default=Words(), repr=False)  # as written; the dot after one never ends a sentence
    abbreviations: Words = field(default=Words(), repr=False)  # the dot after one may also end a sentence
    before_ordinals: Words = field(default=Words(), repr=False)  # after one of these, "3." is an ordinal
    after_ordinals: Words = field(default=Words(), repr=False)  # and so it is before one of these
    determiners: Words = field(default=Words(), repr=False)  # articles and possessives
    prepositions: Words = field(default=Words(), repr=False)
    conjunctions: Words = field(default=Words(), repr=False)
    pronouns: Words = field(default=Words(), repr=False)
    auxiliaries: Words = field(default=Words(), repr=False)  # with negations
    question_words: Words = field(default=Words(), repr=False)
    light_words: Words = field(default=Words(), repr=False)  # other words that say nothing of the subject
    fillers: Words = field(default=Words(), repr=False)  # hesitations

    @property
    def joint(self) -> str:
        """What stands between two words."""
        return " " if self.spaced else ""

    @cached_property
    def wide_marks(self) -> bool:
        """Whether its marks are full-width, with no space after them."""
        return not "".join(self.marks).isascii()

    @cached_property
    def function_words(self) -> Words:
        closed = self.determiners | self.prepositions | self.conjunctions | self.pronouns | self.auxiliaries
        return closed | self.question_words | self.light_words | self.fillers
