"""The copies that are made of every word. Setting fields by position takes a third of the time of `_replace`."""

from functools import partial
from typing import Any

from earmark.transcript import Layout, Word

_START, _END, _SPEAKER, _CONFIDENCE, _ESTIMATED, _BOUNDARY, _LAYOUT = map(
    Word._fields.index, ("start", "end", "speaker", "confidence", "estimated", "boundary", "layout")
)
_word = partial(tuple.__new__, Word)


def timed_as(word: Word, token: tuple[str, float | None, float | None, str | None, float | None]) -> Word:
    """With the times, speaker and confidence of a `Token`."""
    fields: list[Any] = list(word)
    _, fields[_START], fields[_END], fields[_SPEAKER], fields[_CONFIDENCE] = token
    return _word(fields)


def with_estimate(word: Word, start: float, end: float) -> Word:
    fields: list[Any] = list(word)
    fields[_START], fields[_END], fields[_ESTIMATED] = start, end, True
    return _word(fields)


def with_speaker(word: Word, speaker: str) -> Word:
    fields: list[Any] = list(word)
    fields[_SPEAKER] = speaker
    return _word(fields)


def with_boundary(word: Word, boundary: float) -> Word:
    fields: list[Any] = list(word)
    fields[_BOUNDARY] = boundary
    return _word(fields)


def with_layout(word: Word, layout: Layout) -> Word:
    fields: list[Any] = list(word)
    fields[_LAYOUT] = layout
    return _word(fields)
