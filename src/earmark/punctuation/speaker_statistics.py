"""Statistics by speaker and over neighbouring words, for the punctuators' features. NaN stands for unknown."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark._base.arrays import numbered
from earmark.transcript import Word

Values = NDArray[np.float64]
Indexes = NDArray[np.intp]

_NEARBY = 60  # words on each side


def speaker_numbers(words: Sequence[Word]) -> Indexes:
    return numbered(word.speaker for word in words)[0]


def word_times(words: Sequence[Word]) -> tuple[Values, Values]:
    """Starts and ends; NaN without times."""
    return np.array([word.start for word in words], np.float64), np.array([word.end for word in words], np.float64)


def shifted(values: Values, step: int) -> Values:
    """Each word's neighbour `step` places on, or back if negative."""
    padding = np.full(abs(step), np.nan)
    return np.concatenate((values, padding))[step:] if step > 0 else np.concatenate((padding, values))[: len(values)]


def nearby_sums(values: NDArray[Any]) -> NDArray[Any]:
    """Around each word, as far as it takes to show the manner of speaking."""
    return np.convolve(values, np.ones(2 * _NEARBY + 1))[_NEARBY : _NEARBY + len(values)]


def run_starts(ends: NDArray[np.bool_]) -> Indexes:
    """For each word, the first word of its run, such as its sentence."""
    return np.maximum.accumulate(np.where(np.roll(ends, 1), np.arange(len(ends)), 0))


def group_quantiles(values: Values, groups: Indexes, count: int, shares: Sequence[float]) -> Values:
    """(shares, count): quantiles of the values in each group, NaN for an empty one. No value may be NaN."""
    sizes = np.bincount(groups, minlength=count)
    if not len(values):
        return np.full((len(shares), count), np.nan)
    # One sort of shifted values orders by group and then by value, several times faster than `lexsort`.
    offsets = groups * (np.ptp(values) + 1)
    ordered = np.sort(values + offsets) - np.sort(offsets)
    at = (np.cumsum(sizes) - sizes + np.outer(shares, sizes - 1)).clip(0, len(values) - 1)
    return np.where(sizes > 0, (ordered[np.floor(at).astype(int)] + ordered[np.ceil(at).astype(int)]) / 2, np.nan)


def speaker_medians(values: Values, speakers: Indexes, trust: float = 5) -> Values:
    """Beside each value its speaker's median, drawn towards everyone's as if by `trust` more values."""
    known = ~np.isnan(values)
    if not known.any():
        return np.zeros_like(values)
    count = int(speakers.max()) + 1
    overall = np.median(values[known])
    own = np.nan_to_num(group_quantiles(values[known], speakers[known], count, [0.5])[0] - overall)
    sizes = np.bincount(speakers[known], minlength=count)
    medians: Values = (overall + own * sizes / np.maximum(1, sizes + trust))[speakers]
    return medians


def as_features(columns: Sequence[Values]) -> NDArray[np.float32]:
    """(words, columns), within four units of zero, and zero where unknown."""
    return np.ascontiguousarray(np.nan_to_num(np.array(columns, np.float32).clip(-4, 4), copy=False).T)
