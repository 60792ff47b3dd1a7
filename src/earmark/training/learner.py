"""Multinomial logistic regression on hashed features, by AdaGrad in small batches: one pass over millions of words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from earmark.linear.ngrams import Hashes, Indexes
from earmark.linear.weights import Floats, Weights, softmax

LARGEST_BATCH = 2048
_INERTIA = 4  # squared gradients that stand for the evidence behind a weight that training goes on from
_LEAST_STEPS = 400  # in a pass, so that a small corpus gets small batches
_SLIGHT = 0.03  # examples with less error than this are sampled, in proportion to it


class Batch(NamedTuple):
    features: Hashes  # flat, example after example
    edges: Indexes  # (examples + 1,) where each example's features begin
    labels: NDArray[np.integer]
    weights: Floats | None = None
    offsets: Floats | None = None  # (examples, classes) another model's logits, which this one corrects


def even_batch(features: Hashes, labels: NDArray[np.integer], weights: Floats | None = None) -> Batch:
    """From hashes (templates, examples)."""
    return Batch(features.T.ravel(), np.arange(len(labels) + 1) * len(features), labels, weights)


class Learner:
    def __init__(self, classes: int, bits: int, rate: float, start: Weights | None = None) -> None:
        """A table of 2**bits slots, or a copy of `start` to go on from."""
        self._bits = start.bits if start else bits
        self._rate = rate
        self._state = np.zeros((1 << self._bits, classes + 1), np.float32)  # weights, then summed squared gradients
        self._random = np.random.default_rng(0)
        if start:
            slots, weights = start.to_slots()
            self._state[slots, :-1] = weights
            self._state[slots, -1] = _INERTIA

    def fit(self, examples: Indexes, batch_of: Callable[[Indexes], Batch], fade: tuple[float, float] = (1, 1)) -> None:
        """One pass in random order. The rate is scaled from the first value of `fade` to the second."""
        order = self._random.permutation(examples)
        size = min(LARGEST_BATCH, len(order) // _LEAST_STEPS + 8)
        for first in range(0, len(order), size):
            self._step(batch_of(order[first : first + size]), float(np.interp(first, (0, len(order)), fade)))

    def _step(self, batch: Batch, scale: float) -> None:
        slots = (batch.features >> np.uint32(32 - self._bits)).astype(np.int32)
        shape = (len(batch.labels), len(self._state))
        design = csr_array((np.ones(len(slots), np.float32), slots, batch.edges.astype(np.int32)), shape)
        logits = (design @ self._state)[:, :-1]
        errors = softmax(logits if batch.offsets is None else logits + batch.offsets)
        right = np.arange(len(errors)), batch.labels
        errors[right] -= 1
        probabilities = np.minimum(1, -errors[right] / _SLIGHT)
        chosen = np.flatnonzero(self._random.random(len(probabilities)) < probabilities)
        weights = (1 if batch.weights is None else batch.weights[chosen]) / probabilities[chosen]
        design = design[chosen]
        touched, inverse = np.unique(design.indices, return_inverse=True)
        narrow = csr_array((design.data, inverse, design.indptr), (len(chosen), len(touched)))
        gradients = (narrow.T @ (errors[chosen] * weights[:, None])).T.copy()
        rows = self._state.take(touched, axis=0)
        rows[:, -1] += np.square(gradients).sum(0)
        gradients *= np.float32(scale * self._rate) / np.sqrt(rows[:, -1] + 1)
        for column, gradient in zip(rows.T, gradients, strict=False):
            column -= gradient
        self._state[touched] = rows

    def weights(self, most: int, step: float = 1 / 32) -> Weights:
        """The `most` slots whose loss would cost most, by the squared weight times the curvature around it."""
        slots = np.flatnonzero(self._state[:, -1] > 0)
        rows = self._state.take(slots, axis=0)
        if len(slots) > most:
            worth = np.ascontiguousarray(rows[:, :-1].T).var(0) * rows[:, -1]
            best = np.sort(np.argpartition(worth, -most)[-most:])
            slots, rows = slots[best], rows[best]
        return Weights.from_slots(self._bits, slots, rows[:, :-1], step)
