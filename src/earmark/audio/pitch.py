"""Pitch and energy every 10 ms.

Pitch follows Boersma's method (1993): candidates from the windowed autocorrelation, then the best path through them.
The spectrum is flattened first, so that a strong formant cannot pass for the pitch where the fundamental is missing,
as it is on the telephone.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark import progress
from earmark.audio.decoding import RATE, Recording, Samples
from earmark.audio.pitch_path import best_path

FRAME_RATE = 100
LOWEST, HIGHEST = 60.0, 600.0  # Hz
SILENCE = -100.0  # dB

_HOP = RATE // FRAME_RATE
_THINNING = 4  # pitch is sought below 2 kHz
_TAPS = 49
_WINDOW = 176  # thinned samples: 44 ms
_FFT = 320
_LAGS = np.arange(int(RATE / HIGHEST) - 1, RATE / LOWEST + 3, 2, dtype=np.float32)  # in samples at RATE
_CANDIDATES = 4
_ENVELOPE = 150.0  # Hz on each side over which the spectrum's envelope is taken
_DEPTH = 0.004  # flattening lifts nothing that is under this share of the envelope's peak, since that is noise
_VOICING = 0.39  # the periodicity that ties with "unvoiced"
_QUIET = 30.0  # dB under the loud frames from which a frame needs more periodicity than that
_OCTAVE_BONUS = 0.025  # for the higher candidate, since twice a period is a period too
_BATCH = 512  # frames whose spectra fit the processor's cache
_BLOCK, _MARGIN = 60, 1  # seconds of a recording taken at once, and heard on each side of them

Frames = NDArray[np.float32]


class Contours(NamedTuple):
    """Frame `i` is centred on `start + i / FRAME_RATE` seconds."""

    pitch: Frames  # Hz, 0 where unvoiced
    energy: Frames  # dB of full scale, SILENCE at least
    start: float = 0.0


def contours_of(samples: Samples, start: float = 0.0) -> Contours:
    """The contours of 16 kHz samples, the first of which is at `start` seconds."""
    count = -(-len(samples) // _HOP)
    if not count:
        return Contours(np.zeros(0, np.float32), np.zeros(0, np.float32), start)
    centred = np.asarray(samples - samples.mean(), np.float32)
    energy = _energy(centred, count)
    frames = sliding_window_view(_thinned(centred, count), _WINDOW)[:: _HOP // _THINNING][:count]
    batches = [_candidates(frames[first : first + _BATCH]) for first in range(0, count, _BATCH)]
    pitches, strengths = (np.concatenate(part, axis=1) for part in zip(*batches, strict=True))
    quiet = max(float(np.quantile(energy, 0.98)) - _QUIET, SILENCE + 20)
    unvoiced = _VOICING + (quiet - energy).clip(0) / 10
    return Contours(best_path(pitches, strengths, unvoiced), energy, start)


def recording_contours(recording: Recording) -> Contours:
    """The contours of a whole recording, which keeps them."""
    return recording.analysis(_track)


def _track(recording: Recording) -> Contours:
    pitch, energy = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
    for start in range(0, int(np.ceil(recording.duration)), _BLOCK):
        margin = min(start, _MARGIN)
        block = contours_of(recording.samples(start - margin, start + _BLOCK + _MARGIN))
        kept = slice(margin * FRAME_RATE, (margin + _BLOCK) * FRAME_RATE)
        pitch.append(block.pitch[kept])
        energy.append(block.energy[kept])
        progress.report("Tracking pitch", min(start + _BLOCK, recording.duration), recording.duration)
    contours = Contours(np.concatenate(pitch), np.concatenate(energy))
    contours.pitch.flags.writeable = contours.energy.flags.writeable = False  # the stages share them
    return contours


def _energy(samples: Samples, count: int) -> Frames:
    """Over the 20 ms around each frame."""
    hops = np.pad(samples, (_HOP, count * _HOP - len(samples))).reshape(-1, _HOP)
    sums = np.einsum("ij,ij->i", hops, hops)
    return np.asarray(10 * np.log10((sums[:-1] + sums[1:]) / (2 * _HOP) + 10 ** (SILENCE / 10)), np.float32)


def _thinned(samples: Samples, count: int) -> Samples:
    """Low-passed and thinned, with half a window of silence before."""
    before = _WINDOW * _THINNING // 2 + _TAPS // 2
    padded = np.pad(samples, (before, count * _HOP - len(samples) + before + _HOP))
    low_pass = _low_pass()
    return np.ravel(np.ascontiguousarray(sliding_window_view(padded, len(low_pass))[::_HOP]) @ low_pass)


@cache
def _low_pass() -> NDArray[np.float32]:
    """The filter as a matrix that yields one hop of thinned samples: a product is much faster than `convolve`."""
    taps = np.sinc(np.arange(-(_TAPS // 2), _TAPS // 2 + 1) * 0.8 / _THINNING) * np.hamming(_TAPS)
    rows = [np.pad(taps / taps.sum(), (shift, _HOP - shift)) for shift in range(0, _HOP, _THINNING)]
    return np.array(rows, np.float32).T


@cache
def _transforms() -> tuple[NDArray[np.float32], ...]:
    """The window, each frequency's weight, and the matrices from a spectrum to its envelope and its autocorrelation."""
    window = np.hanning(_WINDOW + 2)[1:-1]
    hertz = np.fft.rfftfreq(_FFT, _THINNING / RATE)
    weights = np.interp(hertz, [30, 70, 900, 1900], [0, 1, 1, 0])
    smoothing = (1 - np.abs(hertz[:, None] - hertz) / _ENVELOPE).clip(0)
    cosines = np.cos(2 * np.pi * np.outer(hertz, _LAGS) / RATE)
    # What the window alone does to a steady tone's autocorrelation is divided out.
    own = np.abs(np.fft.rfft(window, _FFT)) ** 2
    own[0] /= 2
    to_lags = cosines * weights[:, None] / (own @ cosines / own.sum())
    return tuple(part.astype(np.float32) for part in (window, weights, smoothing / smoothing.sum(axis=0), to_lags))


