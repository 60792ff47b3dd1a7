"""Joining voiceprints by average linkage, which does not depend on how much each voice has said."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from earmark.audio.spectra import Floats
from earmark.speakers.paths import Labels
from earmark.speakers.voiceprints import SECONDS, SEMITONES, VOICED, compact, means, totals

_AT_ONCE = 600  # groups compared each with each; bounds memory and time
_ODD_EVERY, _TALKATIVE = 15.0, 100.0  # seconds
_SCRAP = 0.5  # seconds that are added to the smaller group, so that its allowance stays finite
_BY_SEMITONE, _MOST_SEMITONES = 0.025, 4.0  # the similarity that a difference of pitch costs, and where that stops
_PITCH_KNOWN = 2.0  # voiced seconds at which a mean pitch counts half


class Calibration(NamedTuple):
    """How one model's similarities are read."""

    noise: float  # seconds of speech at which the noise in a voiceprint is as strong as the voice
    local: float  # the similarity from which two stretches of one window are one voice
    same: float  # the same for two groups of any size, less these two:
    odd: float  # for a group that is small beside the other
    drift: float  # the share allowed of how much the larger group's own parts differ
    sharpness: float  # nats for each unit of similarity and second of speech


class Merged(NamedTuple):
    labels: Labels
    last: float  # the similarity of the last two groups that were joined
    refused: float  # and of the next two


def join_voices(voices: Floats, calibration: Calibration, fewest: int = 1, most: int | None = None) -> Merged:
    """Which speaker each voice is. They are `comparable` rows."""
    labels = _thinned(voices)
    allowance = partial(_allowance, calibration=calibration)
    # Only the plain cases at first, and with no allowance, or scraps would join each other before their speakers.
    labels = merge(totals(voices, labels), max(calibration.local, calibration.same), 2 * fewest).labels[labels]
    found = merge(totals(voices, labels), calibration.same, fewest, allowance)
    if most is not None:
        labels = found.labels[labels]
        found = merge(totals(voices, labels), -np.inf, most, allowance)
    return found._replace(labels=found.labels[labels])


def merge(
    groups: Floats, least: float, fewest: int = 1, allowance: Callable[[Floats, int], Floats] | None = None
) -> Merged:
    """Join the most similar two groups until no two reach `least`, or `fewest` are left. Labels count from 0."""
    groups, centres = groups.copy(), means(groups)
    labels = np.arange(len(groups))
    table = centres @ centres.T
    if allowance:
        table += np.array([allowance(groups, group) for group in range(len(groups))])
    np.fill_diagonal(table, -np.inf)
    last = np.inf
    for _ in range(len(groups) - fewest):
        kept, joined = sorted(divmod(int(table.argmax()), len(table)))
        if table[kept, joined] < least:
            break
        last = float(table[kept, joined])
        labels[labels == joined] = kept
        groups[kept] += groups[joined]
        centres[kept] = means(groups[kept, None])[0]
        similarities = centres @ centres[kept]
        if allowance:
            similarities += allowance(groups, kept)
        table[kept] = table[:, kept] = np.where(table[kept] > -np.inf, similarities, -np.inf)
        table[joined] = table[:, joined] = -np.inf
    return Merged(compact(labels), last, float(table.max(initial=-np.inf)))


def _allowance(groups: Floats, group: int, calibration: Calibration) -> Floats:
    """How far a group may differ from each of the others and still be the same voice."""
    seconds = groups[:, SECONDS]
    shorter, longer = np.minimum(seconds[group], seconds), np.maximum(seconds[group], seconds)
    # The more someone says, the more odd seconds they have. It is capped, or an hour's host would swallow guests.
    oddness = np.log1p(np.minimum(longer, _TALKATIVE) / _ODD_EVERY) / (shorter + _SCRAP)
    # A voice that has already varied, with its moods or microphones, may vary more.
    spreads = 1 - np.minimum(np.square(means(groups)).sum(axis=1), 1)
    spread = np.where(seconds[group] > seconds, spreads[group], spreads)
    allowed = calibration.odd * oddness + calibration.drift * spread
    return np.asarray(allowed - _BY_SEMITONE * _semitones_apart(groups, group), np.float32)


def _semitones_apart(groups: Floats, group: int) -> Floats:
    """Pitch tells apart like voices in one room, and no microphone changes it."""
    voiced = groups[:, VOICED]
    pitches = groups[:, SEMITONES] / (voiced + 1e-6)
    known = np.minimum(voiced[group], voiced)
    apart = np.minimum(np.abs(pitches - pitches[group]), _MOST_SEMITONES)
    return np.asarray(apart * known / (known + _PITCH_KNOWN), np.float32)


def _thinned(voices: Floats) -> Labels:
    """Labels of few enough groups to compare at once: the likest of neighbouring voices are joined."""
    labels = np.arange(len(voices))
    while len(groups := totals(voices, labels)) > _AT_ONCE:
        firsts = range(0, len(groups), _AT_ONCE)
        parts = [first + merge(groups[first : first + _AT_ONCE], -np.inf, _AT_ONCE // 3).labels for first in firsts]
        labels = compact(np.concatenate(parts))[labels]
    return labels
