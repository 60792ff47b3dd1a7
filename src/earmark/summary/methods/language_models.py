"""Every language-model method of the paper: Eq. 1, composed of a sentence model, feedback and a prior."""

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix
from earmark.summary.methods.feedback import Feedback
from earmark.summary.methods.likelihood import document_likelihood, likelihood_by, smoothing_of

_BLOCK = 1000  # sentences whose models are held at once


def log_posterior(document: Document, settings: SummarySettings, collection: Collection | None) -> Array:
    """log P(D|S) + log P(S) for each sentence, by the parts that the method's name lists."""
    parts = settings.method.replace("-mmr", "").split("+")
    if parts == ["dlm"]:
        return likelihood_by(document, document.counts, settings)
    from earmark.summary.methods.clusters import Clusters  # imports scipy

    sources, prior = {}, np.zeros(document.size)
    if collection and parts[0] in ("rm", "smm"):
        sources[parts[0]] = collection.feedback(document, settings)
    if {"irm", "ismm", "prior"} & set(parts):
        clusters = Clusters(document, settings)
        for name in {"irm", "ismm"} & set(parts):
            sources[name] = Feedback(clusters.feedback(), document.counts, document.background, settings)
        if "prior" in parts:
            prior = clusters.log_prior()
    posterior: Array = prior + _likelihood(document, sources, settings)
    return posterior


def _likelihood(document: Document, sources: dict[str, Feedback], settings: SummarySettings) -> Array:
    """Eq. 2 with each sentence's own model mixed with its feedback models; one that got no feedback keeps its own."""
    counts, own = document.counts.sparse(), document.counts.shares().sparse()
    smoothing = smoothing_of(document.counts.row_sums, settings)
    shares = [settings.external_share, 1 - settings.external_share] if len(sources) == 2 else [1.0] * len(sources)
    scores = []
    for first in range(0, document.size, _BLOCK):
        block = slice(first, first + _BLOCK)
        models, kept = 0 * own[block], np.ones(len(smoothing[block]))
        for (name, source), share in zip(sources.items(), shares, strict=True):
            model = source.relevance_model(block, counts[block]) if "rm" in name else source.mixture_model(block)
            models += settings.feedback_weight * share * model[:, : len(document.terms)]
            kept -= settings.feedback_weight * share * (np.diff(model.indptr) > 0)
        models += own[block].multiply(kept[:, None]).tocsr()
        scores.append(document_likelihood(document, Matrix.of(models), smoothing[block]))
    return np.concatenate(scores)
