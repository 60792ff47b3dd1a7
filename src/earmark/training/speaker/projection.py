"""Linear discriminant analysis: the directions in which voices differ more than one voice's turns and languages do."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from earmark._base.arrays import Array
from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats
from earmark.training.speaker.scenes import Turn

_WINDOW = 20 * RATE  # samples that are encoded together, as the recogniser does
_SEGMENT, _SHORTEST = 14, 8  # frames
# What else counts as variation within a voice, beside that from turn to turn, which no length of speech averages out.
_SECONDS, _LANGUAGES = 0.1, 0.3


class Segments(NamedTuple):
    """Each second or so of some turns."""

    rows: Floats  # the mean of its encoded frames
    speakers: Array
    turns: Array  # a number for each turn's part of a window


def segment_means(scenes: Iterable[tuple[Samples, Sequence[Turn]]], encode: Callable[[Samples], Floats]) -> Segments:
    found, numbers = [], count()
    for sound, turns in scenes:
        offset = 0
        for window in np.array_split(sound, -(-len(sound) // _WINDOW)):
            frames = encode(window)
            for turn in turns:
                edges = (np.array([turn.first, turn.stop]) - offset) * len(frames) // len(window)
                spoken, number = frames[slice(*edges.clip(0))], next(numbers)
                if len(spoken) >= _SHORTEST:
                    parts = np.array_split(spoken, max(1, len(spoken) // _SEGMENT))
                    found += [(part.mean(axis=0), turn.speaker, number) for part in parts]
            offset += len(window)
    return Segments(*map(np.array, zip(*found, strict=True)))


def group_means(rows: Floats, groups: Array) -> Floats:
    """For each row, the mean of its group."""
    labels = np.unique(groups, return_inverse=True)[1]
    sums = np.zeros((labels.max() + 1, rows.shape[1]), np.float32)
    np.add.at(sums, labels, rows)
    return np.asarray(sums / np.bincount(labels)[:, None], np.float32)[labels]


def deviations(rows: Floats, groups: Array) -> Floats:
    return rows - group_means(rows, groups)


def fit_projection(segments: Segments, languages: Sequence[str], size: int, shrink: float) -> dict[str, Array]:
    """A mean and a matrix. `languages` has that of each voice, whose faster and slower copies are numbered on from it.

    The voices speak many languages, and would be told apart by them: then all who share one would sound alike.
    `shrink` evens out the variance within a speaker, which made-up talk shows only in part.
    """
    rows, speakers, turns = segments
    by_second = deviations(rows, speakers)
    scale = by_second.std(axis=0)
    by_second /= scale
    numbers, firsts = np.unique(speakers, return_index=True)
    voices = group_means(rows, speakers)[firsts] / scale
    by_language = group_means(voices, np.array(languages)[numbers % len(languages)])
    within = (
        _covariance(group_means(by_second, turns))
        + _SECONDS * _covariance(by_second)
        + _LANGUAGES * _covariance(by_language)
        + shrink * np.eye(len(scale))
    )
    _, directions = eigh(_covariance(voices - by_language), within)  # the weakest first
    matrix = directions[:, ::-1][:, :size] / scale[:, None]
    return {"mean": rows.mean(axis=0).astype(np.float32), "matrix": np.ascontiguousarray(matrix, np.float32)}


def _covariance(rows: Floats) -> Array:
    return np.cov(rows, rowvar=False)
