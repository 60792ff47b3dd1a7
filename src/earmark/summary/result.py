"""A summary: sentences and chapters that point into their transcript."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from os import PathLike
from pathlib import Path

from earmark._base.files import write_text
from earmark.errors import OptionError
from earmark.formats.writers import DIGEST_FORMATS
from earmark.settings.summary import SummarySettings
from earmark.summary.chapters.cuts import chapter_edges
from earmark.summary.document import Document
from earmark.summary.methods.likelihood import likelihood_by
from earmark.summary.picks import Picks, pick
from earmark.summary.records import Chapter, Sentence
from earmark.summary.writers import RENDERERS
from earmark.transcript import Transcript, join_words


@dataclass(frozen=True, eq=False)
class Summary:
    settings: SummarySettings
    _document: Document = field(repr=False)
    _picks: Picks = field(repr=False)

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def transcript(self) -> Transcript:
        return self._document.transcript

    @property
    def language(self) -> str:
        return self._document.code

    @property
    def text(self) -> str:
        words = self.transcript.words
        return join_words(word for sentence in self.sentences for word in words[sentence.first : sentence.stop])

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """In spoken order."""
        return tuple(sorted(self._sentence(row, rank, score) for rank, (row, score) in enumerate(self._picks.rows)))

    @cached_property
    def chapters(self) -> tuple[Chapter, ...]:
        from earmark.summary.chapters.titles import chapter_titles  # loads a tagger

        document = self._document
        if not self._picks.rows:
            return ()
        edges = self._picks.edges or chapter_edges(document)
        merits = self._picks.merits
        if merits is None:
            merits = likelihood_by(document, document.counts, SummarySettings())
        cuts = [0, *(document.sentences[row].first for row in edges[1:-1]), len(self.transcript.words)]
        chapters = []
        for title, (row, stop), span in zip(
            chapter_titles(document, edges), pairwise(edges), pairwise(cuts), strict=True
        ):
            spare = self._sentence(row + int(merits[row:stop].argmax()), len(self._picks.rows), 0.0)
            gist = min((s for s in self.sentences if span[0] <= s.first < span[1]), key=lambda s: s.rank, default=spare)
            start, end = self._times(row, stop)
            chapters.append(Chapter(title, *span, start, end, gist))
        return tuple(chapters)

    def resized(
        self, *, ratio: float | None = None, sentences: int | None = None, seconds: float | None = None
    ) -> "Summary":
        """A summary of another size, made in the same way."""
        settings = replace(self.settings, ratio=ratio, sentences=sentences, seconds=seconds)
        document = Document(self.transcript)
        return Summary(settings, document, pick(document, settings))

    def render(self, format: str = "md") -> str:
        """As md, json or txt; or the chapters alone, as vtt or as the list that video sites take, "chapters"."""
        if format not in RENDERERS:
            raise OptionError(f"a summary cannot be written as {format!r}; use {', '.join(RENDERERS)}")
        return RENDERERS[format](self)

    def save(self, path: str | PathLike[str]) -> None:
        """In the format that the file's name gives. A sound file's name gives the digest."""
        format = Path(path).suffix.lower().lstrip(".")
        if format in DIGEST_FORMATS:
            from earmark.summary.digest import save_digest

            save_digest(self.transcript, self.sentences, Path(path))
        else:
            write_text(Path(path), self.render(format))

    def _times(self, row: int, stop: int) -> tuple[float, float] | tuple[None, None]:
        times = self._document.times
        return (None, None) if times is None else (float(times[row:stop, 0].min()), float(times[row:stop, 1].max()))

    def _sentence(self, row: int, rank: int, score: float) -> Sentence:
        first, stop = self._document.sentences[row][:2]
        words, index = self.transcript.words[first:stop], self._document.indexes[row]
        start, end = self._times(row, row + 1)
        return Sentence(index, rank, float(score), first, stop, start, end, words[0].speaker, join_words(words))
