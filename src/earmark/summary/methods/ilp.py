"""Concept coverage as an integer linear programme (Riedhammer et al., 2010), solved by HiGHS."""

import heapq
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.budget import Budget
from earmark.summary.document import Document
from earmark.summary.methods.selection import Ranking

_MOST_CANDIDATES = 2000  # the solver overruns its time limit on more
_LEAST_WORDS = 5  # or the cheapest cover is a list of fragments


def concept_weights(document: Document, focus: Array) -> Array:
    """A concept is a term that two sentences or more hold, and weighs their number."""
    holders = document.counts.with_values(np.ones(len(document.counts.values))).weighted_rows(focus)
    weights: Array = holders * (document.spread > 1)
    return weights


def _greedy(document: Document, weights: Array, rows: Array) -> Iterator[tuple[int, float]]:
    """The rows by new concept weight a word."""
    counts, left, lengths = document.counts, weights.copy(), np.maximum(document.lengths, 1)
    heap = [(-np.inf, row) for row in sorted(rows.tolist())]
    while heap:
        row = heapq.heappop(heap)[1]
        terms = counts.columns[counts.row(row)]
        gain = left[terms].sum() / lengths[row]
        if heap and (-gain, row) > heap[0]:
            heapq.heappush(heap, (-gain, row))
        else:
            left[terms] = 0
            yield row, gain


def best_cover(document: Document, weights: Array, rows: Array, budget: Budget, seconds: float) -> Array:
    """Those of the rows that cover the most weight within the budget: the best found in the time."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import block_array, csr_array, eye_array

    holds = document.counts.sparse()[rows].sign()
    concepts = np.flatnonzero(weights * holds.sum(axis=0))
    if not len(concepts):
        return rows[:0]
    terms = block_array([[-holds[:, concepts].T, eye_array(len(concepts))], [csr_array(budget.costs[rows].T), None]])
    result = milp(
        np.append(np.zeros(len(rows)), -weights[concepts]),
        constraints=LinearConstraint(terms, -np.inf, np.append(np.zeros(len(concepts)), budget.limits)),
        integrality=np.arange(terms.shape[1]) < len(rows),
        bounds=Bounds(0, 1),
        options={"time_limit": seconds, "mip_rel_gap": 0.01},
    )
    return rows[:0] if result.x is None else rows[result.x[: len(rows)] > 0.5]


def ilp(document: Document, focus: Array, budget: Budget, seconds: float) -> Ranking:
    """The solver's set, unless the greedy one covers more, and then the rest; each part in greedy order."""
    weights = concept_weights(document, focus)
    rows = np.flatnonzero(document.lengths >= _LEAST_WORDS)
    greedy = np.array([row for row, _ in takewhile(lambda pick: pick[1], _greedy(document, weights, rows))], np.intp)
    candidates = np.append(greedy, np.setdiff1d(rows, greedy))[:_MOST_CANDIDATES]
    covers = [best_cover(document, weights, candidates, budget, seconds), greedy[: budget.room_for(greedy)]]
    covered = [np.isin(np.arange(len(weights)), document.counts.sparse()[cover].indices) for cover in covers]
    best = int(np.argmax([weights @ terms for terms in covered]))
    yield from _greedy(document, weights, covers[best])
    yield from _greedy(document, weights * ~covered[best], np.setdiff1d(rows, covers[best]))
