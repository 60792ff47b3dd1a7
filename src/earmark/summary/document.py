"""A transcript as the summarisers see it: candidate sentences, their tokens, and one sentence-by-term matrix."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from earmark._base.arrays import Array, numbered, ranges, sum_by
from earmark.languages import code_of, language_for, language_of
from earmark.languages.en import ENGLISH
from earmark.languages.tokens import word_count, word_key
from earmark.summary.background import background_of
from earmark.summary.matrix import Matrix
from earmark.summary.terms import hashes_of, is_content, stem_of, tokens_of
from earmark.transcript import Mark, Segment, Transcript, Word, lie_within, segment_over
from earmark.words.shown import as_shown

FEWEST_TOKENS, FEWEST_TERMS = 5, 2


def _unsure(transcript: Transcript) -> Array:
    """Whether each word lies in a stretch that the recogniser may have misheard."""
    spans = [span for span in transcript.doubts if span.label == "unsure" and transcript.timed]
    return np.array(lie_within(transcript.words, spans), bool)


def _trusted(words: Sequence[Word], segment: Segment) -> list[int]:
    """The indexes of the segment's longest run of words that are no hallucination, less its tags."""
    spoken = [at for at in range(segment.first, segment.stop) if not words[at].tag]
    runs = [list(run) for suspect, run in groupby(spoken, lambda at: words[at].suspect) if not suspect]
    return max(runs, key=len, default=[])


def _printable(transcript: Transcript) -> tuple[Transcript, list[tuple[int, int]]]:
    """What a summary may hold, in the shown wording; and for each segment, where that is among the spoken words.

    A sentence with a doubtful word is emptied, since the rest of it may say something else.
    """
    words, unsure = transcript.words, _unsure(transcript)
    if not unsure.any() and not any(word.suspect or word.tag for word in words):
        return as_shown(transcript), [(segment.first, segment.stop) for segment in transcript.segments]
    kept: list[Word] = []
    segments, spans = [], []
    for segment in transcript.segments:
        run = [] if unsure[segment.first : segment.stop].any() else _trusted(words, segment)
        first = len(kept)
        kept += [words[at] for at in run]
        spans.append((run[0], run[-1] + 1) if run else (segment.first, segment.first))
        whole = spans[-1] == (segment.first, segment.stop)
        segments.append(
            segment._replace(first=first, stop=len(kept)) if whole else segment_over(kept, first, len(kept))
        )
    return as_shown(replace(transcript, words=tuple(kept), segments=tuple(segments))), spans


