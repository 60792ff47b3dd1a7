"""The words that a punctuator reads: those that were spoken, without the tags among them, one language at a time."""

from collections.abc import Container, Iterator, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from earmark.languages import language_for
from earmark.languages.language import Language
from earmark.languages.tokens import DASHES, word_key
from earmark.transcript import Word


class Break(IntEnum):
    """What the input's layout puts after a word."""

    NONE = 0
    LINE = 1  # the end of a cue, or of a line of text
    TURN = 2  # ">>" or a dialogue dash


class Speech(NamedTuple):
    language: Language
    words: Sequence[Word]
    places: Sequence[int]  # each word's index among all the tokens
    breaks: Sequence[Break]

    def part(self, span: slice) -> "Speech":
        return Speech(self.language, self.words[span], self.places[span], self.breaks[span])


def speech_by_language(tokens: Sequence[Word], language: str | None, line_stops: Container[int]) -> Iterator[Speech]:
    """Each run of one language. `language` is that of the words that name none."""
    languages = [token.language for token in tokens]
    for own, places in groupby(spoken_places(tokens), languages.__getitem__):
        yield speech_at(tokens, list(places), own or language, line_stops)


def spoken_places(tokens: Sequence[Word]) -> list[int]:
    """Not tags, nor cues that say the same in two languages, which make no running text."""
    return [
        place
        for place, token in enumerate(tokens)
        if token.tag is None and not (token.layout and token.layout.setting.paired)
    ]


def speech_at(
    tokens: Sequence[Word], places: Sequence[int], language: str | None, line_stops: Container[int] = ()
) -> Speech:
    """`line_stops` holds the index after each line's last token."""
    words = [tokens[place] for place in places]
    breaks = [Break.LINE if place + 1 in line_stops else Break.NONE for place in places[:-1]]
    signed = [index for index, word in enumerate(words[1:]) if word.lead or places[index + 1] > places[index] + 1]
    for index in signed:
        tags = [token.tag for token in tokens[places[index] + 1 : places[index + 1]]]
        if "turn" in tags or words[index + 1].lead.startswith(DASHES):
            breaks[index] = Break.TURN
    return Speech(language_for(language), words, places, [*breaks, Break.NONE][: len(words)])


def leads_on(word: Word, language: Language) -> bool:
    """Whether a pause after it is more likely a hesitation than a sentence's end."""
    key = word_key(word.text)
    return any(
        key in each for each in (language.determiners, language.prepositions, language.conjunctions, language.fillers)
    )
