"""Linear discriminant analysis: the directions in which voices differ more than one voice's seconds do."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.linalg import eigh

from earmark._base.arrays import Array
from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats
from earmark.training.speaker.scenes import Turn

_WINDOW = 20 * RATE  # samples that are encoded together, as the recogniser does
_SEGMENT, _SHORTEST = 14, 8  # frames


def segment_means(
    scenes: Iterable[tuple[Samples, Sequence[Turn]]], encode: Callable[[Samples], Floats]
) -> tuple[Floats, Array]:
    """The mean of the encoded frames in each second or so of a turn, and its speaker."""
    segments, speakers = [], []
    for sound, turns in scenes:
        offset = 0
        for window in np.array_split(sound, -(-len(sound) // _WINDOW)):
            frames = encode(window)
            for turn in turns:
                edges = (np.array([turn.first, turn.stop]) - offset) * len(frames) // len(window)
                spoken = frames[slice(*edges.clip(0))]
                if len(spoken) >= _SHORTEST:
                    parts = np.array_split(spoken, max(1, len(spoken) // _SEGMENT))
                    segments += [part.mean(axis=0) for part in parts]
                    speakers += [turn.speaker] * len(parts)
            offset += len(window)
    return np.array(segments), np.array(speakers)


def by_speaker(segments: Floats, speakers: Array) -> tuple[Array, Array]:
    """Each speaker's mean, and how each segment differs from its speaker's."""
    labels = np.unique(speakers, return_inverse=True)[1]
    centres = np.zeros((labels.max() + 1, segments.shape[1]))
    np.add.at(centres, labels, segments)
    centres /= np.bincount(labels)[:, None]
    return centres, segments - centres[labels]


def fit_projection(segments: Floats, speakers: Array, size: int, shrink: float) -> dict[str, Array]:
    """A mean and a matrix. `shrink` evens out the variance within a speaker, which made-up talk shows only in part."""
    centres, deviations = by_speaker(segments, speakers)
    scale = deviations.std(axis=0)
    within = np.cov(deviations / scale, rowvar=False) + shrink * np.eye(len(scale))
    _, directions = eigh(np.cov(centres / scale, rowvar=False), within)
    matrix = directions[:, ::-1][:, :size] / scale[:, None]
    return {"mean": segments.mean(axis=0).astype(np.float32), "matrix": np.ascontiguousarray(matrix, np.float32)}
