"""Bringing an index up to date with its files. One recording's files are in memory at a time."""

import json
import logging
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from earmark import formats, progress
from earmark.errors import InputError
from earmark.languages import code_of, language_of
from earmark.search.files import Listing, families
from earmark.search.index import TAIL, Index, Passage, Source
from earmark.search.inflections import stem_of
from earmark.search.sentences import Sentence, sentences_of
from earmark.search.terms import folded, spellings_of, terms_of

log = logging.getLogger(__name__)

_PASSAGE = 60  # terms, at least, unless the speaker changes
_SKETCH = 24  # hashes
_MOST_REMEMBERED = 200_000  # words known to be in the vocabulary
_FAMILIES_AT_ONCE = 20  # an interrupted run keeps all but the last of these

Pair = tuple[str, str]


def update(index: Index, folder: Path, listing: Listing) -> None:
    wanted = families(listing)
    signatures = {family: json.dumps(files) for family, files in wanted.items()}
    stored = index.signatures()
    stale = [family for family in sorted(wanted.keys() | stored.keys()) if signatures.get(family) != stored.get(family)]
    indexer = _Indexer(index, folder)
    for first in range(0, len(stale), _FAMILIES_AT_ONCE):
        with index.writing():
            for done, family in enumerate(stale[first : first + _FAMILIES_AT_ONCE], first):
                progress.report("Indexing", done, len(stale))
                index.remove(family)
                if family in wanted:
                    index.add_family(family, signatures[family])
                    indexer.add(family, [path for path, _, _ in wanted[family]])
    progress.report("Indexing", len(stale), len(stale))
    if faults := indexer.faults:
        log.warning("%d of the files cannot be searched; the first: %s", faults, indexer.first_fault)


class _Indexer:
    def __init__(self, index: Index, folder: Path) -> None:
        self._index, self._folder = index, folder
        self._remembered: set[Pair] = set()
        self.faults = 0
        self.first_fault = ""

    def add(self, family: str, paths: Sequence[str]) -> None:
        """The best file whole, and of each other only the sentences that say something new, such as a correction."""
        seen: set[Pair] = set()
        seen_terms: set[str] = set()
        for path in paths:
            file = self._folder / path
            try:
                if formats.is_media(file):
                    continue
                transcript = formats.load_transcript(file)
            except InputError as error:
                self.faults += 1
                self.first_fault = self.first_fault or str(error)
                continue
            code = code_of(language_of(transcript))
            sentences, texts = sentences_of(transcript, code)
            pairs = set(pairwise(["", *(term for sentence in sentences for term in sentence.terms)]))
            new = [sentence for sentence in sentences if _is_new(sentence, seen, seen_terms)]
            if new:
                recording = str(transcript.audio) if transcript.audio else None
                self._index.add(family, Source(path, code, recording, _sketch(pairs)), _passages(new, code))
                self._learn(texts, code)
            seen |= pairs
            seen_terms.update(term for _, term in pairs)

    def _learn(self, texts: set[str], code: str) -> None:
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered.clear()
        fresh = {(code, text) for text in texts} - self._remembered
        self._remembered |= fresh
        spellings = {spelling for _, text in fresh for spelling in spellings_of(text, code) if len(spelling) > 1}
        self._index.add_forms(code, ((stem_of(each, code), folded(each)) for each in spellings if each.isalpha()))


def _is_new(sentence: Sentence, seen: set[Pair], seen_terms: set[str]) -> bool:
    return not (seen and seen_terms.issuperset(sentence.terms) and seen.issuperset(pairwise(sentence.terms)))


def _sketch(pairs: set[Pair]) -> frozenset[int]:
    """The least hashes of its word pairs, most of which two transcripts of one recording share."""
    return frozenset(nsmallest(_SKETCH, (crc32(f"{one} {other}".encode()) for one, other in pairs)))


def _passages(sentences: Sequence[Sentence], code: str) -> Iterator[Passage]:
    first = size = 0
    for stop, sentence in enumerate(sentences, 1):
        size += len(sentence.terms)
        goes_on = stop < len(sentences) and sentences[stop].speaker == sentence.speaker
        if goes_on and size < _PASSAGE:
            continue
        own = sentences[first:stop]
        following = sentences[stop : stop + TAIL] if goes_on else ()
        yield Passage(
            terms=[" ".join(each.terms) for each in own],
            said=[" ".join(each.said) for each in own],
            tail=" ".join([term for each in following for term in each.terms[:TAIL]][:TAIL]),
            speaker=sentence.speaker,
            speaker_terms=" ".join(terms_of(sentence.speaker or "", code)),
            sentences=json.dumps([(*each[:4], each.text) for each in own], ensure_ascii=False, separators=(",", ":")),
        )
        first, size = stop, 0
