"""The default method: the most that can be told for each word spent, in sentences that an editor could print.

A sentence is worth the key point that it may tell, and its share of the long extract that a person would make. The
first leads a short summary, and the second takes over as the points are told.
"""

import heapq
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from earmark._base.arrays import Array, sigmoid
from earmark.summary.budget import Passage, Pick, usual_words
from earmark.summary.chapters.cohesion import chapter_numbers
from earmark.summary.document import Document
from earmark.summary.ranker.context import answers, asking, leaning
from earmark.summary.ranker.coverage import Coverage
from earmark.summary.ranker.delivery import PROMINENCE_WEIGHT, prominence, trust
from earmark.summary.ranker.extracts import conversation_share, shipped_ranker
from earmark.summary.ranker.reading import Reading

EXTRACT_SIZE = 2.5  # a person's extract is taken to be so many times the default summary
# The extract's weight beside the key points, among the best sentences by each. It is greater in a meeting, where it was
# learnt from people, and in a text as short as a news story, which none of the labelled ones is.
EXTRACT_WEIGHT, MEETING_WEIGHT, STORY_WEIGHT = 0.05, 1.5, 10.0
STORY_WORDS = 1000  # a text of this length counts as half a story
OVERHEAD = 3  # English words that each sentence costs the reader beyond its own
USABLE_POWER, STORY_USABLE_POWER = 1.5, 0.5  # of the probability of being usable, in a sentence's worth
PRINTABLE = 0.3  # a sentence that is less likely to be usable is taken only to fill a size that was asked for
SPEAKS_FOR_CHAPTER = 0.6  # and one that is added only so that its chapter has one must be so likely
NEW_CHAPTER = 0.4  # the extra gain of a chapter's first sentence
NEAR_REPEAT = 0.7  # the cosine of a repeat, by its terms
SAME_POINT = 0.9  # the probability of telling the same point that makes a repeat in a story
UNFINISHED, QUESTION = 0.5, 0.8  # what is left of such a sentence's worth
_MARKED = 0.8  # the share of sentences with a closing mark from which its lack means something
_SAME_POINT_REACH = 500  # sentences on each side, which keeps the time linear; repeats are found at any distance


def _form(document: Document) -> Array:
    """Where sentences are marked, one that breaks off is worth less, and so is a question without its answer."""
    if document.finished.mean() < _MARKED:
        return np.ones(document.size)
    return np.where(document.questions, QUESTION, np.where(document.finished, 1, UNFINISHED))


def _of_previous(values: Array) -> Array:
    """For each sentence, the value of the one before it; zero for the first."""
    return np.pad(values[:-1], (1, 0))


def _among_the_best(values: Array) -> float:
    return float(np.quantile(values, 0.9)) + 1e-9


