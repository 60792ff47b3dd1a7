"""Extractive summaries: the methods of Liu et al. (2014), a trained default, chapters and the audio digest."""

from collections.abc import Sequence
from itertools import pairwise

from earmark.errors import OptionError
from earmark.settings.summary import METHODS, SummarySettings
from earmark.summary.collection.index import Collection
from earmark.summary.picks import Picker
from earmark.summary.records import Chapter, Sentence, sentence_of
from earmark.summary.result import Outline, Summary, picked_sentences
from earmark.transcript import Transcript

__all__ = ["METHODS", "Chapter", "Sentence", "Summary", "check_collection", "chosen_summary", "make_summary"]


def check_collection(settings: SummarySettings) -> None:
    """Refuse a missing or damaged collection before any slow stage runs."""
    if settings.collection:
        Collection(settings.collection)


def make_summary(transcript: Transcript, settings: SummarySettings) -> Summary:
    """Choose among the transcript's segments."""
    picker = Picker(transcript, settings)
    return Summary(settings, transcript, picked_sentences(transcript, picker, settings), picker)


def chosen_summary(
    transcript: Transcript, settings: SummarySettings, picks: Sequence[tuple[int, int]], chapters: Outline
) -> Summary:
    """An editor's summary, which every format shows as it is given. No model runs.

    `picks` are ranges of spoken words, best first, as `Summary.ranking` gives them. `chapters` are first words with
    titles; the first chapter reaches back to the start.
    """
    size = len(transcript.words)
    edges = [0, *(edge for pick in sorted(picks) for edge in pick), size]
    if edges != sorted(edges) or any(first >= stop for first, stop in picks):
        raise OptionError(f"a summary's sentences must be ranges of the {size} words that do not overlap")
    starts = [-1, *(first for first, _ in chapters), size]
    if chapters and any(first >= following for first, following in pairwise(starts)):
        raise OptionError(f"a summary's chapters must start in order, at different ones of the {size} words")
    sentences = [sentence_of(transcript, *pick, rank=rank, score=0.0) for rank, pick in enumerate(picks)]
    sentences.sort(key=lambda sentence: sentence.first)
    return Summary(settings, transcript, tuple(sentences), Picker(transcript, settings), tuple(chapters))
