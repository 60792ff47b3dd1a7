"""Learning the lexical tables: marks, capitals and list commas word by word, and questions sentence by sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.linear.ngrams import REACH, Columns, Indexes
from earmark.linear.weights import Floats, Weights
from earmark.punctuation.maxent.question_features import sentence_features
from earmark.punctuation.speaker_statistics import run_starts
from earmark.training.learner import Batch, Learner, even_batch
from earmark.transcript import Mark

Batcher = Callable[[Indexes], Batch]


class Shape(NamedTuple):
    classes: int
    bits: int  # of the hash, at most
    slots: int  # how many are kept
    rate: float


SHAPES = {
    "marks": Shape(3, 24, 900_000, 0.17),
    "cases": Shape(3, 22, 250_000, 0.4),
    "lists": Shape(2, 20, 40_000, 0.2),
    "questions.text": Shape(2, 22, 200_000, 0.06),
    "questions.speech": Shape(2, 20, 40_000, 0.03),
}
_SEEN_AHEAD = (0.03, 0.015, 0.01, 0.945)  # the shares of examples that see 0 to 3 words ahead, as in a live window
_FEW = 100_000  # examples; with fewer, up to three passes are made
_LATE_SHARE = 0.15  # of the other examples, mixed with the held-out ones so that those do not have the last word


def learn_table(
    name: str, batch_of: Batcher, examples: Indexes, held: NDArray[np.bool_] | None, start: Weights | None
) -> tuple[Weights, Weights]:
    """The table, and an earlier state of it that has not seen the `held` words, so that it scores them honestly."""
    shape = SHAPES[name]
    bits = min(shape.bits, max(18, (256 * len(examples)).bit_length()))
    learner = Learner(shape.classes, bits, shape.rate / 2 if start else shape.rate, start)
    passes = 1 if start else int(np.clip(_FEW // max(1, len(examples)), 1, 3))
    if held is None:
        learner.fit(np.tile(examples, passes), batch_of, (1, 0.2))
        table = learner.weights(shape.slots)
        return table, table
    late = held[examples] | (np.random.default_rng(1).random(len(examples), np.float32) < _LATE_SHARE)
    learner.fit(np.tile(examples[~late], passes), batch_of, (1, 0.5))
    earlier = learner.weights(shape.slots)
    learner.fit(np.tile(examples[late], passes), batch_of, (0.6, 0.2))
    return learner.weights(shape.slots), earlier


def word_batches(columns: Columns, templates: Sequence[str], labels: NDArray[np.int8], weights: Floats) -> Batcher:
    return lambda at: even_batch(columns.features(templates, at, _ahead(at)), labels[at], weights[at])


def sentence_batches(columns: Columns, marks: NDArray[np.int8], weights: Floats, base: Weights | None) -> Batcher:
    """An example is a sentence's last word. `base` is a model that the new one learns to correct."""
    first = blurred_starts(marks)

    def batch_of(at: Indexes) -> Batch:
        features, edges = sentence_features(columns, first[at], at, _ahead(at))
        offsets = None
        if base:
            offsets = np.pad(np.add.reduceat(base.total(features[None]), edges[:-1]), ((0, 0), (1, 0)))
        return Batch(features, edges, (marks[at] == Mark.QUESTION).astype(np.int8), weights[at], offsets)

    return batch_of


def blurred_starts(marks: NDArray[np.int8]) -> Indexes:
    """Where each word's sentence starts, with the faults of found boundaries: stops missed, commas taken for stops."""
    probabilities = np.array([0.003, 0.12, 0.75, 0.75], np.float32)[marks]
    return run_starts(np.random.default_rng(2).random(len(marks), np.float32) < probabilities)


def _ahead(at: Indexes) -> Indexes:
    return np.random.default_rng(at[0]).choice(REACH + 1, len(at), p=_SEEN_AHEAD)
