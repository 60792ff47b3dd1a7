"""Grouping a sequence of voiceprints, those of words or of moments, into speakers.

An embedding depends on the window that it was made in, so each window's voices are found first, and then joined.
"""

import math
from typing import NamedTuple

import numpy as np

from earmark.audio.spectra import Floats
from earmark.speakers.linkage import Calibration, Merged, join_voices, merge
from earmark.speakers.paths import AFTER_QUESTION, Labels, best_path, phrases
from earmark.speakers.voiceprints import SECONDS, VOICE, compact, comparable, totals, unit

_TIE = 0.025  # of similarity
_ANSWERS = 0.3  # the share of a doubtful speaker's changes that must follow a question, for it to be counted


class Clustering(NamedTuple):
    labels: Labels
    margins: Floats  # as from `best_path`
    other_count: int | None = None  # a number of speakers that is nearly as likely


def fits(prints: Floats, speakers: Floats, calibration: Calibration) -> Floats:
    """How well each row suits each speaker, in nats."""
    cosines = unit(prints[:, VOICE]) @ unit(speakers[:, VOICE]).T
    return np.asarray(calibration.sharpness * prints[:, SECONDS, None] * cosines, np.float32)


def refitted(prints: Floats, costs: Floats, labels: Labels, calibration: Calibration, fewest: int) -> Clustering:
    """Each row with the speaker that suits it, unless that leaves fewer than `fewest`."""
    path, margins = best_path(fits(prints, totals(prints, labels), calibration), costs)
    if len(np.unique(path)) < min(fewest, labels.max() + 1):
        return Clustering(labels, np.where(path == labels, margins, 0))
    return Clustering(compact(path), margins)


def local_voices(prints: Floats, costs: Floats, calibration: Calibration, fewest: int = 1) -> Labels:
    """The voices of one window. Too many do no harm, since they may be joined later."""
    labels = phrases(prints[:, SECONDS], costs)
    for _ in range(2):  # a phrase that straddles a change looks like both voices until it is sorted out
        groups = comparable(totals(prints, labels), calibration.noise)
        labels = merge(groups, calibration.local, fewest).labels[labels]
        labels = refitted(prints, costs, labels, calibration, fewest).labels
    return labels


def cluster(
    prints: Floats, costs: Floats, windows: Labels, calibration: Calibration, count: int | None = None
) -> Clustering:
    """A speaker for each row. `costs[i]` is how unlikely a change is before row i, and `windows[i]` its window."""
    local = _voices_by_window(prints, costs, windows, calibration, count or 1)
    voices = comparable(totals(prints, local), calibration.noise)

    def speakers(fewest: int, most: int | None) -> tuple[Merged, Clustering]:
        merged = join_voices(voices, calibration, fewest, most)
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
