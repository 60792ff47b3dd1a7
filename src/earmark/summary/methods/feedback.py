"""Sentence models from pseudo-relevant texts (Liu et al., 2014, section 2.2), wherever those texts come from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.matrix import Matrix, Sparse
from earmark.summary.methods.likelihood import lifts

EM_STEPS = 10


@dataclass
class Feedback:
    """Texts, and which of them each sentence was given. The document's terms are the first columns."""

    chosen: Sparse  # sentence by text: how many times it was given
    texts: Matrix  # counts, text by term
    background: Array
    settings: SummarySettings

    @cached_property
    def _counts(self) -> Sparse:
        return self.texts.sparse()

    @cached_property
    def _shares(self) -> Sparse:
        return self.texts.shares().sparse()

    @cached_property
    def _lifts(self) -> Sparse:
        return lifts(self.texts, self.background, self.settings.smoothing).sparse().sorted_indices()

    def relevance_model(self, block: slice, sentences: Sparse) -> Sparse:
        """Eq. 3: the texts' models, each weighted by how likely it is to generate the sentence."""
        chosen = Matrix.of(self.chosen[block])
        asked = Matrix.of(sentences[chosen.rows])
        if not len(asked.values):
            return chosen.sparse() @ self._shares
        likelihoods = asked.with_values(asked.values * self._lifts[chosen.columns[asked.rows], asked.columns]).row_sums
        best = np.zeros(chosen.shape[0])
        np.maximum.at(best, chosen.rows, likelihoods)
        weights = chosen.with_values(chosen.values * np.exp(likelihoods - best[chosen.rows]))
        return weights.shares().sparse() @ self._shares

    def mixture_model(self, block: slice) -> Sparse:
        """Eq. 4, by EM: the part of the texts' words that the background does not explain."""
        counts = Matrix.of(self.chosen[block] @ self._counts)
        noise = self.settings.noise / (1 - self.settings.noise) * self.background[counts.columns]
        model = counts.shares().values
        for _ in range(EM_STEPS):
            model = counts.with_values(counts.values * model / (model + noise)).shares().values
        return counts.with_values(model).sparse()
