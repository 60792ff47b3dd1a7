"""A transcript's sentences, with the terms that find each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from earmark.search.terms import terms_of
from earmark.transcript import Segment, Transcript, Word, join_words, segment_over
from earmark.wording import reword
from earmark.words.shown import as_shown

_LONGEST, _PIECE = 80, 30  # words: a longer sentence has lost its stops, and is cut into pieces


class Sentence(NamedTuple):
    first: int  # of the spoken words
    stop: int
    start: float | None
    end: float | None
    speaker: str | None
    text: str  # as the file shows it
    terms: list[str]  # of its clean wording, whatever the file shows
    said: list[str]  # of the words that this hides or writes otherwise


def sentences_of(transcript: Transcript, code: str) -> tuple[list[Sentence], set[str]]:
    """With the texts of all their words. What a recogniser seems to have invented is left out."""
    spoken = replace(transcript, segments=tuple(_segments(transcript)))
    shown = as_shown(spoken)
    worded = reword(shown)
    clean = as_shown(worded)
    sentences = []
    texts = {word.text for word in clean.words}
    for segment, shown_part, clean_part in zip(spoken.segments, shown.segments, clean.segments, strict=True):
        words, displayed = spoken.words_of(segment), worded.words_of(shown_part)
        if not displayed or all(word.suspect for word in words):
            continue
        changed = [word for word in (*words, *displayed) if word.shown is not None]
        texts.update(word.text for word in changed)
        terms = _terms(clean.words_of(clean_part), code)
        said = [term for term in dict.fromkeys(_terms(changed, code)) if term not in terms]
        sentences.append(Sentence(*segment[:4], words[0].speaker, join_words(displayed), terms, said))
    return sentences, texts


def _terms(words: Sequence[Word], code: str) -> list[str]:
    return [term for word in words for term in terms_of(word.text, code)]


def _segments(transcript: Transcript) -> Iterator[Segment]:
    """Sentences, across cues. One without stops is cut where the file's own segments end, if they do."""
    own_edges = {segment.stop for segment in transcript.segments}
    for sentence in transcript.with_sentences().segments:
        if sentence.stop - sentence.first <= _LONGEST:
            yield sentence
            continue
        edges = [sentence.first]
        for at in range(sentence.first + 1, sentence.stop):
            length = at - edges[-1]
            if length >= (_PIECE // 3 if at in own_edges else _PIECE) and not transcript.words[at].absorbed:
                edges.append(at)
        yield from (segment_over(transcript.words, first, stop) for first, stop in pairwise([*edges, sentence.stop]))
