"""Choosing a document's sentences by the method and size that were asked for."""

from typing import NamedTuple

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.budget import Budget
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.focus import focus_of
from earmark.summary.methods.table import rank
from earmark.summary.ranker.choice import Choice
from earmark.summary.ranker.model import shipped_ranker


class Picks(NamedTuple):
    rows: list[tuple[int, float]]  # row and score, by rank
    edges: list[int] | None = None  # of the chapters, if the method has found them
    merits: Array | None = None  # how well each row would stand alone


def pick(document: Document, settings: SummarySettings) -> Picks:
    collection = Collection(settings.collection) if settings.collection else None
    if not document.lengths.any():
        return Picks([])
    if collection:
        document.background = collection.background(document)
    focus = focus_of(document, settings.query)
    budget = Budget(document, settings)
    if settings.method != "auto":
        return Picks(budget.fill(rank(document, settings, collection, focus)))
    choice = Choice(document, shipped_ranker(), focus)
    return Picks(budget.fill(choice.ranking(settings.sized)), choice.edges, choice.merits)
