"""A summary: sentences and chapters that point into their transcript."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from os import PathLike
from pathlib import Path

from earmark._base.files import write_text
from earmark.errors import OptionError
from earmark.formats.writers import DIGEST_FORMATS
from earmark.languages import code_of, language_for, language_of
from earmark.settings.summary import SummarySettings
from earmark.summary.picks import Picker
from earmark.summary.records import Chapter, Sentence, sentence_of, times_of
from earmark.summary.writers import RENDERERS
from earmark.transcript import Transcript

Outline = Sequence[tuple[int, str]]  # each chapter's first word and title, in order


@dataclass(frozen=True, eq=False)
class Summary:
    settings: SummarySettings
    transcript: Transcript = field(repr=False)
    sentences: tuple[Sentence, ...] = field(repr=False)  # in spoken order
    _picker: Picker = field(repr=False)
    _outline: Outline | None = field(default=None, repr=False)  # an editor's, in place of the method's

    @property
    def method(self) -> str:
        return self.settings.method

    @cached_property
    def language(self) -> str:
        return code_of(language_of(self.transcript))

    @property
    def text(self) -> str:
        return language_for(self.language).joint.join(sentence.text for sentence in self.sentences)

    @cached_property
    def chapters(self) -> tuple[Chapter, ...]:
        outline = self._picker.outline if self._outline is None else self._outline
        if not outline:
            return ()
        edges = [0, *(first for first, _ in outline[1:]), len(self.transcript.words)]
        return tuple(
            Chapter(title, first, stop, *times_of(self.transcript, first, stop), self._gist(first, stop))
            for (_, title), (first, stop) in zip(outline, pairwise(edges), strict=True)
        )

    def resized(
        self, *, ratio: float | None = None, sentences: int | None = None, seconds: float | None = None
    ) -> "Summary":
        """The method's summary at another size, under the same chapters. The transcript is not analysed again."""
        settings = replace(self.settings, ratio=ratio, sentences=sentences, seconds=seconds)
        return replace(self, settings=settings, sentences=picked_sentences(self.transcript, self._picker, settings))

    def ranking(self, limit: int) -> list[tuple[int, int]]:
        """Ranges of words, best first: all of this summary's, then those that a longer one adds, up to `limit`."""
        ranges = [(sentence.first, sentence.stop) for sentence in _by_rank(self.sentences)]
        if not 0 < len(ranges) < limit:
            return ranges
        starts = [sentence.first for sentence in self.sentences]
        for further in _by_rank(self.resized(sentences=limit).sentences):
            before = bisect_left(starts, further.stop) - 1
            if before < 0 or self.sentences[before].stop <= further.first:
                ranges.append((further.first, further.stop))
        return ranges[:limit]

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

    def _gist(self, first: int, stop: int) -> Sentence:
        """The chapter's best sentence. An editor's chapter may hold none that could be chosen: then it is empty."""
        if inside := [sentence for sentence in self.sentences if first <= sentence.first < stop]:
            return _by_rank(inside)[0]
        spans = self._picker.document.spans
        row = bisect_left(spans, first, key=lambda span: span[0])
        row_stop = bisect_right(spans, stop - 1, key=lambda span: span[0])
        span = spans[row + int(self._picker.merits[row:row_stop].argmax())] if row < row_stop else (first, first)
        return sentence_of(self.transcript, *span, rank=len(self.sentences), score=0.0)


def picked_sentences(transcript: Transcript, picker: Picker, size: SummarySettings) -> tuple[Sentence, ...]:
    """In spoken order."""
    picks = enumerate(picker.picks(size))
    spans = picker.document.spans
    return tuple(sorted(sentence_of(transcript, *spans[row], rank=rank, score=score) for rank, (row, score) in picks))


def _by_rank(sentences: Sequence[Sentence]) -> list[Sentence]:
    return sorted(sentences, key=lambda sentence: sentence.rank)
