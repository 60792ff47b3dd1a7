"""Expected coverage of the extract that a person would make.

Each sentence has a probability of being in that extract, so each pair of adjacent words has one of being in it at
least once, at least twice, and so on. A sentence gains the probabilities that the summary so far has not used.
"""

import numpy as np

from earmark._base.arrays import Array, numbered, ranges, times_seen
from earmark.languages.tokens import is_unspaced
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix

PLAIN_PAIR = 0.7  # the worth of a pair of function words
OWN_WEIGHT = 0.2  # of a sentence's own probability beside its pairs', so that stock phrases alone win nothing


def word_pairs(document: Document) -> tuple[Array, Array, Array]:
    """The row, number and worth of every pair of adjacent stems, or of characters in Chinese."""
    parts = [list(stem) if is_unspaced(stem[0]) else [stem] for stem in document.stems]
    units, distinct = numbered(unit for part in parts for unit in part)
    sizes = np.array([len(part) for part in parts])
    lengths = sizes[document.token_keys]
    said = units[ranges((np.cumsum(sizes) - sizes)[document.token_keys], lengths)]
    rows = np.repeat(document.token_rows, lengths)
    inside = rows[1:] == rows[:-1]
    content = np.repeat(document.token_terms >= 0, lengths)
    with_next = said[:-1] * len(distinct) + said[1:]
    pairs = np.unique(with_next[inside], return_inverse=True)[1]
    return rows[1:][inside], pairs, np.where(content[1:] | content[:-1], 1, PLAIN_PAIR)[inside]


def binomial_tails(trials: Array, probabilities: Array) -> Array:
    """P(X >= 1), ..., P(X >= n) for each binomial, joined. scipy has this, but is slow to import."""
    starts = np.repeat(np.cumsum(trials) - trials, trials)
    n, p = np.repeat(trials, trials), np.repeat(probabilities, trials)
    k = np.arange(len(n)) - starts

    def sums_before(values: Array) -> Array:
        running = np.cumsum(values) - values
        within: Array = running - running[starts]
        return within

    log_ratios = np.log((n - k) / (k + 1) * p / (1 - p))  # of P(X = k + 1) to P(X = k)
    exactly = np.exp(n * np.log1p(-p) + sums_before(log_ratios))
    tails: Array = (1 - sums_before(exactly) - exactly).clip(0)
    return tails


class Coverage:
    def __init__(self, document: Document, probabilities: Array) -> None:
        rows, pairs, worths = word_pairs(document)
        trials = np.bincount(pairs)
        self._tails = binomial_tails(trials, np.bincount(pairs, probabilities[rows]) / trials)
        self._places = (np.cumsum(trials) - trials)[pairs] + times_seen(rows * len(trials) + pairs)
        self._pairs = Matrix(rows, pairs, worths, (document.size, len(trials)))
        self._own = OWN_WEIGHT * probabilities * document.lengths

    def no_uses(self) -> Array:
        """How often an empty summary holds each pair."""
        return np.zeros(self._pairs.shape[1], np.intp)

    def first_gains(self) -> Array:
        worths = self._pairs.values * self._tails[self._places]
        return np.asarray(self._pairs.with_values(worths).row_sums + self._own)

    def gain(self, row: int, uses: Array) -> float:
        """Of a sentence not yet taken. It only falls as others are."""
        span = self._pairs.row(row)
        unused = self._tails[self._places[span] + uses[self._pairs.columns[span]]]
        return float(self._pairs.values[span] @ unused + self._own[row])

    def use(self, row: int, uses: Array) -> None:
        np.add.at(uses, self._pairs.columns[self._pairs.row(row)], 1)
