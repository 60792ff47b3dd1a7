"""Centrality in the graph of sentences, which is never held as a dense matrix."""

from collections.abc import Callable

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.collection.retrieval import top_matches
from earmark.summary.document import Document

DAMPING = 0.85
_MOST_EDGES = 5_000_000  # so every edge is kept up to 2,236 sentences, and beyond that each sentence's strongest


def _stationary(times_graph: Callable[[Array], Array], size: int) -> Array:
    """PageRank on a symmetric graph. From a sentence without edges the walk jumps anywhere."""
    degrees = times_graph(np.ones(size))
    linked = degrees > 1e-9
    outward = linked / np.where(linked, degrees, 1)
    rank = np.full(size, 1 / size)
    for _ in range(200):
        last, rank = rank, DAMPING * times_graph(rank * outward)
        rank += (1 - rank.sum()) / size
        if np.abs(rank - last).sum() < 1e-8:
            break
    return rank


def similarity_to(document: Document, weights: Array) -> Array:
    """For each sentence, the weighted sum of its cosines with the others."""
    vectors = document.vectors
    summed: Array = vectors.times(vectors.weighted_rows(weights)) - weights * (vectors.row_sums > 0)
    return summed


def markov_random_walk(document: Document) -> Array:
    """Wan and Yang (2008): edges weigh their cosine."""
    return _stationary(lambda weights: similarity_to(document, weights), document.size)


def lexrank(document: Document, threshold: float) -> Array:
    """Erkan and Radev (2004): a cosine above the threshold is an edge, a sentence's with itself too."""
    vectors = document.vectors
    edges = top_matches(vectors, vectors.transposed.sparse(), _MOST_EDGES // document.size + 1) > threshold
    graph = (edges + edges.T).astype(float)
    return _stationary(graph.dot, document.size)
