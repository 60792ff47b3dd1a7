"""The inputs of the networks that read a transcript's sentences."""

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.chapters.cohesion import announced, cohesive_edges
from earmark.summary.document import Document
from earmark.summary.network import Weights
from earmark.summary.ranker.features import Features, sentence_features
from earmark.summary.ranker.meaning import Meaning

# Of a sentence's mean and opening unit vectors. Larger, they drown the named inputs and the network overfits.
VECTOR_SCALES = np.array([[6], [3]], np.float32)


class Evidence:
    """All that is worked out from a transcript before any learnt weight is used."""

    def __init__(self, document: Document, encoded: Array, usual: Weights) -> None:
        self.document = document
        self.cohesive_edges = cohesive_edges(document)
        self.features = sentence_features(document, self.cohesive_edges)
        self.meaning = Meaning(document, encoded, usual)

    def named_inputs(self) -> Features:
        document = self.document
        words = document.english_lengths
        before = np.cumsum(words) - words
        digits = document.sum_keys([any(map(str.isdigit, key)) for key in document.keys])
        # These are not standardised, since they mean the same in any transcript.
        plain = {
            "cohesive cut": 3.0 * np.isin(np.arange(document.size), self.cohesive_edges[1:]),
            "announced": 3.0 * announced(document),
            "numbers": np.log1p(digits),
            "plain length": np.log1p(words) - 2.5,
            "near start": 2 * np.exp(-before / 100),
            "near end": 2 * np.exp((before - words.sum()) / 100),
        }
        return self.features | self.meaning.features() | plain

    def inputs(self) -> Array:
        """(sentences, inputs): the named ones, then the vectors."""
        vectors = (VECTOR_SCALES * self.meaning.vectors).reshape(self.document.size, -1)
        return np.hstack([np.stack(list(self.named_inputs().values()), 1), vectors], dtype=np.float32)

    def likeness(self, row: int, others: Array | slice) -> Array:
        """(others, inputs): what tells whether they say the same thing as one sentence."""
        cosines = [vectors[others] @ vectors[row] for vectors in self.meaning.spaces.values()]
        apart = np.abs(np.arange(self.document.size)[others] - row)
        return np.column_stack([*(3 * cosine for cosine in cosines), np.log1p(apart) / 2]).astype(np.float32)
