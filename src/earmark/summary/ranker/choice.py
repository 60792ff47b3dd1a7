"""The default method: the most expected coverage for each word spent, from whole sentences of every chapter."""

import heapq

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.budget import default_words
from earmark.summary.chapters.cuts import chapter_edges
from earmark.summary.document import Document
from earmark.summary.methods.selection import Ranking
from earmark.summary.ranker.coverage import Coverage
from earmark.summary.ranker.delivery import PROMINENCE_WEIGHT, prominence, trust
from earmark.summary.ranker.model import Ranker
from earmark.transcript import Mark

EXTRACT_SIZE = 2.5  # a person's extract is taken to be so many times the default summary
OWN_WEIGHT = 0.2  # of a sentence's own chance beside its pairs', so that stock phrases alone win nothing
OVERHEAD = 0.5  # words that each sentence costs the reader beyond its own
NEW_CHAPTER = 0.3  # the extra gain of a chapter's first sentence
LIKENESS, NEAR_REPEAT = 0.2, 0.7  # the gain lost for a cosine of 1 with a chosen sentence; the cosine of a repeat
UNFINISHED, QUESTION = 0.5, 0.8  # what is left of such a sentence's gain


def _form(document: Document) -> Array:
    """Where sentences are marked, one that breaks off is worth less, and so is a question without its answer."""
    lasts = [document.transcript.words[sentence.stop - 1] for sentence in document.sentences]
    finished = np.array([word.ends_sentence for word in lasts])
    if finished.mean() < 0.8:
        return np.ones(document.size)
    return np.where([word.kind == Mark.QUESTION for word in lasts], QUESTION, np.where(finished, 1, UNFINISHED))


class Choice:
    def __init__(self, document: Document, ranker: Ranker, focus: Array | None) -> None:
        self.document, self.edges = document, chapter_edges(document)
        odds = ranker.log_odds(document, self.edges) + PROMINENCE_WEIGHT * prominence(document)
        words, chances = document.lengths, 1 / (1 + np.exp(-odds))
        chances = (chances * EXTRACT_SIZE * default_words(document) / (chances @ words)).clip(1e-6, 0.98)
        self._coverage = Coverage(document, chances)
        self._own = OWN_WEIGHT * chances * words
        self._scale = _form(document) * trust(document) * (1 if focus is None else focus) / (words + OVERHEAD)
        self._gains = (self._coverage.first_gains() + self._own) * self._scale
        self.merits = self._gains * np.where(document.whole, 1, 1e-6)

    def ranking(self, leftovers: bool) -> Ranking:
        """Greedy, and lazy, since gains only fall. Fragments and near repeats come last, if `leftovers`."""
        self._coverage.restart()
        document, eligible = self.document, self.document.whole
        chapters = np.repeat(np.arange(len(self.edges) - 1), np.diff(self.edges))
        bonus = np.full(len(self.edges), 1 + NEW_CHAPTER)
        likeness, left = np.zeros(document.size), document.lengths > 0
        heap = sorted(zip((-bonus[0] * self._gains[eligible]).tolist(), np.flatnonzero(eligible).tolist(), strict=True))
        while heap:
            row = heapq.heappop(heap)[1]
            if likeness[row] >= NEAR_REPEAT:
                continue
            gain = (self._coverage.gain(row) + self._own[row]) * self._scale[row]
            gain *= bonus[chapters[row]] * (1 - LIKENESS * likeness[row])
            if heap and (-gain, row) > heap[0]:
                heapq.heappush(heap, (-gain, row))
                continue
            yield row, gain
            self._coverage.take(row)
            bonus[chapters[row]], left[row] = 1, False
            np.maximum(likeness, document.vectors.products_with(row), out=likeness)
        if leftovers or not eligible.any():
            order = np.lexsort((-self._gains, likeness >= NEAR_REPEAT))
            yield from ((row, 0.0) for row in order[left[order]].tolist())
