"""How long a summary may be, and filling that length from a ranking."""

from collections.abc import Iterable

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.document import Document

Pick = tuple[int, float]  # a row and its score
REACH, GAP = 0.25, 0.25  # seconds in a digest: the most that a cut goes beyond its words, and the silence after it
DEFAULT_RATIO, DEFAULT_MINUTES = 0.1, 3
_FULL = 0.8  # short of this share, a sentence that is too long is passed over instead of ending the summary
_MOST_PASSED = 10


def default_words(document: Document) -> float:
    most = DEFAULT_MINUTES * document.language.read_a_minute
    return float(min(DEFAULT_RATIO * document.lengths.sum(), most))


def seconds_of(document: Document) -> Array:
    """The longest that each sentence plays in a digest. Without times, how long it takes to say."""
    if document.times is None:
        return np.asarray(document.lengths * 60 / document.language.spoken_a_minute)
    return np.diff(document.times)[:, 0] + 2 * REACH + GAP


class Budget:
    """Limits on words, sentences and seconds, with what each sentence costs of each."""

    def __init__(self, document: Document, settings: SummarySettings) -> None:
        words, limits = document.lengths, []
        if not settings.sized:
            limits.append((words, default_words(document)))
        if settings.ratio is not None:
            limits.append((words, settings.ratio * words.sum()))
        if settings.sentences is not None:
            limits.append((np.ones(document.size), settings.sentences))
        if settings.seconds is not None:
            limits.append((seconds_of(document), settings.seconds))
        self._whole = document.whole
        self._in_time = np.full(document.size, True) if settings.seconds is None else limits[-1][0] <= settings.seconds
        self.costs = np.stack([costs for costs, _ in limits], 1)
        self.limits = np.array([limit for _, limit in limits]) + 1e-9

    def room_for(self, rows: Array) -> int:
        """How many of these fit, in this order."""
        return int((np.cumsum(self.costs[rows], 0) <= self.limits).all(1).sum())

    def fill(self, ranking: Iterable[Pick]) -> list[Pick]:
        """The best that fit, though no fragment takes a better sentence's room.

        If none fits, the very best alone: it may be over a share of the words, but never over a time.
        """
        taken: list[Pick] = []
        passed: list[Pick] = []
        spent = np.zeros(len(self.limits))
        for pick in ranking:
            if not self._in_time[pick[0]]:
                continue
            worthy = not passed or (self._whole[pick[0]] and pick[1] != 0)
            if worthy and (spent + self.costs[pick[0]] <= self.limits).all():
                spent += self.costs[pick[0]]
                taken.append(pick)
                continue
            passed.append(pick)
            if (spent >= _FULL * self.limits).any() or len(passed) > _MOST_PASSED:
                break
        return taken or passed[:1]
