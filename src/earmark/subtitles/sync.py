"""Putting a late, early or drifting subtitle file back in time with the speech.

Cues start where speech does, and cover it. The line that best lays them over the voice activity is found by
cross-correlation at each plausible speed, and then fitted to the onsets of speech.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.transcript import Cue

Floats = NDArray[np.float64]

LARGEST_DRIFT = 0.05  # a little over that between 23.976 and 25 frames a second
_FINEST, _MOST_BINS = 0.128, 12_000  # seconds a bin of the search, and bins
_ONSET = 0.4  # seconds of silence before it, and of speech after
_START_WEIGHT = 2.0  # of the cues' starts, against what they cover
_REACHES = (0.6, 0.35, 0.25)  # seconds within which a start is paired with an onset, in each round of fitting
_FEWEST_CUES = 4
_SURE = 1.25  # times the best score far from the match
_NOTICEABLE = 0.2  # seconds


class Alignment(NamedTuple):
    """The speech for a cue at `t` comes at `scale * t + offset`."""

    scale: float = 1.0
    offset: float = 0.0


def find_alignment(cues: Sequence[Cue], speech: NDArray[np.float32], step: float) -> Alignment | None:
    """From the probability of speech in each `step` seconds. None if no line fits clearly better than the rest."""
    spoken = [cue for cue in cues if cue.end > cue.start and any(not w.tag for line in cue.lines for w in line)]
    if len(spoken) < _FEWEST_CUES or not (speech > 0.5).any():
        return None
    starts, ends = np.array(sorted((cue.start, cue.end) for cue in spoken)).T
    rise = _rise(speech.astype(float), round(_ONSET / step))
    rough = _search(starts, ends, speech.astype(float), rise, step)
    if rough is None:
        return None
    is_onset = (rise[1:-1] > 0.35) & (rise[1:-1] >= rise[:-2]) & (rise[1:-1] > rise[2:])
    fitted = _fit(starts, step * np.arange(1.0, len(rise) - 1)[is_onset], *rough)
    shifts = (fitted.scale - 1) * starts[[0, -1]] + fitted.offset
    return fitted if np.abs(shifts).max() >= _NOTICEABLE else Alignment()


def _rise(speech: Floats, reach: int) -> Floats:
    """How much more speech follows each moment than precedes it."""
    sums = np.cumsum(np.pad(speech, (reach + 1, reach)))
    count = len(speech)
    return np.asarray((sums[2 * reach :][:count] - 2 * sums[reach:][:count] + sums[:count]) / reach)


def _search(starts: Floats, ends: Floats, speech: Floats, rise: Floats, step: float) -> tuple[Alignment, float] | None:
    """The best line on a grid, and the grid's step."""
    from scipy.fft import irfft, next_fast_len, rfft

    # A credit long after the last speech must not make the grid coarse.
    is_near = ends < np.percentile(ends, 90) + len(speech) * step
    origin = starts[0]
    starts, ends = starts[is_near] - origin, ends[is_near] - origin
    length = ends.max()
    pooled = max(round(_FINEST / step), int(max(len(speech), length / step) / _MOST_BINS))
    width = pooled * step
    activity, onsets = (np.pad(each, (0, -len(each) % pooled)).reshape(-1, pooled) for each in (speech, rise))
    size = next_fast_len(len(activity) + int(length * (1 + LARGEST_DRIFT) / width) + 3, real=True)
    targets = np.array([_detail(activity.mean(1), round(10 / width)), np.maximum(onsets.max(1), 0)], np.float32)
    targets -= targets.mean(1, keepdims=True)
    targets /= np.maximum(targets.std(1, keepdims=True), 1e-6)
    # Coverage is the running sum of starts less ends, so that all three are impulses.
    covered = -np.cumsum(np.pad(targets[0], (0, size - targets.shape[1]))) / np.sqrt(np.sum(ends - starts) / width)
    begun = np.pad(targets[1], (0, size - targets.shape[1])) * _START_WEIGHT / np.sqrt(len(starts))
    spectra = rfft(np.array([covered + begun, -covered], np.float32))
    count = int(LARGEST_DRIFT * length / (2 * width))
    scales = 1 + np.arange(-count, count + 1) * 2 * width / length
    best, lags = np.zeros(len(scales)), np.zeros(len(scales), int)
    for at, scale in enumerate(scales):
        bins = [np.bincount((times * scale / width).astype(int), minlength=size) for times in (starts, ends)]
        scores = irfft((spectra * rfft(np.array(bins, np.float32)).conj()).sum(0), size)
        lags[at] = scores.argmax()
        best[at] = scores[lags[at]]
    offsets = np.where(lags > len(activity), lags - size, lags) * width
    top = int(best.argmax())
    # Lines that cross the best one share part of its score.
    first_gaps, last_gaps = offsets - offsets[top], offsets - offsets[top] + (scales - scales[top]) * length
    is_far = (first_gaps * last_gaps > 0) & (np.minimum(np.abs(first_gaps), np.abs(last_gaps)) > 2)
    bins = [np.bincount((times * scales[top] / width).astype(int), minlength=size) for times in (starts, ends)]
    scores = irfft((spectra * rfft(np.array(bins, np.float32)).conj()).sum(0), size)
    scores[(lags[top] + np.arange(-round(2 / width), round(2 / width) + 1)) % size] = 0
    rival = max(scores.max(), best[is_far].max(initial=0))
    if best[top] < _SURE * rival:
        return None
    return Alignment(float(scales[top]), float(offsets[top] - origin * scales[top])), width


def _detail(values: Floats, reach: int) -> Floats:
    """Without the slow changes, which any file of the same length would match."""
    from scipy.ndimage import uniform_filter1d

    return np.asarray(values - uniform_filter1d(values, 2 * reach + 1))


def _fit(starts: Floats, onsets: Floats, line: Alignment, width: float) -> Alignment:
    """Pair each start with the nearest onset. A drift is believed only where it stands out from the scatter."""
    for reach in (max(_REACHES[0], 2 * width), *_REACHES) if len(onsets) > 1 else ():
        moved = line.scale * starts + line.offset
        after = np.clip(np.searchsorted(onsets, moved), 1, len(onsets) - 1)
        nearest = np.where(moved - onsets[after - 1] < onsets[after] - moved, onsets[after - 1], onsets[after])
        is_paired = np.abs(nearest - moved) < reach
        times, shifts = starts[is_paired], (nearest - starts)[is_paired]
        if len(times) < _FEWEST_CUES or not np.ptp(times):
            break
        slope, intercept = np.polyfit(times, shifts, 1)
        scatter = np.std(shifts - slope * times - intercept)
        is_drift = abs(slope) * np.std(times) * np.sqrt(len(times)) > 3 * scatter and abs(slope) * np.ptp(times) > 0.2
        slope = slope if is_drift else 0.0
        line = Alignment(1 + float(slope), float(np.median(shifts - slope * times)))
    return line
