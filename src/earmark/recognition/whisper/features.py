"""Whisper's input: a log-mel spectrogram with one step each 10 ms."""

from functools import cache

import numpy as np

from earmark.audio.decoding import RATE, Samples

HOP = 160  # samples
FULL = 3000  # steps in the 30 s that Whisper reads
_WIDTH = 400
_TAPER = np.hanning(_WIDTH + 1)[:-1].astype(np.float32)


@cache
def _filters(bands: int) -> Samples:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz (15 mels) and logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(growth * (mels - 15)))
    hertz = np.fft.rfftfreq(_WIDTH, 1 / RATE)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.asarray(triangles * (2 / (edges[2:] - edges[:-2]))[:, None], np.float32)


def log_mel(samples: Samples, bands: int, steps: int = FULL) -> Samples:
    """(bands, steps), with silence after the samples."""
    count = min(steps, len(samples) // HOP + 3)
    padded = np.pad(np.pad(samples, (0, 3 * HOP + _WIDTH)), (_WIDTH // 2, 0), mode="reflect")
    spectrum = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, _WIDTH)[::HOP][:count] * _TAPER)
    power = np.zeros((bands, steps), np.float32)
    power[:, :count] = _filters(bands) @ (spectrum.real**2 + spectrum.imag**2).T
    levels = np.log10(np.maximum(power, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)
