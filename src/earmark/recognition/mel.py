"""The mel filters of the recognisers' spectrograms."""

from functools import cache

import numpy as np

from earmark.audio.decoding import RATE, Samples

HOP = 160  # samples from one spectrum to the next


@cache
def slaney_filters(size: int, bands: int) -> Samples:
    """(bands, size // 2 + 1): triangles of equal area on a scale that is linear up to 1 kHz (15 mels), then log."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(growth * (mels - 15)))
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.asarray(triangles * (2 / (edges[2:] - edges[:-2]))[:, None], np.float32)
