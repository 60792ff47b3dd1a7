"""What sentences are about, in three spaces: the encoder's vectors, word vectors, and the terms themselves."""

from functools import cached_property

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.document import Document
from earmark.summary.network import Weights
from earmark.summary.ranker.features import Features, standardised
from earmark.summary.word_vectors import unit_rows, word_vectors

REACHES = (40, 120, 350)  # words on each side of a sentence's start, between which the subject is compared
# A language's usual vector counts as so many words in a transcript's mean. Otherwise, in a short script whose every
# sentence is good, half would seem poor.
_PRIOR_WORDS = 400
_TERM_SLOTS = 512  # terms are folded into so many columns, with random signs, which nearly keeps their cosines


class Meaning:
    def __init__(self, document: Document, encoded: Array, usual: Weights) -> None:
        """`encoded` are the document's `sentence_vectors`, and `usual` has their mean in some languages at large."""
        self.document = document
        self._words = document.english_lengths + 0.1
        total = self._words.sum()
        mean = np.tensordot((self._words / total).astype(np.float32), encoded.astype(np.float32), 1)
        if document.code in usual:
            mean += (usual[document.code] - mean) * _PRIOR_WORDS / (total + _PRIOR_WORDS)
        # Centring takes out what the whole transcript shares: its language, genre and subject.
        self.vectors: Array = unit_rows(encoded - mean.astype(np.float32))

    @cached_property
    def spaces(self) -> dict[str, Array]:
        """A unit vector for each sentence in each."""
        document, weights = self.document, self.document.weights
        by_term = word_vectors(document.hashes, document.code) * document.rarity[:, None].astype(np.float32)
        by_words = np.zeros((document.size, by_term.shape[1]), np.float32)
        np.add.at(by_words, weights.rows, by_term[weights.columns])
        by_terms = np.zeros((document.size, _TERM_SLOTS), np.float32)
        hashes = document.hashes[weights.columns]
        signs = np.where(hashes // _TERM_SLOTS % 2, 1, -1)
        np.add.at(by_terms, (weights.rows, hashes % _TERM_SLOTS), weights.values * signs)
        return {"encoder": self.vectors[:, 0], "words": unit_rows(by_words), "terms": unit_rows(by_terms)}

    def features(self) -> Features:
        """How central each sentence is, and how much the subject changes at its start."""
        features = Features()
        for space, vectors in self.spaces.items():
            features |= {f"{space} {name}": values for name, values in self._cosines(vectors).items()}
        return {name: standardised(values, self._words) for name, values in features.items()}

    def _cosines(self, vectors: Array) -> Features:
        weights = np.sqrt(self._words, dtype=np.float32)
        whole = weights @ vectors
        features = {"whole": vectors @ whole, "previous": _dots(vectors, np.roll(vectors, 1, 0))}
        # Beyond the transcript's mean, so that only what sets a passage apart is compared.
        distinct = (vectors - whole / weights.sum()) * weights[:, None]
        sums = _sums_before(distinct)
        for reach in REACHES:
            before, from_here, after = self._sides(sums, reach)
            features[f"across {reach}"] = _dots(before, from_here)
            features[f"before {reach}"] = _dots(vectors, before)
            features[f"after {reach}"] = _dots(vectors, after)
        return features

    def likeness_across(self, reach: int) -> Array:
        """For each sentence, the cosine by word vectors of so many words before its start and as many from there on."""
        weighted = self.spaces["words"] * np.sqrt(self._words)[:, None]
        before, from_here, _ = self._sides(_sums_before(weighted), reach)
        return _dots(before, from_here)

    def _sides(self, sums: Array, reach: int) -> tuple[Array, Array, Array]:
        """For each sentence, unit vectors of the words within reach: before it, from its start, and after it."""
        starts = np.cumsum(self._words) - self._words
        firsts = (np.searchsorted(starts, starts - reach, "right") - 1).clip(0)
        stops = np.searchsorted(starts, starts + reach)
        before, from_here, after = sums[:-1] - sums[firsts], sums[stops] - sums[:-1], sums[stops] - sums[1:]
        return unit_rows(before), unit_rows(from_here), unit_rows(after)


def _sums_before(rows: Array) -> Array:
    """Of the rows before each, and of all."""
    return np.pad(np.cumsum(rows, 0), ((1, 0), (0, 0)))


def _dots(left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", left, right))
