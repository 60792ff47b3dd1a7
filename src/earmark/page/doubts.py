"""What a person should check, in reading order."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from earmark.transcript import Transcript, Word, lie_within, segment_over

_UNSURE = 0.35  # a word of less confidence is underlined


class Doubt(NamedTuple):
    kind: str  # "suspect" (probably invented), "unsure", "speaker" or "untranscribed"
    first: int  # it concerns `words[first:stop]`; an untranscribed stretch has none, and lies before `first`
    stop: int
    start: float | None
    end: float | None


def is_unsure(word: Word) -> bool:
    return word.confidence is not None and word.confidence < _UNSURE


def doubts_of(transcript: Transcript) -> list[Doubt]:
    words = transcript.words
    misheard, misattributed = (
        lie_within(words, [span for span in transcript.doubts if span.label == kind]) for kind in ("unsure", "speaker")
    )
    middles = np.array([word.middle for word in words])
    doubts = []
    for start, end, kind in transcript.doubts:
        if kind == "untranscribed":
            later = np.flatnonzero(middles >= (start + end) / 2)
            place = int(later[0]) if len(later) else len(words)
            doubts.append(Doubt(kind, place, place, start, end))

    def needs_checking(index: int) -> bool:
        word = words[index]
        is_filler = word.shown == "" and not word.absorbed
        return not word.suspect and (misheard[index] or (is_unsure(word) and not is_filler))

    doubts += _runs("suspect", words, lambda index: words[index].suspect)
    doubts += _runs("unsure", words, needs_checking)
    doubts += _runs("speaker", words, misattributed.__getitem__)
    return sorted(doubts, key=lambda doubt: (doubt.first, doubt.stop))


def _runs(kind: str, words: Sequence[Word], holds: Callable[[int], bool]) -> Iterator[Doubt]:
    for held, run in groupby(range(len(words)), holds):
        if held:
            indexes = list(run)
            first, stop, start, end, _ = segment_over(words, indexes[0], indexes[-1] + 1)
            yield Doubt(kind, first, stop, start, end)
