"""From the passages that the index finds to the best sentences, each once."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from earmark.languages.tokens import needs_space
from earmark.search.files import family_of, preference
from earmark.search.index import Index, Passage, Source
from earmark.search.query import Query
from earmark.search.terms import terms_of

RANKED = 500  # passages at least, for each way of matching, the last indexed first
_MOST_SENTENCES = 2  # that a hit's words may be spread over
_SPARE = 4  # times as many hits as are wanted are kept, since some may turn out to be the same
_LITERAL_BONUS = 0.6
_SAME_TIME = 5.0  # seconds
_SAME_RECORDING, _SAME_SENTENCE = 0.4, 0.6  # shares of a sketch, and of terms


@dataclass(frozen=True)
class Hit:
    file: Path
    start: float | None  # seconds, if the file has times
    end: float | None
    speaker: str | None
    sentence: str  # more than one where the query runs over a stop
    first: int  # the index of its first spoken word in the file
    stop: int
    matches: tuple[tuple[int, int], ...]  # where the query's words stand in `sentence`
    recording: Path | None  # if the file names it
    score: float  # only orders hits

    def save_clip(self, path: str | PathLike[str], *, audio: str | PathLike[str] | None = None) -> None:
        """Cut it from its recording, which is `audio`, the one that the file names, or the one beside the file."""
        from earmark.search.clips import save_words

        save_words(self.file, self.first, self.stop, Path(path), Path(audio) if audio else None)


class _Stored(NamedTuple):
    """A sentence as the index holds it."""

    first: int
    stop: int
    start: float | None
    end: float | None
    text: str


class _Window(NamedTuple):
    """Sentences that answer a query, in one passage or running on into the next."""

    score: float
    rowid: int
    passages: list[Passage]
    sentences: slice


class Candidate(NamedTuple):
    hit: Hit  # without its matches, which only those that are given out need
    terms: frozenset[str]
    query: Query
    source: Source


def candidates(index: Index, folder: Path, text: str, speaker: str | None, limit: int) -> Iterator[Candidate]:
    languages = index.languages()
    for code in languages:
        query = Query(text, code, index.forms)
        if not all(query.parts):
            continue
        filters = f" AND language: {_quoted(code)}" if len(languages) > 1 else ""
        if speaker is not None:
            filters += f" AND speaker_terms: {_quoted(' '.join(terms_of(speaker, code)))}"
        yield from _best(index, folder, query, filters, limit)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _best(index: Index, folder: Path, query: Query, filters: str, limit: int) -> list[Candidate]:
    found: dict[int, list[_Window]] = {}
    wanted, windows = _SPARE * limit, 0
    for expression in query.expressions():
        for read, (rowid, passage) in enumerate(index.matching(expression + filters), 1):
            if rowid not in found:  # its words may lie too far apart to make a hit
                found[rowid] = list(_windows(index, rowid, passage, query))
                windows += len(found[rowid])
            if read >= RANKED and windows >= wanted:
                break
        if windows >= wanted:
            break  # what only a later expression finds ranks lower
    ranked = sorted((window for own in found.values() for window in own), key=lambda window: -window.score)
    return [_candidate(window, index.source_of(window.rowid), folder, query) for window in ranked[:wanted]]


def _candidate(window: _Window, source: Source, folder: Path, query: Query) -> Candidate:
    stored = [_Stored(*row) for passage in window.passages for row in json.loads(passage.sentences)][window.sentences]
    terms = [each for passage in window.passages for each in passage.terms][window.sentences]
    text = _joined([sentence.text for sentence in stored])
    hit = Hit(
        file=folder / source.path,
        start=stored[0].start,
        end=stored[-1].end,
        speaker=window.passages[0].speaker,
        sentence=text,
        first=stored[0].first,
        stop=stored[-1].stop,
        matches=(),
        recording=Path(source.recording) if source.recording else None,
        score=window.score + _LITERAL_BONUS * query.is_literally_in(text),
    )
    return Candidate(hit, frozenset(" ".join(terms).split()), query, source)


def _windows(index: Index, rowid: int, passage: Passage, query: Query) -> Iterator[_Window]:
    """The fewest sentences that answer, for each place in the passage where some do."""
    passages = [passage]
    terms, said = passage.terms, passage.said
    own = len(terms)
    if passage.tail and query.may_run_on(terms[-1]):
        passages.append(index.passage(rowid + 1))
        terms, said = terms + passages[1].terms, said + passages[1].said

    def running(first: int, stop: int) -> str:
        return " ".join(filter(None, [*terms[first:stop], "|", *said[first:stop]]))

    taken: set[int] = set()
    for size in range(1, max(_MOST_SENTENCES, query.longest_phrase) + 1):
        for first in range(min(own, len(terms) - size + 1)):
            stop = first + size
            if taken.isdisjoint(range(first, stop)) and query.is_in(text := running(first, stop)):
                taken.update(range(first, stop))
                wholly_in_next = stop > own and query.is_in(running(own, stop))
                if not wholly_in_next:
                    yield _Window(query.score(text, size), rowid, passages, slice(first, stop))


def _joined(sentences: Sequence[str]) -> str:
    text = sentences[0]
    for sentence in sentences[1:]:
        text += " " * needs_space(text, sentence) + sentence
    return text


def best_hits(found: Sequence[Candidate], limit: int) -> list[Hit]:
    """Where a recording has several outputs, the hit in the best timed one stands for them all."""
    kept: list[Candidate] = []
    by_name: dict[str, list[Candidate]] = {}
    for candidate in sorted(found, key=lambda each: (preference(each.source.path), not each.source.recording)):
        names = [family_of(Path(candidate.source.path).name), *filter(None, [candidate.source.recording])]
        if not any(_is_same(candidate, other) for name in names for other in by_name.get(name, ())):
            kept.append(candidate)
            for name in names:
                by_name.setdefault(name, []).append(candidate)
    kept.sort(key=lambda each: (-each.hit.score, each.hit.file, each.hit.first))
    return [replace(each.hit, matches=each.query.matches(each.hit.sentence)) for each in kept[:limit]]


def _is_same(one: Candidate, other: Candidate) -> bool:
    """Of two hits in files that share a name or a recording."""
    if _overlap(one.terms, other.terms) < _SAME_SENTENCE:
        return False
    if _overlap(one.source.sketch, other.source.sketch) < _SAME_RECORDING:
        return False
    hit, twin = one.hit, other.hit
    if hit.file.resolve() == twin.file.resolve():
        return hit.first == twin.first
    if hit.recording and twin.recording and hit.recording != twin.recording:
        return False
    if hit.start is None or twin.start is None:
        return True
    return max(hit.start, twin.start) <= min(hit.end or 0, twin.end or 0) + _SAME_TIME


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))
