"""The table of methods. Most are a score for each sentence and an order of choice."""

from collections.abc import Callable

import numpy as np

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.budget import Budget
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.methods import graphs, selection, vector_space
from earmark.summary.methods.ilp import ilp
from earmark.summary.methods.language_models import log_posterior
from earmark.summary.methods.selection import Ranking

_SCORES: dict[str, Callable[[Document, SummarySettings], Array]] = {
    "lead": lambda document, _: 1 / np.arange(1, document.size + 1),
    "vsm": lambda document, _: vector_space.vsm(document),
    "mrw": lambda document, _: graphs.markov_random_walk(document),
    "lexrank": lambda document, settings: graphs.lexrank(document, settings.threshold),
}
_RANKINGS: dict[str, Callable[[Document, SummarySettings, Array], Ranking]] = {
    "lsa": lambda document, _, focus: vector_space.lsa(document, focus),
    "submodular": lambda document, _, focus: selection.submodular(document, focus),
    "ilp": lambda document, settings, focus: ilp(document, focus, Budget(document, settings), settings.time_limit),
}


def rank(document: Document, settings: SummarySettings, collection: Collection | None, focus: Array | None) -> Ranking:
    """By one of the paper's methods. Sentences that it leaves out follow in spoken order."""
    name = settings.method.replace("-mmr", "")
    if not document.terms:
        ranking: Ranking = iter(())
    elif name in _RANKINGS:
        ranking = _RANKINGS[name](document, settings, np.ones(document.size) if focus is None else focus)
    else:
        scores = _SCORES[name](document, settings) if name in _SCORES else log_posterior(document, settings, collection)
        if focus is not None:
            scores = focus * (0.5 + selection.unit_range(scores))
        if name == settings.method:
            ranking = selection.by_score(scores)
        else:
            ranking = selection.marginal_relevance(document, scores, settings.diversity)
    left = document.lengths > 0
    for row, score in ranking:
        if left[row]:
            left[row] = False
            yield row, score
    yield from ((row, 0.0) for row in np.flatnonzero(left).tolist())
