"""Speakers along a row of words or moments, where a change of speaker before each has its cost."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from earmark._base.arrays import Array
from earmark.audio.spectra import Floats
from earmark.transcript import Mark, Word

Labels = NDArray[np.intp]

# What a change of speaker costs after each kind of mark. The unit is a nat, roughly.
AFTER_QUESTION = 0.25
_CHANGE = {Mark.NONE: 5.0, Mark.COMMA: 3.0, Mark.STOP: 1.2, Mark.QUESTION: AFTER_QUESTION}
_UNMARKED = 3.0  # where there are no sentences to go by
_PAUSES, _PAUSE_FACTORS = (0.1, 0.6), (1, 0.5)  # seconds, and what they leave of the cost
_PHRASE = (0.6, 2.0)  # seconds of speech in the stretches that are first compared


def change_costs(words: Sequence[Word]) -> Floats:
    """How unlikely a change is before each word: it comes in a pause, after a sentence, and most after a question."""
    marked = sum(word.ends_sentence for word in words) > len(words) / 100
    by_mark = [_CHANGE[word.kind] if marked or word.mark else _UNMARKED for word in words[:-1]]
    pauses = [(after.start or 0) - (word.end or 0) for word, after in pairwise(words)]
    return np.array([0, *(by_mark * np.interp(pauses, _PAUSES, _PAUSE_FACTORS))], np.float32)


def moment_costs(starts: Array, ends: Array) -> Floats:
    """The same for moments of speech, of which only the pauses are known."""
    pauses = starts - np.append(-np.inf, ends)[:-1]
    return np.asarray(_UNMARKED * np.interp(pauses, _PAUSES, _PAUSE_FACTORS), np.float32)


def best_path(scores: Floats, costs: Floats) -> tuple[Labels, Floats]:
    """The column for each row that gives the highest total, where changing column before row i costs `costs[i]`.

    With it comes each row's margin: by how much the best total falls if that row must take another column.
    """
    if scores.shape[1] == 1:
        return np.zeros(len(scores), np.intp), np.full(len(scores), np.inf, np.float32)
    before = _best_so_far(scores, costs)
    after = _best_so_far(scores[::-1], np.roll(costs, -1)[::-1])[::-1]
    totals = before + scores + after
    second, first = np.partition(totals, -2, axis=1)[:, -2:].T
    return totals.argmax(axis=1), np.asarray(first - second, np.float32)


def _best_so_far(scores: Floats, costs: Floats) -> Floats:
    """The best total with which each column of each row can be reached, against the best of that row."""
    reached = np.empty(scores.shape, np.float32)
    best = np.zeros(scores.shape[1], np.float32)
    for row, cost in enumerate(costs.tolist()):
        reached[row] = np.maximum(best - best.max(), -cost)
        best = reached[row] + scores[row]
    return reached


def phrases(seconds: Floats, costs: Floats) -> Labels:
    """Number the rows by short stretches that probably hold one voice, cutting where a change is cheapest."""
    before = np.concatenate([[0], np.cumsum(seconds, dtype=np.float64)])
    cuts, first = np.zeros(len(seconds), np.intp), 0
    while before[-1] - before[first] > _PHRASE[1]:
        low, high = np.searchsorted(before, before[first] + _PHRASE)
        if low == len(seconds):
            break
        places = slice(low, max(low + 1, high))
        first = int(low + np.argmin(costs[places] - 0.2 * np.log(before[places] - before[first])))
        cuts[first] = 1
    return np.cumsum(cuts)
