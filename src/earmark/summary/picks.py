"""Choosing a transcript's sentences and chapters by the method that was asked for."""

import logging
from functools import cached_property
from typing import TYPE_CHECKING

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.budget import Budget, Pick
from earmark.summary.chapters.cohesion import cohesive_edges
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.summary.focus import focus_of
from earmark.summary.methods.likelihood import likelihood_by
from earmark.summary.methods.table import rank
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.summary.ranker.choice import Choice

log = logging.getLogger(__name__)


class Picker:
    """Each part of the analysis is made when it is first needed, and then serves a summary of any size."""

    def __init__(self, transcript: Transcript, settings: SummarySettings) -> None:
        self._transcript = transcript
        self._settings = settings
        self._collection = Collection(settings.collection) if settings.collection else None
        self._choice: Choice | None = None  # the default method's analysis, once it has run

    @cached_property
    def document(self) -> Document:
        document = Document(self._transcript)
        if self._collection and document.lengths.any():
            document.background = self._collection.background(document)
        return document

    def picks(self, size: SummarySettings) -> list[Pick]:
        """By rank. `size` is the settings with any limits."""
        document = self.document
        if not document.lengths.any() or (self._focus is not None and not self._focus.any()):
            return []
        budget = Budget(document, size)
        if self._settings.method == "auto":
            picks = self._default_picks(budget, size.sized)
        else:
            ranking = rank(document, size, self._collection, self._focus)
            picks = budget.fill(pick for pick in ranking if self._focus is None or self._focus[pick[0]])
        if not picks and size.seconds is not None:
            log.warning("no sentence is short enough for --seconds %g, so the summary is empty", size.seconds)
        return picks

    @cached_property
    def outline(self) -> list[tuple[int, str]]:
        """Each chapter's first word and title."""
        from earmark.summary.chapters.titles import chapter_titles  # loads a tagger

        document = self.document
        if not document.lengths.any():
            return []
        if self._settings.method == "auto":
            reading = self._default_choice().reading
            edges, salience = reading.edges, reading.key
        else:
            edges, salience = cohesive_edges(document), None
        firsts = [self._transcript.segments[document.indexes[row]].first for row in edges[:-1]]
        return list(zip(firsts, chapter_titles(document, edges, salience), strict=True))

    @cached_property
    def merits(self) -> Array:
        """How well each row would stand alone: by the default method if that has run, else by likelihood."""
        if self._choice:
            return self._choice.merits
        return likelihood_by(self.document, self.document.counts, SummarySettings())

    @cached_property
    def _focus(self) -> Array | None:
        focus = focus_of(self.document, self._settings.query)
        if focus is not None and not focus.any():
            log.warning("the subject %r does not come up, so the summary is empty", self._settings.query)
        return focus

    def _default_choice(self) -> "Choice":
        from earmark.summary.ranker.choice import Choice
        from earmark.summary.ranker.reading import read  # loads the encoder

        self._choice = self._choice or Choice(read(self.document), self._focus)
        return self._choice

    def _default_picks(self, budget: Budget, sized: bool) -> list[Pick]:
        """With no size or subject, every chapter that has a sentence worth printing gets one, over the budget."""
        choice = self._default_choice()
        picks = budget.fill_with_passages(choice.ranking(leftovers=sized))
        if sized or self._focus is not None:
            return picks
        return picks + choice.for_other_chapters([row for row, _ in picks])
