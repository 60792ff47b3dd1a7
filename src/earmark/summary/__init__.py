"""Extractive summaries: the methods of Liu et al. (2014), a trained default, chapters and the audio digest."""

from earmark.settings.summary import METHODS, SummarySettings
from earmark.summary.budget import Budget
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.focus import focus_of
from earmark.summary.methods.table import rank
from earmark.summary.ranker.choice import Choice
from earmark.summary.ranker.model import shipped_ranker
from earmark.summary.result import Chapter, Sentence, Summary
from earmark.transcript import Transcript

__all__ = ["METHODS", "Chapter", "Sentence", "Summary", "check_collection", "make_summary"]


def check_collection(settings: SummarySettings) -> None:
    """Refuse a missing or damaged collection before any slow stage runs."""
    if settings.collection:
        Collection(settings.collection)


def make_summary(transcript: Transcript, settings: SummarySettings) -> Summary:
    """Choose among the transcript's segments."""
    collection = Collection(settings.collection) if settings.collection else None
    document = Document(transcript)
    if not document.lengths.any():
        return Summary(settings, document, [])
    if collection:
        document.background = collection.background(document)
    focus, budget = focus_of(document, settings.query), Budget(document, settings)
    if settings.method == "auto":
        choice = Choice(document, shipped_ranker(), focus)
        return Summary(settings, document, budget.fill(choice.ranking(settings.sized)), choice.edges, choice.merits)
    return Summary(settings, document, budget.fill(rank(document, settings, collection, focus)))
