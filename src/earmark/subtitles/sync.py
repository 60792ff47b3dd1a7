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
_LEAST_RISE = 0.35  # in the probability of speech, across an onset
_START_WEIGHT = 2.0  # of the cues' starts, against what they cover
_REACHES = (0.6, 0.35, 0.25)  # seconds within which a start is paired with an onset, in each round of fitting
_FEWEST_CUES = 4
_SLOW = 10.0  # seconds
_FAR = 2.0  # seconds
_LEAST_SCORE = 11.0  # about the most that the cues of another recording reach
_SURE = 1.4  # times the best score far from the match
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
    is_onset = (rise[1:-1] > _LEAST_RISE) & (rise[1:-1] >= rise[:-2]) & (rise[1:-1] > rise[2:])
    fitted = _fit(starts, step * np.arange(1.0, len(rise) - 1)[is_onset], *rough)
    shifts = (fitted.scale - 1) * starts[[0, -1]] + fitted.offset
    return fitted if np.abs(shifts).max() >= _NOTICEABLE else Alignment()


def _rise(speech: Floats, reach: int) -> Floats:
    """How much more speech follows each moment than precedes it."""
    sums = np.cumsum(np.pad(speech, (reach + 1, reach)))
    count = len(speech)
    return np.asarray((sums[2 * reach :][:count] - 2 * sums[reach:][:count] + sums[:count]) / reach)


class _Correlator:
    """Scores every offset at once, for one speed. Times are counted in bins from the first cue's start."""

    def __init__(self, starts: Floats, ends: Floats, speech: Floats, rise: Floats, step: float) -> None:
        from scipy.fft import next_fast_len, rfft
        from scipy.ndimage import uniform_filter1d

        pooled = max(round(_FINEST / step), int(max(len(speech), ends.max() / step) / _MOST_BINS))
        self.width = pooled * step
        self._edges = np.array([starts, ends]) / self.width
        activity, onsets = (np.pad(each, (0, -len(each) % pooled)).reshape(-1, pooled) for each in (speech, rise))
        self._size = next_fast_len(len(activity) + int(self._edges.max() * (1 + LARGEST_DRIFT)) + 3, real=True)
        lags = np.arange(self._size)
        self.offsets = np.where(lags > len(activity), lags - self._size, lags) * self.width
        # Without its slow changes, which any file of the same length would match.
        detail = activity.mean(1) - uniform_filter1d(activity.mean(1), 2 * round(_SLOW / self.width) + 1)
        # What a cue covers is the running sum at its end less that at its start.
        covered = np.cumsum(self._standard(detail)) / np.sqrt(np.sum(ends - starts) / self.width)
        begun = self._standard(np.maximum(onsets.max(1), 0)) * _START_WEIGHT / np.sqrt(len(starts))
        self._spectra = rfft(np.array([begun - covered, covered], np.float32))

    def _standard(self, values: Floats) -> Floats:
        return np.pad((values - values.mean()) / max(values.std(), 1e-6), (0, self._size - len(values)))

    def scores(self, scale: float) -> Floats:
        from scipy.fft import irfft, rfft

        impulses = [np.bincount((times * scale).astype(int), minlength=self._size) for times in self._edges]
        return np.asarray(irfft((self._spectra * rfft(np.array(impulses, np.float32)).conj()).sum(0), self._size))


def _search(starts: Floats, ends: Floats, speech: Floats, rise: Floats, step: float) -> tuple[Alignment, float] | None:
    """The best line on a grid, and the grid's step."""
    # A credit long after the last speech must not make the grid coarse.
    is_near = ends < np.percentile(ends, 90) + len(speech) * step
    origin = starts[0]
    length = ends[is_near].max() - origin
    correlator = _Correlator(starts[is_near] - origin, ends[is_near] - origin, speech, rise, step)
    stride = 2 * correlator.width / length
    count = int(LARGEST_DRIFT / stride)
    scales = 1 + stride * np.arange(-count, count + 1)
    best, offsets = np.zeros(len(scales)), np.zeros(len(scales))
    for at, scale in enumerate(scales):
        scores = correlator.scores(scale)
        best[at], offsets[at] = scores.max(), correlator.offsets[scores.argmax()]
    top = int(best.argmax())
    # A line that crosses the best one shares part of its score, and is no rival.
    first_gaps = offsets - offsets[top]
    last_gaps = first_gaps + (scales - scales[top]) * length
    is_far = (first_gaps * last_gaps > 0) & (np.minimum(np.abs(first_gaps), np.abs(last_gaps)) > _FAR)
    same_speed = correlator.scores(scales[top])[np.abs(correlator.offsets - offsets[top]) > _FAR]
    rival = max(same_speed.max(initial=0), best[is_far].max(initial=0))
    if best[top] < max(_LEAST_SCORE, _SURE * rival):
        return None
    return Alignment(float(scales[top]), float(offsets[top] - origin * scales[top])), correlator.width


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
