"""How long a summary may be, and filling that length from a ranking."""

from collections.abc import Iterable

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.document import Document

DEFAULT_RATIO, DEFAULT_MINUTES = 0.1, 3
_FULL = 0.8  # short of this share, a sentence that is too long is passed over instead of ending the summary
_MOST_PASSED = 10


def default_words(document: Document) -> float:
    most = DEFAULT_MINUTES * document.language.read_a_minute
    return float(min(DEFAULT_RATIO * document.lengths.sum(), most))


def seconds_of(document: Document) -> Array:
    """How long each sentence plays. Without times, how long it takes to say."""
    if document.times is None:
        return np.asarray(document.lengths * 60 / document.language.spoken_a_minute)
    return np.diff(document.times)[:, 0]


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
        self.costs = np.stack([costs for costs, _ in limits], 1)
        self.limits = np.array([limit for _, limit in limits]) + 1e-9

    def room_for(self, rows: Array) -> int:
        """How many of these fit, in this order."""
        return int((np.cumsum(self.costs[rows], 0) <= self.limits).all(1).sum())

    def fill(self, ranking: Iterable[tuple[int, float]]) -> list[tuple[int, float]]:
        """The best that fit, though no fragment takes a better sentence's room. If none fits, the very best alone."""
        taken: list[tuple[int, float]] = []
        passed: list[tuple[int, float]] = []
        spent = np.zeros(len(self.limits))
        for pick in ranking:
            worthy = not passed or (self._whole[pick[0]] and pick[1] != 0)
            if worthy and (spent + self.costs[pick[0]] <= self.limits).all():
                spent += self.costs[pick[0]]
                taken.append(pick)
                continue
            passed.append(pick)
            if (spent >= _FULL * self.limits).any() or len(passed) > _MOST_PASSED:
                break
        return taken or passed[:1]
