"""From the passages that the index finds to the best sentences, each once."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from earmark.languages.tokens import needs_space
from earmark.search.files import family_of, preference
from earmark.search.index import Index, Passage, Source
from earmark.search.query import Query
from earmark.search.terms import terms_of

RANKED = 500  # passages, for each way of matching; where more match, the last indexed are ranked
_MOST_SENTENCES = 2  # that a hit's words may be spread over
_LITERAL_BONUS = 0.6
_SAME_TIME = 5.0  # seconds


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


class Candidate(NamedTuple):
    score: float
    rowid: int
    sentences: list[list]  # type: ignore[type-arg]
    speaker: str | None
    terms: frozenset[str]
    query: Query
    source: Source
    folder: Path

    @property
    def text(self) -> str:
        return _joined([sentence[4] for sentence in self.sentences])

    def hit(self) -> Hit:
        first, last, text = self.sentences[0], self.sentences[-1], self.text
        return Hit(
            file=self.folder / self.source.path,
            start=first[2],
            end=last[3],
            speaker=self.speaker,
            sentence=text,
            first=first[0],
            stop=last[1],
            matches=self.query.matches(text),
            recording=Path(self.source.recording) if self.source.recording else None,
            score=self.score,
        )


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
    """Twice as many as are wanted, since some may turn out to be the same."""
    found: dict[int, list[tuple[float, int, range, list[Passage]]]] = {}
    for tier, expression in enumerate(query.expressions()):
        for rowid, passage in index.matching(expression + filters, max(RANKED, 2 * limit)):
            if rowid not in found:
                found[rowid] = list(_windows(index, rowid, passage, query))
        if sum(map(len, found.values())) >= 2 * limit and not tier:
            break
    ranked = sorted((each for own in found.values() for each in own), key=lambda each: -each[0])
    best = []
    for score, rowid, window, passages in ranked[: 4 * limit]:
        sentences = [sentence for passage in passages for sentence in json.loads(passage.sentences)]
        terms = " ".join([each for passage in passages for each in passage.terms][window.start : window.stop]).split()
        own = sentences[window.start : window.stop]
        candidate = Candidate(
            score, rowid, own, passages[0].speaker, frozenset(terms), query, index.source_of(rowid), folder
        )
        best.append(candidate._replace(score=score + _LITERAL_BONUS * query.is_literally_in(candidate.text)))
    return best


def _windows(
    index: Index, rowid: int, passage: Passage, query: Query
) -> Iterator[tuple[float, int, range, list[Passage]]]:
    """The fewest sentences that answer, for each place in the passage where some do."""
    passages = [passage]
    terms, said = passage.terms, passage.said
    own = len(terms)
    longest = max(len(phrase.split()) for part in query.parts for phrase in part)
    if passage.tail and query.may_run_on(terms[-1]):
        passages.append(index.passage(rowid + 1))
        terms, said = terms + passages[1].terms, said + passages[1].said

    def running(first: int, stop: int) -> str:
        return " ".join(filter(None, [*terms[first:stop], "|", *said[first:stop]]))

    taken: set[int] = set()
    for size in range(1, max(_MOST_SENTENCES, min(longest, len(terms))) + 1):
        for first in range(min(own, len(terms) - size + 1)):
            window = range(first, first + size)
            if taken.isdisjoint(window) and query.is_in(text := running(first, first + size)):
                taken.update(window)
                ends_in_next = first + size > own and query.is_in(running(own, first + size))
                if not ends_in_next:
                    yield query.score(text, size), rowid, window, passages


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
    kept.sort(key=lambda each: (-each.score, each.source.path, each.sentences[0][0]))
    return [candidate.hit() for candidate in kept[:limit]]


def _is_same(one: Candidate, other: Candidate) -> bool:
    """Of two hits in files that share a name or a recording."""
    if (one.folder / one.source.path).resolve() == (other.folder / other.source.path).resolve():
        return one.sentences[0][0] == other.sentences[0][0]
    if one.source.recording and other.source.recording and one.source.recording != other.source.recording:
        return False
    starts = one.sentences[0][2], other.sentences[0][2]
    ends = one.sentences[-1][3], other.sentences[-1][3]
    same_time = None in starts or max(starts) <= min(ends) + _SAME_TIME
    return (
        same_time
        and _overlap(one.source.sketch, other.source.sketch) >= 0.4
        and _overlap(one.terms, other.terms) >= 0.6
    )


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))
