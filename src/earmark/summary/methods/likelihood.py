"""Smoothed unigram models and the document-likelihood measure (Liu et al., 2014, section 2.1), all in logs."""

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix


def lift(own: Array, background: Array, smoothing: Array | float) -> Array:
    """log of a smoothed probability over what it would be for an absent term. It is 0 there, so it stays sparse."""
    lifted: Array = np.log1p((1 - smoothing) * own / (smoothing * background))
    return lifted


def lifts(counts: Matrix, background: Array, smoothing: float) -> Matrix:
    """Summed over a query's terms, a row ranks as the likelihood that its model gives the query."""
    return counts.with_values(lift(counts.shares().values, background[counts.columns], smoothing))


def smoothing_of(lengths: Array, settings: SummarySettings) -> Array:
    """The background model's weight for texts of so many terms."""
    if settings.dirichlet:
        return settings.dirichlet / (lengths + settings.dirichlet)
    return np.full(len(lengths), settings.smoothing)


def document_likelihood(document: Document, models: Matrix, smoothing: Array) -> Array:
    """Eq. 2: log P(D|S) under each row's model, once mixed with the background by that row's `smoothing`."""
    counts, background = document.counts.column_sums, document.background
    gains = models.with_values(lift(models.values, background[models.columns], smoothing[models.rows])).times(counts)
    likelihood: Array = gains + counts.sum() * np.log(smoothing) + counts @ np.log(background)
    return likelihood


def likelihood_by(document: Document, counts: Matrix, settings: SummarySettings) -> Array:
    """Eq. 2 under the maximum-likelihood model of each row of counts."""
    return document_likelihood(document, counts.shares(), smoothing_of(counts.row_sums, settings))
