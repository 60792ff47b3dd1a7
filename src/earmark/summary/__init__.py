"""Extractive summaries: the methods of Liu et al. (2014), a trained default, chapters and the audio digest."""

from pathlib import Path
from typing import Any

from earmark.summary.budget import Budget
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.focus import focus_of
from earmark.summary.methods.table import rank
from earmark.summary.ranker.choice import Choice
from earmark.summary.ranker.model import shipped_ranker
from earmark.summary.result import Chapter, Sentence, Summary
from earmark.summary.settings import METHODS, Settings
from earmark.transcript import Transcript

__all__ = ["METHODS", "Chapter", "Sentence", "Settings", "Summary", "make_summary"]


def make_summary(transcript: Transcript, **options: Any) -> Summary:
    """Choose among the transcript's segments. The keywords are the fields of `Settings`."""
    settings = Settings(**options)
    collection = None if settings.collection is None else Collection(Path(settings.collection))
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
