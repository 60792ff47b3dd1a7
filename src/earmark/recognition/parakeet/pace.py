"""Hearing slow speech faster. The encoder's cost is by the frame, and it reads brisk speech as well as slow."""

from collections.abc import Sequence

import numpy as np

from earmark.audio.decoding import Samples
from earmark.transcript import Word

FASTEST = 1.25
_BRISK = 20.0  # letters and spaces a second, up to which speech is hurried
_TOO_BRISK = 23.0  # over which words get lost
_SHORTEST = 9.0  # seconds. Shorter clips cost little, and are often second tries


def may_hurry(seconds: float) -> bool:
    return seconds >= _SHORTEST


def letter_rate(words: Sequence[Word], seconds: float) -> float:
    return sum(len(word.text) + 1 for word in words) / max(seconds, 1.0)


def pace_for(rate: float) -> float:
    """For speech of so many letters a second."""
    return min(max(_BRISK / max(rate, 1.0), 1.0), FASTEST)


def was_too_fast(rate: float, pace: float) -> bool:
    return pace > 1 and rate * pace > _TOO_BRISK


def hurried(features: Samples, pace: float) -> Samples:
    """Fewer steps of a spectrogram, each between its two nearest neighbours. The pitch stays."""
    if pace == 1:
        return features
    places = np.arange(0, len(features) - 1, pace)
    before = places.astype(np.intp)
    share = (places - before).astype(np.float32)[:, None]
    return np.asarray(features[before] * (1 - share) + features[before + 1] * share)
