"""Grouping a sequence of voiceprints, those of words or of moments, into speakers.

A voiceprint is a row: seconds of speech, then the sum of the embeddings over them. Rows add up, so a speaker is a row
too. An embedding depends on the window that it was made in, so each window's voices are found first, and then those
of all windows are joined by average linkage, which does not depend on how much each has said.
"""

import math
from typing import NamedTuple

import numpy as np

from earmark.audio.spectra import Floats
from earmark.speakers.paths import AFTER_QUESTION, Labels, best_path, phrases

_AT_ONCE = 600  # groups compared each with each; bounds memory and time
_LEAST_SECONDS = 0.4  # a shorter voiceprint is not corrected further for its noise
_TIE = 0.025  # of similarity
_ODD_EVERY, _TALKATIVE = 15.0, 100.0  # seconds
_ANSWERS = 0.3  # the share of a doubtful speaker's changes that must follow a question, for it to be counted
_MOODS = 45.0  # seconds from which a group may be another's mood
_TOGETHER = 0.4  # the share of the smaller group that must be in the other's windows, for the two to count as meeting


class Calibration(NamedTuple):
    """How one model's similarities are read."""

    noise: float  # seconds of speech at which the noise in a voiceprint is as strong as the voice
    local: float  # the similarity from which two stretches of one window are one voice
    same: float  # the same for two groups of any size, less these two:
    odd: float  # for a group that is small beside the other
    drift: float  # for groups that share no window, or where the smaller may be a mood
    sharpness: float  # nats for each unit of similarity and second of speech


class Clustering(NamedTuple):
    labels: Labels
    margins: Floats  # as from `best_path`
    other_count: int | None = None  # a number of speakers that is nearly as likely


def totals(prints: Floats, labels: Labels) -> Floats:
    """The sum of the rows of each label."""
    sums = np.zeros((int(labels.max(initial=-1)) + 1, prints.shape[1]), np.float32)
    firsts = np.flatnonzero(np.diff(labels, prepend=-1))
    np.add.at(sums, labels[firsts], np.add.reduceat(prints, firsts))
    return sums


def means(prints: Floats) -> Floats:
    return prints[:, 1:] / (prints[:, :1] + np.float32(1e-6))


def unit(vectors: Floats) -> Floats:
    """Rows of length 1. Those that were zero all get one direction."""
    vectors = vectors + np.float32(1e-9)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def comparable(prints: Floats, noise: float) -> Floats:
    """Rows whose means have, as their dot product, the cosine that the voices would have without noise."""
    seconds = prints[:, :1]
    lengths = np.sqrt(1 + noise / np.maximum(seconds, _LEAST_SECONDS))
    return np.asarray(seconds * np.hstack([np.ones_like(seconds), unit(prints[:, 1:]) * lengths]))


class Merged(NamedTuple):
    labels: Labels
    last: float  # the similarity of the last two groups that were joined
    refused: float  # and of the next two


class _Allowance:
    """How far two groups may differ and still be one voice, given how long each speaks in each window."""

    def __init__(self, presence: Floats, calibration: Calibration) -> None:
        self._presence, self._calibration = presence, calibration
        self._seconds = presence.sum(axis=1) + 1e-3

    def join(self, kept: int, joined: int) -> None:
        self._presence[kept] += self._presence[joined]
        self._seconds[kept] += self._seconds[joined]

    def of(self, group: int) -> Floats:
        """Against each other group."""
        own, seconds = self._seconds[group], self._seconds
        shorter, longer = np.minimum(own, seconds), np.maximum(own, seconds)
        # The more someone says, the more odd seconds they have. It is capped, or an hour's host would swallow guests.
        oddness = np.log1p(np.minimum(longer, _TALKATIVE) / _ODD_EVERY) / np.sqrt(shorter)
        # A voice differs from window to window, so only two that meet in a window are compared fairly.
        windows = np.flatnonzero(self._presence[group])
        mine, theirs = self._presence[group, windows], self._presence[:, windows]
        together = np.where(own < seconds, (theirs > 0) @ mine, theirs.sum(axis=1)) / shorter
        apart = 1 - np.minimum(together / _TOGETHER, 1)
        # Over minutes a voice has moods, which take up the lesser part of what it says.
        moods = np.minimum(shorter / _MOODS, 1) * (1 - shorter / longer)
        drift = np.maximum(apart, moods)
        return np.asarray(self._calibration.odd * oddness + self._calibration.drift * drift, np.float32)


def merge(groups: Floats, least: float, fewest: int = 1, allowance: _Allowance | None = None) -> Merged:
    """Join the most similar two groups until no two reach `least`, or `fewest` are left. Labels count from 0."""
    groups, centres = groups.copy(), means(groups)
    labels = np.arange(len(groups))
    table = centres @ centres.T
    if allowance:
        table += np.array([allowance.of(group) for group in range(len(groups))])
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
            allowance.join(kept, joined)
            similarities += allowance.of(kept)
        table[kept] = table[:, kept] = np.where(table[kept] > -np.inf, similarities, -np.inf)
        table[joined] = table[:, joined] = -np.inf
    return Merged(compact(labels), last, float(table.max(initial=-np.inf)))


