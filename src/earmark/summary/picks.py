"""Choosing a transcript's sentences and chapters by the method that was asked for."""

import logging
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.budget import Budget, Pick
from earmark.summary.chapters.cuts import chapter_edges
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.focus import focus_of
from earmark.summary.methods.likelihood import likelihood_by
from earmark.summary.methods.table import rank
from earmark.summary.ranker.choice import Choice
from earmark.summary.ranker.model import shipped_ranker
from earmark.transcript import Transcript

log = logging.getLogger(__name__)


class Picker:
    """Each part of the analysis is made when it is first needed, and then serves a summary of any size."""

    def __init__(self, transcript: Transcript, settings: SummarySettings) -> None:
        self._transcript = transcript
        self._settings = settings

    @cached_property
    def document(self) -> Document:
        return Document(self._transcript)

    def picks(self, size: SummarySettings) -> list[Pick]:
        """By rank. Of `size`, only the limits are read."""
        document = self.document
        if not document.lengths.any():
            return []
        if self._collection:
            document.background = self._background
        if self._focus is not None and not self._focus.any():
            return []
        picks = Budget(document, size).fill(self._ranking(size))
        if not size.sized and not size.query:
            picks += self._for_other_chapters(picks)
        if not picks and size.seconds is not None:
            log.warning("no sentence is short enough for --seconds %g, so the summary is empty", size.seconds)
        return picks

    @cached_property
    def edges(self) -> list[int]:
        """Each chapter's first row, and the row after the last."""
        return self._choice.edges if self._settings.method == "auto" else chapter_edges(self.document)

    @cached_property
    def titles(self) -> list[str]:
        from earmark.summary.chapters.titles import chapter_titles  # loads a tagger

        return chapter_titles(self.document, self.edges)

    @cached_property
    def merits(self) -> Array:
        """How well each row would stand alone: by the default method if that has run, else by likelihood."""
        if "_choice" in vars(self):
            return self._choice.merits
        return likelihood_by(self.document, self.document.counts, SummarySettings())

    def _for_other_chapters(self, picks: list[Pick]) -> list[Pick]:
        """The best sentence of each chapter that has none yet."""
        if self._settings.method != "auto":
            return []
        spans = [span for span in pairwise(self.edges) if not any(span[0] <= row < span[1] for row, _ in picks)]
        return [(first + int(self.merits[first:stop].argmax()), 0.0) for first, stop in spans]

    def _ranking(self, size: SummarySettings) -> Iterator[Pick]:
        if self._settings.method == "auto":
            return self._choice.ranking(size.sized)
        return rank(self.document, size, self._collection, self._focus)

    @cached_property
    def _collection(self) -> Collection | None:
        return Collection(self._settings.collection) if self._settings.collection else None

    @cached_property
    def _background(self) -> Array:
        return self._collection.background(self.document) if self._collection else self.document.background

    @cached_property
    def _focus(self) -> Array | None:
        return focus_of(self.document, self._settings.query)

    @cached_property
    def _choice(self) -> Choice:
        return Choice(self.document, shipped_ranker(), self._focus)
