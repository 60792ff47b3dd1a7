"""The prosodic features of Batista et al. (2010), section 4, for the place after each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.audio.pitch import FRAME_RATE, Contours
from earmark.languages.syllables.phones import Sound
from earmark.punctuation.prosody.tracks import Statistics, Stretches, clean_pitch, statistics_of
from earmark.punctuation.prosody.units import Units, find_units
from earmark.punctuation.speaker_statistics import (
    Indexes,
    Values,
    as_features,
    shifted,
    speaker_medians,
    speaker_numbers,
    word_times,
)
from earmark.punctuation.timing import expected_durations
from earmark.transcript import Word

_SMALL_UNITS = ("stressed", "post_stressed", "last_syllable", "stressed_vowel", "last_phone")
_ACROSS = ("end", "end_slope", "trend", "next_start", "next_start_slope", "reset", "difference", "slope_difference")


def _names(track: str, units: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{unit}_{track}_{figure}" for unit in units for figure in Statistics._fields)


def _word_names(track: str) -> tuple[str, ...]:
    return _names(track, ("word", "next_word")) + tuple(f"{track}_{name}" for name in _ACROSS)


_PARTS = {
    "BASELINE": ("register_change",),  # stands for the paper's GenderChgs
    "W_P": ("voiced", *_word_names("pitch")),
    "W_E": ("heard", *_word_names("energy")),
    "SP_P": _names("pitch", _SMALL_UNITS),
    "SP_E": _names("energy", _SMALL_UNITS),
    "SP_D": tuple(f"{unit}_duration" for unit in ("word", *_SMALL_UNITS)),
}
PROSODY_NAMES = tuple(name for names in _PARTS.values() for name in names)


def _columns(*parts: str) -> tuple[int, ...]:
    return tuple(PROSODY_NAMES.index(name) for part in ("BASELINE", *parts) for name in _PARTS[part])


# The rows of the paper's Table 2, as indexes of columns. Each includes the baseline's.
GROUPS = {
    "BASELINE": _columns(),
    "W_P": _columns("W_P"),
    "W_E": _columns("W_E"),
    "W_PE": _columns("W_P", "W_E"),
    "SP_P": _columns("SP_P"),
    "SP_E": _columns("SP_E"),
    "SP_D": _columns("SP_D"),
    "SP_PED": _columns("SP_P", "SP_E", "SP_D"),
    "ALL": _columns("W_P", "W_E", "SP_P", "SP_E", "SP_D"),
}

_EDGE = 20  # frames on each side of a boundary: the paper's analysis window
_TREND = 60  # frames before a boundary, for the tune of the last few syllables
_SLOPE = 15  # frames over which a slope is stated, which brings it to about unit scale
_NEIGHBOURS = 25  # words on each side that give a speaker's level
_REGISTER = 6  # voiced words on each side that are compared for a change of voice


class _Norm(NamedTuple):
    """A speaker's level and spread of one contour, at each word."""

    level: Values
    spread: Values

    def of(self, found: Statistics) -> Statistics:
        highest, lowest, median = ((values - self.level) / self.spread for values in found[:3])
        return Statistics(highest, lowest, median, _SLOPE * found.slope / self.spread)


def prosodic_features(words: Sequence[Word], language: str | None, contours: Contours) -> NDArray[np.float32]:
    """(words, PROSODY_NAMES). Normalised by speaker within the words given; zero where unknown."""
    if not words or words[0].start is None or not len((contours := _excerpt(contours, words)).energy):
        return np.zeros((len(words), len(PROSODY_NAMES)), np.float32)
    speakers = speaker_numbers(words)
    units = find_units(words, language, contours)
    small = _small_units(units)
    pitch = clean_pitch(contours.pitch, units.phones.take(units.measured & (units.sounds == Sound.OBSTRUENT)))
    energy = contours.energy.astype(np.float64)
    word_pitch, word_energy = statistics_of(pitch, units.words), statistics_of(energy, units.words)
    pitch_norm, energy_norm = _norm(word_pitch.median, speakers, 1.0), _norm(word_energy.median, speakers, 4.0)
    return as_features(
        [
            _register_change(word_pitch.median),
            *_word_columns(pitch, units.words, pitch_norm.of(word_pitch), pitch_norm),
            *_word_columns(energy, units.words, energy_norm.of(word_energy), energy_norm),
            *(column for unit in small for column in pitch_norm.of(statistics_of(pitch, unit))),
            *(column for unit in small for column in energy_norm.of(statistics_of(energy, unit))),
            *_durations(words, units.words, small, speakers),
        ]
    )


