"""Where the subject changes, by lexical cohesion, pauses, turns and jingles. No model is needed."""

import heapq
import re
from itertools import pairwise

import numpy as np

from earmark._base.arrays import Array, times_seen
from earmark.summary.document import Document

MOST_CHAPTERS = 30  # beside those that jingles make
LEAST_TERMS, LEAST_SHARE = 15, 0.04  # the shortest chapter
LEAST_BETWEEN_JINGLES = 4  # terms; fewer are a greeting or a station's name
CONCENTRATION = 2.5  # of the prior on a chapter's model
OWN_SHARE = 0.0035  # of the whole text's model in that prior, beside the background
PENALTY = 0.16  # the evidence that a cut needs. All three grow with the text, so that chapters grow too
PAUSE_WEIGHT, TURN_WEIGHT, FOLLOW_ON_WEIGHT, MOST_CUE = 0.4, 0.8, 0.3, 0.75  # each as a share of that evidence
_ANNOUNCES = re.compile(  # how a chair or a newsreader opens the next item
    r"(?:(?:and|so|now|okay|right|e) )*(?:finally|next (?:item|topic|up)|moving on|(?:let's|we) move on|elsewhere"
    r"|turning (?:now )?to|in other news|now (?:to|for)|por fim|passamos|outras notícias|a seguir)\b"
    r"|.{0,6}(?:接下来|下一个|下面我们)"
)


def announced(document: Document) -> Array:
    """Whether each sentence opens with a phrase such as "moving on"."""
    joint, tokens = document.language.joint, document.tokens
    openings = (joint.join(tokens[first : first + 5]) for first in document.first_tokens.tolist())
    return np.array([bool(_ANNOUNCES.match(opening)) for opening in openings])


def _cues(document: Document) -> Array:
    """Evidence beside the words that a chapter starts at each sentence."""
    language = document.language
    usual_pause = np.quantile(document.pauses, 0.85) + 0.5
    pauses = np.log((document.pauses + 0.5) / usual_pause).clip(0, 1.5)
    turns = np.append(False, document.turn_starts[1:])
    rare_turns = turns * (1 - turns.mean()) ** 4
    answers = np.append(False, document.questions[:-1])
    leaning = language.pronouns | language.conjunctions
    follows = np.array([key in leaning for key in document.keys])[document.token_keys[document.first_tokens]]
    cues = PAUSE_WEIGHT * pauses + TURN_WEIGHT * rare_turns - FOLLOW_ON_WEIGHT * (answers | follows)
    return np.where(announced(document), MOST_CUE, np.minimum(cues, MOST_CUE))


def _terms_before(document: Document) -> Array:
    """Each sentence, and the end."""
    return np.append(0, np.cumsum(document.counts.row_sums)).astype(np.intp)


class _Cutter:
    """A chapter's terms come from a model of its own, with a Dirichlet prior (Eisenstein and Barzilay, 2008)."""

    def __init__(self, document: Document) -> None:
        self.terms = document.token_terms[document.token_terms >= 0]
        self.starts = _terms_before(document)
        total = len(self.terms)
        self.weight = CONCENTRATION * total**0.75
        own = min(OWN_SHARE * total**0.5, 0.5)
        self.prior = self.weight * (own * document.counts.column_sums / total + (1 - own) * document.background)
        self.least = max(LEAST_TERMS, LEAST_SHARE * total)
        self.bonus = PENALTY * total**0.6 * (_cues(document) - 1)

    def _likelihoods(self, terms: Array, seen: Array) -> Array:
        """Of each prefix of the terms."""
        return np.append(0, np.cumsum(np.log((seen + self.prior[terms]) / (np.arange(len(terms)) + self.weight))))

    def best_cut(self, first: int, stop: int) -> tuple[float, int]:
        """The gain of the best cut between these rows, and the row after it."""
        terms = self.terms[self.starts[first] : self.starts[stop]]
        before = self.starts[first + 1 : stop] - self.starts[first]
        allowed = (before >= self.least) & (len(terms) - before >= self.least)
        if not allowed.any():
            return -np.inf, first
        seen = times_seen(terms)
        left = self._likelihoods(terms, seen)
        still_to_come = np.bincount(terms)[terms] - 1 - seen
        right = self._likelihoods(terms[::-1], still_to_come[::-1])[::-1]
        gains = np.where(allowed, left[before] + right[before] - left[-1] + self.bonus[first + 1 : stop], -np.inf)
        return float(gains.max()), first + 1 + int(gains.argmax())

    def cuts(self, fixed: list[int]) -> list[int]:
        """Split at the best cut while that gains; then let each cut move, or go, given its neighbours."""
        edges, waiting = list(fixed), list(pairwise(fixed))
        heap: list[tuple[float, int, int, int]] = []
        while len(edges) - len(fixed) < MOST_CHAPTERS - 1:
            for first, stop in waiting:
                gain, row = self.best_cut(first, stop)
                heapq.heappush(heap, (-gain, first, row, stop))
            loss, first, row, stop = heapq.heappop(heap)
            if loss >= 0:
                break
            edges.append(row)
            waiting = [(first, row), (row, stop)]
        settled = [0]
        for row, following in pairwise(sorted(edges)[1:]):
            gain, moved = (1, row) if row in fixed else self.best_cut(settled[-1], following)
            if gain > 0:
                settled.append(moved)
        return [*settled, fixed[-1]]


def at_jingles(document: Document) -> list[int]:
    """The edges of the chapters that jingles alone make."""
    starts = _terms_before(document)
    edges = [0]
    if document.times is not None:
        middles = np.maximum.accumulate(document.times.mean(1))
        for row in np.searchsorted(middles, sorted((s.start + s.end) / 2 for s in document.transcript.jingles)):
            if min(starts[row] - starts[edges[-1]], starts[-1] - starts[row]) >= LEAST_BETWEEN_JINGLES:
                edges.append(int(row))
    return [*edges, document.size]


def chapter_numbers(edges: list[int]) -> Array:
    """Each row's chapter."""
    return np.repeat(np.arange(len(edges) - 1), np.diff(edges))


def cohesive_edges(document: Document) -> list[int]:
    """Each chapter's first row, and the row after the last."""
    if not document.terms:
        return [0, document.size] if document.size else []
    return _Cutter(document).cuts(at_jingles(document))
