"""The parts of a summary, which point into its transcript."""

from typing import NamedTuple


class Sentence(NamedTuple):
    index: int  # type: ignore[assignment]  # its place among the transcript's segments
    rank: int  # the order in which it was chosen, from 0
    score: float  # on the method's own scale
    first: int  # it is `words[first:stop]`
    stop: int
    start: float | None
    end: float | None
    speaker: str | None
    text: str


class Chapter(NamedTuple):
    title: str
    first: int  # it is `words[first:stop]`; the chapters cover the transcript
    stop: int
    start: float | None
    end: float | None
    gist: Sentence  # its best sentence; one that the summary had no room for ranks after all the others
