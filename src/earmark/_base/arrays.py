"""Counting and indexing with numpy, as several stages need it."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T", bound=Hashable)


def numbered(items: Iterable[T]) -> tuple[Array, list[T]]:
    """Each item's number, and the distinct items in order of first appearance."""
    listed = list(items)
    numbers = {item: number for number, item in enumerate(dict.fromkeys(listed))}
    return np.fromiter(map(numbers.__getitem__, listed), np.intp, len(listed)), list(numbers)


def sum_by(groups: Array, values: Array, size: int) -> Array:
    """The sum of the values in each of `size` groups."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def ranges(starts: Array, lengths: Array) -> Array:
    """The runs start, start + 1, ... of these lengths, joined."""
    indexes: Array = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return indexes


def times_seen(ids: Array) -> Array:
    """For each entry, how many equal ones come before it."""
    order = np.argsort(ids, kind="stable")
    seen = np.empty(len(ids), np.intp)
    seen[order] = np.arange(len(ids)) - np.searchsorted(ids[order], ids[order])
    return seen


def sigmoid(log_odds: Array) -> Array:
    """Probabilities of the same type, without overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))
