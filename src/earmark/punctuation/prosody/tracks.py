"""Cleaning the pitch contour, and a contour's statistics over many stretches of frames at once."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark._base.arrays import ranges
from earmark.punctuation.speaker_statistics import Indexes, Values, group_quantiles, shifted

_LEAP = 5.0  # semitones between two frames that no voice makes
_OCTAVE_OFF = 8.5  # semitones from which a jump is nearer to an octave than to a melody
_NEAR = 25  # frames within which two voiced stretches continue each other


class Stretches(NamedTuple):
    """Frames `first[i]:stop[i]`. Any may be empty."""

    first: Indexes
    stop: Indexes

    @property
    def sizes(self) -> Indexes:
        return self.stop - self.first

    def take(self, which: Indexes | NDArray[np.bool_]) -> "Stretches":
        return Stretches(self.first[which], self.stop[which])

    def frames(self) -> tuple[Indexes, Indexes]:
        """All their frames in order, and the stretch that each belongs to."""
        return ranges(self.first, self.sizes), np.repeat(np.arange(len(self.first)), self.sizes)

    def narrowed(self, wanted: NDArray[np.bool_]) -> "Stretches":
        """From the first to the last wanted frame of each; one that has none stays as it is."""
        at = np.append(np.flatnonzero(wanted), 0)
        low, high = np.searchsorted(at[:-1], self.first), np.searchsorted(at[:-1], self.stop)
        return Stretches(np.where(high > low, at[low], self.first), np.where(high > low, at[high - 1] + 1, self.stop))


class Statistics(NamedTuple):
    """For each stretch; NaN where it has no known frame."""

    max: Values
    min: Values
    median: Values
    slope: Values  # of the least-squares line, for each frame


def statistics_of(track: Values, stretches: Stretches) -> Statistics:
    frames, owners = stretches.frames()
    known = ~np.isnan(track[frames])
    frames, owners, count = frames[known], owners[known], len(stretches.first)
    values = track[frames]
    highest, lowest, median = group_quantiles(values, owners, count, (1, 0, 0.5))
    sizes = np.bincount(owners, minlength=count)
    times = frames - (np.bincount(owners, frames, count) / sizes.clip(1))[owners]
    # The constant flattens the slopes of a very few frames, which are mostly noise.
    slope = np.bincount(owners, times * values, count) / (np.bincount(owners, times * times, count) + 10)
    return Statistics(highest, lowest, median, np.where(sizes > 0, slope, np.nan))


def clean_pitch(hertz: NDArray[np.float32], obstruents: Stretches) -> Values:
    """Semitones over 100 Hz, NaN where unvoiced, without octave jumps and micro-intonation.

    Consonants bend the pitch without meaning anything. So frames inside `obstruents` go, as do the first and last of
    each voiced stretch, and a running median takes out what is left of the ripples.
    """
    track = _without_octave_jumps(12 * np.log2(np.where(hertz > 0, hertz.astype(np.float64), np.nan) / 100))
    track[obstruents.frames()[0]] = np.nan
    track[np.isnan(shifted(track, -1) + shifted(track, 1))] = np.nan
    voiced = np.flatnonzero(~np.isnan(track))
    around = sliding_window_view(np.pad(track, (2, 3), constant_values=np.nan), 5)[voiced]
    track[voiced] = np.sort(np.where(np.isnan(around), track[voiced, None], around), axis=1)[:, 2]
    return track


def _without_octave_jumps(track: Values) -> Values:
    """A smooth stretch moves by an octave if it is that far from the voice around it, and reached by such a jump."""
    voiced = np.flatnonzero(~np.isnan(track))
    if len(voiced) < 2:
        return track
    values = track[voiced]
    steps, holes = np.diff(values), np.diff(voiced)
    cuts = np.flatnonzero((np.abs(steps) > _LEAP) | (holes > 1))
    runs = Stretches(np.append(0, cuts + 1), np.append(cuts + 1, len(values)))
    context = Stretches((runs.first - 50).clip(0), (runs.stop + 50).clip(max=len(values)))
    off = statistics_of(values, runs).median - statistics_of(values, context).median
    jumps = np.where(holes[cuts] <= _NEAR, steps[cuts], 0)
    side = np.sign(off)
    jumped = np.maximum(side * np.append(0, jumps), -side * np.append(jumps, 0)) > _OCTAVE_OFF
    octaves = np.where(jumped & (np.abs(off) > _OCTAVE_OFF), np.round(off / 12), 0)
    track[voiced] -= 12 * np.repeat(octaves, runs.sizes)
    return track