def _excerpt(contours: Contours, words: Sequence[Word]) -> Contours:
    """Just the part around the words, so that a few words of a long recording cost little."""
    starts, ends = word_times(words)
    first = max(0, round((starts.min() - 1 - contours.start) * FRAME_RATE))
    stop = max(0, round((ends.max() + 1 - contours.start) * FRAME_RATE))
    return Contours(contours.pitch[first:stop], contours.energy[first:stop], contours.start + first / FRAME_RATE)


def _small_units(units: Units) -> list[Stretches]:
    """In the order of `_SMALL_UNITS`. A word that ends in its stressed syllable has an empty post-stressed one."""
    after = units.syllables.take(np.minimum(units.stressed + 1, units.last_syllable))
    return [
        units.syllables.take(units.stressed),
        Stretches(after.first, np.where(units.stressed < units.last_syllable, after.stop, after.first)),
        units.syllables.take(units.last_syllable),
        units.phones.take(units.vowel[units.stressed]),
        units.phones.take(units.last_phone),
    ]


def _norm(medians: Values, speakers: Indexes, least_spread: float) -> _Norm:
    """The level is that of the speaker's nearby words: a live window then sees what a whole file does, and a new
    voice is followed even where nobody labelled it."""
    order = np.argsort(speakers, kind="stable")
    places, sorted_speakers = np.arange(len(order)), speakers[order]
    nearby = Stretches(
        np.maximum(places - _NEIGHBOURS, np.searchsorted(sorted_speakers, sorted_speakers, "left")),
        np.minimum(places + _NEIGHBOURS + 1, np.searchsorted(sorted_speakers, sorted_speakers, "right")),
    )
    level = np.empty_like(medians)
    level[order] = statistics_of(medians[order], nearby).median
    return _Norm(level, least_spread + 1.5 * speaker_medians(np.abs(medians - level), speakers))


def _word_columns(track: Values, words: Stretches, own: Statistics, norm: _Norm) -> list[Values]:
    """Whether the word has the contour, its statistics and the next word's, then `_ACROSS`."""
    known = np.where(np.isnan(own.median), np.nan, 1.0)
    first, stop = words.narrowed(~np.isnan(track))
    end = norm.of(statistics_of(track, Stretches(np.maximum(first, stop - _EDGE), stop)))
    start = norm.of(statistics_of(track, Stretches(first, np.minimum(stop, first + _EDGE))))
    trend = norm.of(statistics_of(track, Stretches((stop - _TREND).clip(0), stop))).slope
    following = Statistics(*(shifted(column, 1) for column in own))
    next_start = shifted(start.median, 1)
    return [
        known,
        *own,
        *following,
        end.median,
        end.slope,
        2 * trend * known,
        next_start,
        shifted(start.slope, 1),
        next_start - end.median,
        following.median - own.median,
        (following.slope - own.slope) / 2,
    ]


def _durations(words: Sequence[Word], spans: Stretches, small: Sequence[Stretches], speakers: Indexes) -> list[Values]:
    """Logs of ratios: the word's to what its spelling leads one to expect, the others' to the speaker's median."""
    whole, *parts = (np.where(unit.sizes > 0, unit.sizes / FRAME_RATE, np.nan) for unit in (spans, *small))
    logs = [np.log(part + 0.02) for part in parts]  # two frames more or less say nothing
    lengthening = np.log(whole / expected_durations(words, whole, speakers))
    return [2 * lengthening, *(2 * (log - speaker_medians(log, speakers)) for log in logs)]


def _register_change(medians: Values) -> Values:
    """From 0 to 1 as the voice moves by 4 to 9 semitones at this very place, and stays there for several words."""
    voiced = np.flatnonzero(~np.isnan(medians))
    change = np.zeros_like(medians)
    if len(voiced) > 1:
        heights = medians[voiced]
        levels = np.median(sliding_window_view(np.pad(heights, _REGISTER - 1, "symmetric"), _REGISTER), axis=1)
        lasting = levels[_REGISTER:][: len(heights) - 1] - levels[: len(heights) - 1]
        change[voiced[:-1]] = ((np.minimum(np.abs(lasting), np.sign(lasting) * np.diff(heights)) - 4) / 5).clip(0, 1)
    return change
