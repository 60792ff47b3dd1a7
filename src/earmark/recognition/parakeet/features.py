"""Parakeet's input: a log-mel spectrogram with one step each 10 ms, normalised within its window."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earmark.audio.decoding import Samples
from earmark.recognition.mel import HOP, slaney_filters

BANDS = 128
_SIZE, _WIDTH = 512, 400  # samples in the transform, and in its taper
_TAPER = (np.pad(np.hanning(_WIDTH), (_SIZE - _WIDTH) // 2) * np.sqrt(_SIZE)).astype(np.float32)
_PREEMPHASIS = np.float32(0.97)
_FLOOR = np.float32(2**-24)


def log_mel(samples: Samples, bands: int = BANDS) -> Samples:
    """(len(samples) // HOP, bands)."""
    emphasised = np.concatenate([samples[:1], samples[1:] - _PREEMPHASIS * samples[:-1]], dtype=np.float32)
    frames = sliding_window_view(np.pad(emphasised, _SIZE // 2), _SIZE)[::HOP][: len(samples) // HOP]
    # With a scale factor, which the taper undoes, numpy keeps to single precision.
    power = np.square(np.abs(np.fft.rfft(frames * _TAPER, norm="ortho")))
    return np.asarray(np.log(power @ slaney_filters(_SIZE, bands).T + _FLOOR), np.float32)


def normalised(features: Samples) -> Samples:
    """Each band with a mean of 0 and a deviation of 1."""
    return np.asarray((features - features.mean(axis=0)) / (features.std(axis=0, ddof=1) + 1e-5), np.float32)