class Choice:
    """What each sentence is worth before any is chosen."""

    def __init__(self, reading: Reading, focus: Array | None) -> None:
        self.reading = reading
        self.document = document = reading.evidence.document
        self.costs = document.english_lengths + OVERHEAD

        odds = shipped_ranker().log_odds(document, reading.evidence.features, reading.evidence.cohesive_edges)
        extracted = sigmoid(odds)
        extracted *= EXTRACT_SIZE * usual_words(document) / (extracted @ document.lengths)
        self.coverage = Coverage(document, extracted.clip(1e-6, 0.98))
        covered = self.coverage.first_gains()
        balance = _among_the_best(reading.key / self.costs) / _among_the_best(covered / self.costs)
        self.story = story = 1 / (1 + (document.english_lengths.sum() / STORY_WORDS) ** 6)
        weight = EXTRACT_WEIGHT + MEETING_WEIGHT * conversation_share(document) + STORY_WEIGHT * story
        self.extract_weight = weight * balance

        delivery = np.exp(PROMINENCE_WEIGHT * prominence(document)) * trust(document)
        usable = reading.usable ** (USABLE_POWER + story * (STORY_USABLE_POWER - USABLE_POWER))
        self.factors = usable * _form(document) * delivery * (1 if focus is None else focus)
        self.gains = (reading.key + self.extract_weight * covered) * self.factors / self.costs

        self.leans = leaning(document, reading.usable)
        alone = document.whole & ~self.leans & ~asking(document, reading.usable)
        self.merits: Array = self.gains * np.where(alone, 1, 1e-6)  # for each word, as a chapter's only sentence
        self.printable = reading.usable >= PRINTABLE
        # One that leans comes with the sentence before it, or not at all. A good question may have a bare answer.
        opened = _of_previous((alone & self.printable) | (document.questions & ~self.leans))
        well_asked = answers(document) & self.leans & _of_previous(self.printable)
        self.printable |= well_asked
        self.eligible = np.where(self.leans, opened & (document.whole | well_asked), alone) & (self.factors > 0)

    def ranking(self, leftovers: bool) -> Iterator[Passage]:
        """Greedy, and lazy, since gains only fall. With `leftovers`, what should not be printed follows the rest."""
        wanted = self.eligible if leftovers else self.eligible & self.printable
        progress = _Progress(self)
        best_case = self.gains + _of_previous(self.gains) * self.leans
        heap = sorted((-(1 + NEW_CHAPTER) * best_case[row], row) for row in np.flatnonzero(wanted).tolist())
        while heap:
            _, row = heapq.heappop(heap)
            if progress.taken[row] or progress.repeats[row]:
                continue
            rows = [row - 1, row] if self.leans[row] else [row]
            gain = progress.gain(rows)
            if heap and (-gain, row) > heap[0]:
                heapq.heappush(heap, (-gain, row))
                continue
            yield [(each, gain) for each in rows]
            progress.take(rows)
        if leftovers or not wanted.any():
            left = ~progress.taken & (self.document.lengths > 0) & (self.factors > 0)
            order = np.lexsort((-self.gains, progress.repeats))
            yield from ([(row, 0.0)] for row in order[left[order]].tolist())

    def for_other_chapters(self, taken: list[int]) -> list[Pick]:
        """The best sentence of each chapter that has none among those taken, if one is good and no repeat."""
        progress = _Progress(self)
        progress.take(taken)
        fit = self.eligible & ~self.leans & (self.reading.usable >= SPEAKS_FOR_CHAPTER)
        picks = []
        for first, stop in pairwise(self.reading.edges):
            merits = (self.merits * fit * ~progress.repeats)[first:stop]
            if merits.any() and not progress.taken[first:stop].any():
                picks.append((first + int(merits.argmax()), float(merits.max())))
                progress.take([picks[-1][0]])
        return sorted(picks, key=lambda pick: -pick[1])


class _Progress:
    """What the sentences that one ranking has taken leave to the others."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        edges, size = choice.reading.edges, choice.document.size
        self.taken = np.zeros(size, bool)
        self.repeats = np.zeros(size, bool)
        self._untold = choice.reading.key.copy()
        self._uses = choice.coverage.no_uses()
        self._chapters = chapter_numbers(edges)
        self._bonuses = np.full(len(edges), 1 + NEW_CHAPTER)

    def gain(self, rows: list[int]) -> float:
        """For each word of a passage."""
        choice = self._choice
        worth = cost = 0.0
        for row in rows:
            if not self.taken[row]:
                covered = choice.coverage.gain(row, self._uses)
                worth += (self._untold[row] + choice.extract_weight * covered) * choice.factors[row]
                cost += choice.costs[row]
        return float(worth / cost * self._bonuses[self._chapters[rows[-1]]])

    def take(self, rows: list[int]) -> None:
        choice = self._choice
        for row in rows:
            if self.taken[row]:
                continue
            self.taken[row] = True
            choice.coverage.use(row, self._uses)
            self._bonuses[self._chapters[row]] = 1
            self.repeats |= choice.document.vectors.products_with(row) >= NEAR_REPEAT
            near = slice(max(row - _SAME_POINT_REACH, 0), row + _SAME_POINT_REACH)
            same = choice.reading.same_point(row, near)
            self._untold[near] *= 1 - same
            if choice.story > 0.5:  # the extract leads, which may dwell on a point where a story's summary cannot
                self.repeats[near] |= same >= SAME_POINT
