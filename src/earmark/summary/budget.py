"""How long a summary may be, and filling that length from a ranking."""

from collections.abc import Iterable, Sequence

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.document import Document

Pick = tuple[int, float]  # a row and its score
Passage = Sequence[Pick]  # sentences that are taken together or not at all, such as a question and its answer
REACH, GAP = 0.25, 0.25  # seconds in a digest: the most that a cut goes beyond its words, and the silence after it
DEFAULT_RATIO, DEFAULT_MINUTES = 0.1, 3  # of the words, and of reading: the smaller holds
LEAST_RATIO, LEAST_MINUTES = 1 / 3, 0.3  # likewise, for the least that the default may be
_FULL = 0.8  # short of this share, a sentence that is too long is passed over instead of ending the summary
_MOST_PASSED = 10


def usual_words(document: Document) -> float:
    most = DEFAULT_MINUTES * document.language.read_a_minute
    return float(min(DEFAULT_RATIO * document.lengths.sum(), most))


def _default_words(document: Document) -> float:
    """A tenth of a short text would have no room for its best sentence."""
    least = min(LEAST_MINUTES * document.language.read_a_minute, LEAST_RATIO * document.lengths.sum())
    return max(usual_words(document), float(least))


def seconds_of(document: Document) -> Array:
    """The longest that each sentence plays in a digest. Without times, how long it takes to say."""
    if document.times is None:
        return np.asarray(document.lengths * 60 / document.language.spoken_a_minute)
    return np.diff(document.times)[:, 0] + 2 * REACH + GAP


class Budget:
    """Limits on words, sentences and seconds, with what each sentence costs of each."""

    def __init__(self, document: Document, settings: SummarySettings) -> None:
        words = document.lengths
        limits: dict[str, tuple[Array, float]] = {}
        if not settings.sized:
            limits["words"] = words, _default_words(document)
        if settings.ratio is not None:
            limits["words"] = words, settings.ratio * words.sum()
        if settings.sentences is not None:
            limits["sentences"] = np.ones(document.size), settings.sentences
        if settings.seconds is not None:
            limits["seconds"] = seconds_of(document), settings.seconds
        self._whole = document.whole
        self.costs = np.stack([costs for costs, _ in limits.values()], 1)
        self.limits = np.array([limit for _, limit in limits.values()]) + 1e-9
        self._full = np.array([limit * (1 if name == "sentences" else _FULL) for name, (_, limit) in limits.items()])
        self._strict = np.array([name != "words" for name in limits])

    def room_for(self, rows: Array) -> int:
        """How many of these fit, in this order."""
        return int((np.cumsum(self.costs[rows], 0) <= self.limits).all(1).sum())

    def fill(self, ranking: Iterable[Pick]) -> list[Pick]:
        return self.fill_with_passages([pick] for pick in ranking)

    def fill_with_passages(self, ranking: Iterable[Passage]) -> list[Pick]:
        """The best that fit, though no fragment takes a better sentence's room.

        If none fits, the very best alone: it may be over a share of the words, but never over a time or a count.
        """
        taken: dict[int, float] = {}
        passed: list[Passage] = []
        spent = np.zeros(len(self.limits))
        for passage in ranking:
            cost = self.costs[[row for row, _ in passage if row not in taken]].sum(0)
            if (cost > self.limits)[self._strict].any():
                continue
            last, score = passage[-1]
            worthy = not passed or (self._whole[last] and score != 0)
            if worthy and (spent + cost <= self.limits).all():
                spent += cost
                taken |= {row: score for row, score in passage if row not in taken}
                continue
            passed.append(passage)
            if (spent >= self._full).any() or len(passed) > _MOST_PASSED:
                break
        return list(taken.items() if taken or not passed else passed[0])