def compact(labels: Labels) -> Labels:
    return np.unique(labels, return_inverse=True)[1]


def fits(prints: Floats, speakers: Floats, calibration: Calibration) -> Floats:
    """How well each row suits each speaker, in nats."""
    seconds = prints[:, :1]
    return np.asarray(calibration.sharpness * seconds * (unit(prints[:, 1:]) @ unit(speakers[:, 1:]).T), np.float32)


def refitted(prints: Floats, costs: Floats, labels: Labels, calibration: Calibration, fewest: int) -> Clustering:
    """Each row with the speaker that suits it, unless that leaves fewer than `fewest`."""
    path, margins = best_path(fits(prints, totals(prints, labels), calibration), costs)
    if len(np.unique(path)) < min(fewest, labels.max() + 1):
        return Clustering(labels, np.where(path == labels, margins, 0))
    return Clustering(compact(path), margins)


def local_voices(prints: Floats, costs: Floats, calibration: Calibration, fewest: int = 1) -> Labels:
    """The voices of one window. Too many do no harm, since they may be joined later."""
    labels = phrases(prints[:, 0], costs)
    for _ in range(2):  # a phrase that straddles a change looks like both voices until it is sorted out
        groups = comparable(totals(prints, labels), calibration.noise)
        labels = merge(groups, calibration.local, fewest).labels[labels]
        labels = refitted(prints, costs, labels, calibration, fewest).labels
    return labels


def join_voices(
    voices: Floats, windows: Labels, calibration: Calibration, fewest: int = 1, most: int | None = None
) -> Merged:
    """Which speaker each voice is. They are `comparable` rows, and `windows` numbers the window of each."""
    labels, windows = np.arange(len(voices)), compact(windows)

    def merged(least: float, left: int) -> Merged:
        presence = np.zeros((labels.max() + 1, windows.max() + 1), np.float32)
        np.add.at(presence, (labels, windows), voices[:, 0])
        found = merge(totals(voices, labels), least, left, _Allowance(presence, calibration))
        return found._replace(labels=found.labels[labels])

    while len(groups := totals(voices, labels)) > _AT_ONCE:
        firsts = range(0, len(groups), _AT_ONCE)
        parts = [first + merge(groups[first : first + _AT_ONCE], -np.inf, _AT_ONCE // 3).labels for first in firsts]
        labels = compact(np.concatenate(parts))[labels]
    # With no allowance at first, or scraps would join each other before they found their speakers.
    labels = merge(groups, calibration.same, 2 * fewest).labels[labels]
    found = merged(calibration.same, fewest)
    labels = found.labels
    return found if most is None else merged(-np.inf, most)


def cluster(
    prints: Floats, costs: Floats, windows: Labels, calibration: Calibration, count: int | None = None
) -> Clustering:
    """A speaker for each row. `costs[i]` is how unlikely a change is before row i, and `windows[i]` its window."""
    local = _voices_by_window(prints, costs, windows, calibration, count or 1)
    voices = comparable(totals(prints, local), calibration.noise)
    voice_windows = windows[np.unique(local, return_index=True)[1]]

    def speakers(fewest: int, most: int | None) -> tuple[Merged, Clustering]:
        merged = join_voices(voices, voice_windows, calibration, fewest, most)
        found = refitted(prints, costs, merged.labels[local], calibration, fewest)
        return merged, refitted(prints, costs, found.labels, calibration, fewest)

    merged, found = speakers(count or 1, count)
    if count is not None:
        return found
    number = int(found.labels.max()) + 1
    joined_by, parted_by = merged.last - calibration.same, calibration.same - merged.refused
    if joined_by < 2 * _TIE:
        _, finer = speakers(number + 1, number + 1)
        if _answers_questions(finer.labels, found.labels, costs):
            return finer._replace(other_count=number)
    if min(joined_by, parted_by) > _TIE:
        return found
    other = number + 1 if joined_by < parted_by else number - 1
    return found._replace(other_count=other or None)


def _voices_by_window(prints: Floats, costs: Floats, windows: Labels, calibration: Calibration, fewest: int) -> Labels:
    """Each row's voice, numbered through all the windows."""
    order = np.argsort(windows, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(windows[order])) + 1)
    in_each = math.ceil(fewest / len(parts))
    labels, first = np.zeros(len(prints), np.intp), 0
    for rows in parts:
        labels[rows] = first + local_voices(prints[rows], costs[rows], calibration, in_each)
        first = int(labels[rows].max()) + 1
    return labels


def _answers_questions(finer: Labels, coarser: Labels, costs: Floats) -> bool:
    """Whether the changes that one more speaker brings come after questions, as they would between two people."""
    added = (np.diff(finer) != 0) & (np.diff(coarser) == 0)
    answers = np.count_nonzero(costs[1:][added] <= AFTER_QUESTION)
    return bool(answers >= max(2, _ANSWERS * added.sum()))
