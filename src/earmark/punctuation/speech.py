"""The words that a punctuator reads: those that were spoken, without the tags among them, one language at a time."""

from collections.abc import Container, Iterator, Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from earmark.languages import language_for
from earmark.languages.language import Language
from earmark.transcript import Word

_DASHES = ("-", "–", "—")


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
    for own, places in groupby(spoken_places(tokens), lambda place: tokens[place].language):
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
    breaks = [Break.NONE] * len(places)
    for index, (place, following) in enumerate(pairwise(places)):
        marked = following > place + 1 and any(token.tag == "turn" for token in tokens[place + 1 : following])
        if marked or tokens[following].lead.startswith(_DASHES):
            breaks[index] = Break.TURN
        elif place + 1 in line_stops:
            breaks[index] = Break.LINE
    return Speech(language_for(language), [tokens[place] for place in places], places, breaks)