def _periodicity(frames: Samples) -> Frames:
    """(frames, lags), near 1 at a steady voice's period."""
    window, weights, to_envelope, to_lags = _transforms()
    spectra = np.abs(np.fft.rfft(frames * window, _FFT)) ** 2
    envelopes = spectra @ to_envelope
    spectra /= envelopes + _DEPTH * envelopes.max(axis=1, keepdims=True) + 1e-12
    spectra /= (spectra @ weights + 1e-12)[:, None]
    return np.asarray(spectra @ to_lags)


def _candidates(frames: Samples) -> tuple[Frames, Frames]:
    """(candidates, frames): the pitches and strengths of each frame's best peaks."""
    periodicity = _periodicity(frames)
    before, middle, after = periodicity[:, :-2], periodicity[:, 1:-1], periodicity[:, 2:]
    bonus = _OCTAVE_BONUS * np.log2(RATE / LOWEST / _LAGS[1:-1])
    peaks = (middle + bonus) * ((middle > before) & (middle >= after))
    rows = np.arange(len(frames))
    pitches, strengths = np.zeros((2, _CANDIDATES, len(frames)), np.float32)
    for rank in range(_CANDIDATES):
        at = peaks.argmax(axis=1)
        rise, fall = middle[rows, at] - before[rows, at], middle[rows, at] - after[rows, at]
        shift = ((rise - fall) / (2 * np.maximum(rise + fall, 1e-6))).clip(-0.5, 0.5)  # to the parabola's top
        pitches[rank] = RATE / (_LAGS[at + 1] + 2 * shift)
        strengths[rank] = np.where(peaks[rows, at] > 0, peaks[rows, at] + shift * (rise - fall) / 4, -1)
        peaks[rows, at] = 0
    return pitches, strengths
