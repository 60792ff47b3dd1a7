"""Expected coverage of the summary that a person would make.

Each sentence has a chance of being in a person's summary, so each pair of adjacent words has a chance of being in it
at least once, at least twice, and so on. A sentence gains the chances that the summary so far has not used.
"""

import numpy as np

from earmark._base.arrays import Array, numbered, ranges, times_seen
from earmark.languages.tokens import is_unspaced
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix

PLAIN_PAIR = 0.7  # the worth of a pair of function words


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
    pairs = np.unique((said[:-1] * len(distinct) + said[1:])[inside], return_inverse=True)[1]
    return rows[1:][inside], pairs, np.where(content[1:] | content[:-1], 1, PLAIN_PAIR)[inside]


def binomial_tails(trials: Array, chances: Array) -> Array:
    """P(X >= 1), ..., P(X >= n) for each binomial, joined. scipy has this, but is slow to import."""
    starts = np.repeat(np.cumsum(trials) - trials, trials)
    n, p = np.repeat(trials, trials), np.repeat(chances, trials)
    k = np.arange(len(n)) - starts

    def sums_before(values: Array) -> Array:
        running = np.cumsum(values) - values
        within: Array = running - running[starts]
        return within

    exactly = np.exp(n * np.log1p(-p) + sums_before(np.log((n - k) / (k + 1) * p / (1 - p))))
    tails: Array = (1 - sums_before(exactly) - exactly).clip(0)
    return tails


class Coverage:
    def __init__(self, document: Document, chances: Array) -> None:
        rows, pairs, worths = word_pairs(document)
        trials = np.bincount(pairs)
        self._tails = binomial_tails(trials, np.bincount(pairs, chances[rows]) / trials)
        self._places = (np.cumsum(trials) - trials)[pairs] + times_seen(rows * len(trials) + pairs)
        self._pairs = Matrix(rows, pairs, worths, (document.size, len(trials)))
        self._used = np.zeros(len(trials), np.intp)

    def restart(self) -> None:
        """Forget the sentences that were taken."""
        self._used[:] = 0

    def first_gains(self) -> Array:
        return self._pairs.with_values(self._pairs.values * self._tails[self._places]).row_sums

    def gain(self, row: int) -> float:
        """Of a sentence not yet taken. It only falls as others are."""
        span = self._pairs.row(row)
        return float(self._pairs.values[span] @ self._tails[self._places[span] + self._used[self._pairs.columns[span]]])

    def take(self, row: int) -> None:
        np.add.at(self._used, self._pairs.columns[self._pairs.row(row)], 1)
