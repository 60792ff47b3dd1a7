"""Extractive summaries: the methods of Liu et al. (2014), a trained default, chapters and the audio digest."""

from earmark.settings.summary import METHODS, SummarySettings
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.picks import pick
from earmark.summary.records import Chapter, Sentence
from earmark.summary.result import Summary
from earmark.transcript import Transcript

__all__ = ["METHODS", "Chapter", "Sentence", "Summary", "check_collection", "make_summary"]


def check_collection(settings: SummarySettings) -> None:
    """Refuse a missing or damaged collection before any slow stage runs."""
    if settings.collection:
        Collection(settings.collection)


def make_summary(transcript: Transcript, settings: SummarySettings) -> Summary:
    """Choose among the transcript's segments."""
    document = Document(transcript)
    return Summary(settings, document, pick(document, settings))
