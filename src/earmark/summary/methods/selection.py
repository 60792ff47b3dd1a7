"""Orders of choice. Each yields (row, score) lazily, so that only as many sentences are ranked as are wanted."""

from collections.abc import Iterator

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.document import Document
from earmark.summary.methods.graphs import similarity_to

Ranking = Iterator[tuple[int, float]]
CUT_PENALTY, COST_POWER = 4.0, 0.3  # lambda and r of Lin and Bilmes


def unit_range(scores: Array) -> Array:
    """Scaled to run from 0 to 1."""
    scaled: Array = (scores - scores.min()) / (np.ptp(scores) or 1)
    return scaled


def by_score(scores: Array) -> Ranking:
    """Of equals, the earlier first."""
    order = np.argsort(-scores, kind="stable")
    return zip(order.tolist(), scores[order].tolist(), strict=True)


def marginal_relevance(document: Document, scores: Array, diversity: float) -> Ranking:
    """MMR (Carbonell and Goldstein, 1998): relevance, less the largest cosine with a sentence already chosen."""
    relevance = (1 - diversity) * unit_range(scores)
    margins = relevance.copy()
    for _ in range(document.size):
        row = int(margins.argmax())
        yield row, margins[row]
        np.minimum(margins, relevance - diversity * document.vectors.products_with(row), out=margins)
        margins[row] = -np.inf


def submodular(document: Document, focus: Array) -> Ranking:
    """Lin and Bilmes (2010): the greedy gain, for its cost, in the graph's cut less the summary's own similarity."""
    gains = focus * similarity_to(document, np.ones(document.size))
    costs = np.maximum(document.lengths, 1) ** COST_POWER
    for _ in range(document.size):
        row = int((gains / costs).argmax())
        yield row, gains[row] / costs[row]
        gains -= 2 * (1 + CUT_PENALTY) * document.vectors.products_with(row)
        gains[row] = -np.inf
