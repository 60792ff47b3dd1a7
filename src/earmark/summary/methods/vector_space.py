"""The vector-space baselines of Gong and Liu (2001)."""

from collections.abc import Iterator

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.document import Document

_TOPICS = 50


def vsm(document: Document) -> Array:
    """Each sentence's cosine with the whole document."""
    whole = document.weights.column_sums
    return document.vectors.times(whole / (np.linalg.norm(whole) or 1))


def latent_topics(document: Document) -> Array:
    """(topics, sentences): the size of each sentence in each singular vector, the strongest vector first."""
    weights = document.weights.sparse()
    if min(weights.shape) <= 2 * _TOPICS:
        vectors, strengths, _ = np.linalg.svd(weights.toarray(), full_matrices=False)
    else:
        from scipy.sparse.linalg import svds

        start = np.random.default_rng(0).random(min(weights.shape))
        vectors, strengths, _ = svds(weights, _TOPICS, v0=start, tol=1e-4)
    order = np.argsort(-strengths)[:_TOPICS]
    topics: Array = np.abs(vectors.T[order[strengths[order] > 1e-9]])
    return topics


def lsa(document: Document, focus: Array) -> Iterator[tuple[int, float]]:
    """Each topic in turn gives its strongest sentence that is still free."""
    topics = latent_topics(document) * focus
    taken: set[int] = set()
    queues = [iter(np.argsort(-topic, kind="stable")) for topic in topics]
    for turn in range(document.size if queues else 0):
        row = next(int(row) for row in queues[turn % len(queues)] if row not in taken)
        taken.add(row)
        yield row, topics[turn % len(queues), row]
