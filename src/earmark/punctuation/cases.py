"""The four ways to write a word's letters, which both punctuators predict, and words that are spelt out."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from string import ascii_letters, ascii_lowercase

from earmark.languages.language import Language
from earmark.transcript import Word

_ALPHABET = frozenset(ascii_lowercase)
_LETTERS = frozenset(ascii_letters)
_CLOCK = ("am", "pm")


class Case(IntEnum):
    LOWER = 0
    CAPITAL = 1  # Lisbon
    UPPER = 2  # NATO
    MIXED = 3  # iPhone; spelt from a table


def case_of(text: str) -> Case:
    if text == text.lower():
        return Case.LOWER
    if text[1:] == text[1:].lower():
        return Case.CAPITAL
    return Case.UPPER if text == text.upper() else Case.MIXED


def names_in(words: Sequence[Word], language: Language) -> set[str]:
    """The words that have a capital inside a sentence, and so would keep one that they had at its start."""
    return {
        word.text
        for before, word in pairwise(words)
        if word.text[0].isupper() and not opens_anew(before) and word.text.lower() not in language.function_words
    }


def opens_anew(before: Word) -> bool:
    """Whether the next word has a capital for its place alone: a sentence or a recogniser's window ends here."""
    return before.ends_sentence or (before.heard is not None and before.heard.edge)


def opening_capitals(words: Sequence[Word], language: Language) -> set[int]:
    """The words whose capitals only opened a sentence, and go if its mark does. Any other capital is kept."""
    names = names_in(words, language)
    return {
        index
        for index, word in enumerate(words)
        if case_of(word.text) == Case.CAPITAL and word.text not in names and (not index or opens_anew(words[index - 1]))
    }


def spelt_runs(words: Sequence[Word], language: Language) -> Iterator[tuple[range, Case]]:
    """Runs of single letters that spell one word, as in "the u s a" and "nine a m", with the case that they share."""
    letters = [index for index, word in enumerate(words) if word.text in _LETTERS]
    for _, group in groupby(enumerate(letters), lambda each: each[1] - each[0]):
        places = [place for _, place in group]
        if len(places) == 1:
            continue
        first, stop = places[0], places[-1] + 1
        spelling = "".join(words[place].text.lower() for place in places)
        named = first > 0 and words[first - 1].text.lower() in language.determiners  # "the p m"
        if spelling.startswith(_CLOCK) and not named:
            yield range(first, first + 2), Case.LOWER
            continue
        # Letters that are words too may only stand beside the run: "a u s firm", "plan b i think".
        own = spelling.lstrip("".join(language.function_words & _ALPHABET))
        if len(set(own)) > 1 and (len(own) > 2 or own[-1] not in language.function_words):
            yield range(stop - len(own), stop), Case.UPPER
