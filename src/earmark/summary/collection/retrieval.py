"""Each query's best matches by a sparse dot product, in bounded time and memory."""

from collections.abc import Iterator

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.matrix import Matrix, Sparse

_MOST_PRODUCTS = 2e8  # multiplications in one search; beyond it the commonest terms keep only their best postings
_BLOCK = 2_000_000  # matches held at once


def longest_postings(asked: Array, held: Array) -> int:
    """The longest that postings may be, given how many queries ask for each term and how many items hold it."""
    longest = int(held.max(initial=1))
    while longest > 50 and asked @ np.minimum(held, longest).astype(float) > _MOST_PRODUCTS:
        longest = longest * 4 // 5
    return longest


def best_in_rows(matches: Sparse, count: int) -> Sparse:
    """Keep each row's `count` largest entries, which must be positive. Of equals, the earlier column wins."""
    lengths = np.diff(matches.indptr)
    if lengths.max(initial=0) <= count:
        return matches
    keys = matches.data * (1 - 1e-14 * matches.indices)
    kept = np.ones(len(keys), bool)
    for row in np.flatnonzero(lengths > count).tolist():
        span = slice(matches.indptr[row], matches.indptr[row + 1])
        kept[span] = keys[span] >= np.partition(keys[span], -count)[-count]
    at = np.flatnonzero(kept)
    starts = np.searchsorted(at, matches.indptr).astype(matches.indptr.dtype)
    return type(matches)((matches.data[at], matches.indices[at], starts), matches.shape)


def _blocks(costs: Array) -> Iterator[slice]:
    edges = np.flatnonzero(np.diff(np.cumsum(costs) // _BLOCK)) + 1
    return map(slice, [0, *edges], [*edges, len(costs)])


def top_matches(queries: Matrix, postings: Sparse, count: int, *, others: bool = False) -> Sparse:
    """(queries, items): the `count` best scores in each row. `postings` is term by item.

    Items that share no term with a query never match it; with `others`, neither does the item of its own number.
    """
    from scipy.sparse import vstack

    asked = np.bincount(queries.columns, minlength=queries.shape[1])
    postings = best_in_rows(postings, longest_postings(asked, np.diff(postings.indptr)))
    costs = queries.with_values(np.ones(len(queries.values))).times(np.diff(postings.indptr))
    asking, found = queries.sparse(), []
    for block in _blocks(np.minimum(costs, postings.shape[1])):
        matches = asking[block] @ postings
        if others:
            own = np.repeat(np.arange(block.start, block.stop, dtype=np.int32), np.diff(matches.indptr))
            matches.data[matches.indices == own] = 0
            matches.eliminate_zeros()
        found.append(best_in_rows(matches, count))
    return vstack(found, format="csr")