class Document:
    """Row i of every array and matrix is `sentences[i]`, which is the given transcript's segment `indexes[i]`."""

    def __init__(self, spoken: Transcript) -> None:
        self.transcript, spoken_spans = _printable(spoken)  # `sentences` and `token_words` index its words
        words, segments = self.transcript.words, self.transcript.segments
        self.indexes = [index for index, segment in enumerate(segments) if segment.stop > segment.first]
        self.sentences = [segments[index] for index in self.indexes]
        self.spans = [spoken_spans[index] for index in self.indexes]  # first and stop among the spoken words
        self.size = len(self.sentences)
        self.code = code_of(language_of(spoken))
        self.language = language_for(self.code)

        spans = np.array([sentence[:2] for sentence in self.sentences], np.intp).reshape(-1, 2)
        texts, firsts = tokens_of(words, self.code, spans.ravel().tolist())
        begins, ends = np.searchsorted(firsts, spans.T)
        kept = ranges(begins, ends - begins)
        forms, written = numbered(texts)
        form_keys, self.keys = numbered(map(word_key, written))
        self.token_rows = np.repeat(np.arange(self.size), ends - begins)
        self.token_words = np.stack([firsts, np.append(firsts, len(words))[1:]], 1)[kept]  # first and stop
        self.token_keys = form_keys[forms[kept]]
        self.lengths = self.sum_keys([word_count(key) for key in self.keys])  # in words

        self.stems = [stem_of(key, self.code) for key in self.keys]  # by key
        content = np.zeros(len(self.keys), bool)
        content[self.token_keys] = True
        content &= np.array([is_content(key, self.code) for key in self.keys], bool)
        key_terms = np.full(len(self.keys), -1)
        key_terms[content], self.terms = numbered(self.stems[key] for key in np.flatnonzero(content))
        self.token_terms = key_terms[self.token_keys]  # -1 for a function word
        counted = self.token_terms >= 0
        self.counts = Matrix.counting(self.token_rows[counted], self.token_terms[counted], (self.size, len(self.terms)))
        self.hashes = hashes_of(self.terms)
        self.background = background_of(self.hashes, self.code, self.counts.column_sums)

    def from_row(self, row: int) -> "Document":
        """As if the sentences before this one had not been said."""
        return Document(replace(self.transcript, segments=tuple(self.sentences[row:]), language=self.code, doubts=()))

    def sum_keys(self, values: Sequence[float]) -> Array:
        """For each sentence, the sum over its tokens of a value given for each of `keys`."""
        return sum_by(self.token_rows, np.array(values, float)[self.token_keys], self.size)

    @cached_property
    def english_lengths(self) -> Array:
        """Each sentence's length as so many English words, by the time that it takes to read."""
        return np.asarray(self.lengths * ENGLISH.read_a_minute / self.language.read_a_minute)

    @cached_property
    def tokens(self) -> list[str]:
        """Each token's key."""
        return [self.keys[key] for key in self.token_keys.tolist()]

    @cached_property
    def token_counts(self) -> Array:
        """How many tokens each sentence has."""
        return np.bincount(self.token_rows)

    @cached_property
    def first_tokens(self) -> Array:
        return np.searchsorted(self.token_rows, np.arange(self.size))

    @cached_property
    def questions(self) -> Array:
        """Whether each sentence ends in a question mark."""
        return np.array([self.transcript.words[s.stop - 1].kind == Mark.QUESTION for s in self.sentences], bool)

    @cached_property
    def finished(self) -> Array:
        """Whether each sentence ends in a closing mark."""
        return np.array([self.transcript.words[s.stop - 1].ends_sentence for s in self.sentences], bool)

    @cached_property
    def whole(self) -> Array:
        """Whether each sentence says enough to be no fragment."""
        enough: Array = (self.token_counts >= FEWEST_TOKENS) & (self.counts.row_sums >= FEWEST_TERMS)
        return enough

    @cached_property
    def spread(self) -> Array:
        """How many sentences hold each term."""
        return np.bincount(self.counts.columns, minlength=len(self.terms))

    @property
    def rarity(self) -> Array:
        """How rare each term is in the background."""
        return np.asarray(np.log1p(1e-3 / self.background))

    @cached_property
    def weights(self) -> Matrix:
        """tf-idf, with sentences as the documents."""
        return self.counts.with_values(self.counts.values * np.log((self.size + 1) / self.spread)[self.counts.columns])

    @cached_property
    def vectors(self) -> Matrix:
        """Unit tf-idf rows, whose dot products are cosines."""
        return self.weights.unit_rows()

    @cached_property
    def times(self) -> Array | None:
        """(size, 2) starts and ends, if all are known."""
        words = self.transcript.words
        spans = [segment_over(words, *s[:2]) if s.start is None or s.end is None else s for s in self.sentences]
        times = np.array([span[2:4] for span in spans], float).reshape(-1, 2)
        return None if np.isnan(times).any() else times

    @cached_property
    def speakers(self) -> Array:
        """Each sentence's speaker as a number."""
        return numbered(self.transcript.words[sentence.first].speaker for sentence in self.sentences)[0]

    @cached_property
    def turn_starts(self) -> Array:
        """Whether each sentence is the first, or follows another speaker's."""
        return np.append(True, np.diff(self.speakers) != 0)

    @cached_property
    def pauses(self) -> Array:
        """Seconds of silence before each sentence; zeros without times."""
        pauses = np.zeros(self.size)
        if self.times is not None:
            pauses[1:] = self.times[1:, 0] - np.maximum.accumulate(self.times[:-1, 1])
        return np.maximum(pauses, 0)
