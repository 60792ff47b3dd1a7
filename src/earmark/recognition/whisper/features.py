"""Whisper's input: a log-mel spectrogram with one step each 10 ms."""

import numpy as np

from earmark.audio.decoding import Samples
from earmark.recognition.mel import HOP, slaney_filters

FULL = 3000  # steps in the 30 s that Whisper reads
_WIDTH = 400
_TAPER = np.hanning(_WIDTH + 1)[:-1].astype(np.float32)


def log_mel(samples: Samples, bands: int, steps: int = FULL) -> Samples:
    """(bands, steps), with silence after the samples."""
    count = min(steps, len(samples) // HOP + 3)
    padded = np.pad(np.pad(samples, (0, 3 * HOP + _WIDTH)), (_WIDTH // 2, 0), mode="reflect")
    spectrum = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, _WIDTH)[::HOP][:count] * _TAPER)
    power = np.zeros((bands, steps), np.float32)
    power[:, :count] = slaney_filters(_WIDTH, bands) @ (spectrum.real**2 + spectrum.imag**2).T
    levels = np.log10(np.maximum(power, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)
