"""A voiceprint is a row of sums over some speech: of seconds, of voiced seconds, of their pitch, and of embeddings.

Rows add up, so a word, a turn and a speaker are each one row.
"""

import numpy as np

from earmark._base.arrays import Array
from earmark.audio.pitch import FRAME_RATE, LOWEST, Contours
from earmark.audio.spectra import Floats
from earmark.speakers.paths import Labels

SECONDS, VOICED, SEMITONES, VOICE = 0, 1, 2, slice(3, None)  # the columns
FRAME = 0.08  # seconds that an embedding stands for
_LEAST_SECONDS = 0.4  # a shorter voiceprint is not corrected further for its noise


def as_prints(vectors: Array, hertz: Array | None = None) -> Floats:
    """A voiceprint for each frame, from its embedding and its pitch, which is 0 if it has none."""
    hertz = np.zeros(len(vectors)) if hertz is None else hertz
    semitones = 12 * np.log2(np.maximum(hertz, LOWEST) / LOWEST)
    return np.asarray(FRAME * np.column_stack([np.ones(len(vectors)), hertz > 0, semitones, vectors]), np.float32)


def frame_times(count: int) -> Array:
    """Of their middles."""
    return FRAME * (np.arange(count) + 0.5)


def pitch_at(contours: Contours, times: Array) -> Floats:
    frames = np.round((times - contours.start) * FRAME_RATE).astype(np.intp)
    return contours.pitch.take(frames, mode="clip")


def totals(prints: Floats, labels: Labels, count: int = 0) -> Floats:
    """The sum of the rows of each label, of which there are at least `count`."""
    sums = np.zeros((max(count, int(labels.max(initial=-1)) + 1), prints.shape[1]), np.float32)
    firsts = np.flatnonzero(np.diff(labels, prepend=-1))
    np.add.at(sums, labels[firsts], np.add.reduceat(prints, firsts))
    return sums


def means(prints: Floats) -> Floats:
    """Of the embeddings."""
    return prints[:, VOICE] / (prints[:, SECONDS, None] + np.float32(1e-6))


def unit(vectors: Floats) -> Floats:
    """Rows of length 1. Those that were zero all get one direction."""
    vectors = vectors + np.float32(1e-9)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def comparable(prints: Floats, noise: float) -> Floats:
    """Rows whose means have, as their dot product, the cosine that the voices would have without noise."""
    seconds, scaled = prints[:, SECONDS, None], prints.copy()
    lengths = np.sqrt(1 + noise / np.maximum(seconds, _LEAST_SECONDS))
    scaled[:, VOICE] = seconds * lengths * unit(prints[:, VOICE])
    return scaled


def compact(labels: Labels) -> Labels:
    """The same grouping, numbered from 0 with no gaps."""
    return np.unique(labels, return_inverse=True)[1]
