"""Grouping a sequence of voiceprints, those of words or of a stream's moments, into speakers.

A voiceprint is a row: seconds of speech, then the sum of a vector over them. Rows add up, so a speaker is a row too.
Voices are compared by the squared distance of their means, in units of the scatter of one second of this recording's
speech. A room or a line that everybody shares moves all the means alike, and so does not count.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from earmark.audio.spectra import Floats

Labels = NDArray[np.intp]
_Gap = Callable[[Floats, Floats, Floats], Floats]  # from squared distances and the seconds of either side

SAME = 0.2  # the distance under which two long stretches are one voice
_SAME_AT_LENGTH = 0.4  # the same in a long recording, where moods and sittings make large groups of their own
CHANCE = 5.5  # what is added to that for one second of speech; it shrinks as the stretch grows
_GROWTH = 0.4  # a longer recording has odder moments, so CHANCE grows as this power of its length
_LONG = 3600.0  # seconds of speech at which that growth ends
_AT_ONCE = 512  # groups compared each with each; bounds memory and time
_PHRASE = (0.8, 2.5)  # seconds of speech in the stretches that are first compared


def means(prints: Floats) -> Floats:
    return prints[:, 1:] / (prints[:, :1] + np.float32(1e-6))


def totals(prints: Floats, labels: Labels, count: int = 0) -> Floats:
    """The sum of the rows of each label."""
    sums = np.zeros((max(count, int(labels.max(initial=-1)) + 1), prints.shape[1]), np.float32)
    firsts = np.flatnonzero(np.diff(labels, prepend=-1))
    np.add.at(sums, labels[firsts], np.add.reduceat(prints, firsts))
    return sums


def best_path(scores: Floats, costs: Floats) -> Labels:
    """The column for each row that gives the highest total, where changing column before row i costs `costs[i]`."""
    if scores.shape[1] == 1:
        return np.zeros(len(scores), np.intp)
    leaders = np.zeros(len(scores), np.intp)
    changed = np.zeros(scores.shape, bool)
    best = np.zeros(scores.shape[1])
    for row, cost in enumerate(costs.tolist()):
        leaders[row] = leader = best.argmax()
        changed[row] = best < best[leader] - cost
        best = np.maximum(best, best[leader] - cost) + scores[row]
    path, column = np.empty_like(leaders), best.argmax()
    for row in range(len(scores) - 1, -1, -1):
        path[row] = column
        column = leaders[row] if changed[row, column] else column
    return path


def phrases(seconds: Floats, costs: Floats) -> Labels:
    """Number the rows by short stretches that probably hold one voice, cutting where a change is cheapest."""
    before = np.concatenate([[0], np.cumsum(seconds, dtype=np.float64)])
    cuts, first = np.zeros(len(seconds), np.intp), 0
    while before[-1] - before[first] > _PHRASE[1]:
        low, high = np.searchsorted(before, before[first] + _PHRASE)
        if low == len(seconds):
            break
        places = slice(low, max(low + 1, high))
        first = int(low + np.argmin(costs[places] - 0.02 * np.log(before[places] - before[first])))
        cuts[first] = 1
    return np.cumsum(cuts)


def scatters(prints: Floats, labels: Labels) -> Floats:
    """Estimates of the scatter of one second, from how much the two halves of each phrase differ."""
    lengths = np.bincount(labels, prints[:, 0])
    late = np.cumsum(prints[:, 0], dtype=np.float64) - prints[:, 0] / 2 > (np.cumsum(lengths) - lengths / 2)[labels]
    halves = totals(prints, 2 * labels + late, 2 * len(lengths))
    first, second = halves[::2], halves[1::2]
    losses = join_loss(np.square(means(first) - means(second)).sum(axis=1), first[:, 0], second[:, 0])
    return np.asarray(losses[np.minimum(first[:, 0], second[:, 0]) > 0.25], np.float32)


def join_loss(distances: Floats, first: Floats, second: Floats) -> Floats:
    """Ward's criterion, by which a stray scrap joins someone before two speakers join each other."""
    return np.asarray(distances * first * second / (first + second + 1e-6), np.float32)


def beyond_chance(distances: Floats, first: Floats, second: Floats, chance: float) -> Floats:
    """The distance that is left when the luck of short stretches is taken off."""
    return np.asarray(distances - chance / (first + 1e-3) - chance / (second + 1e-3), np.float32)


def alike(scatter: float, chance: float, widest: float) -> _Gap:
    """Lets only those groups join that may be one voice."""

    def gap(distances: Floats, first: Floats, second: Floats) -> Floats:
        near = beyond_chance(distances / scatter, first, second, chance) < widest
        return np.where(near, join_loss(distances, first, second), np.inf)

    return gap


def merge(groups: Floats, gap: _Gap, fewest: int = 1) -> Labels:
    """Join the nearest two groups until all gaps are infinite, or `fewest` are left. Labels count from 0."""
    groups, labels, centres = groups.copy(), np.arange(len(groups)), means(groups)
    seconds, squares = groups[:, 0], np.square(centres).sum(axis=1)
    table = gap(squares[:, None] + squares - 2 * centres @ centres.T, seconds[:, None], seconds)
    np.fill_diagonal(table, np.inf)
    gone = np.zeros(len(groups), bool)
    for _ in range(len(groups) - fewest):
        kept, joined = sorted(divmod(int(table.argmin()), len(table)))
        if table[kept, joined] == np.inf:
            break
        groups[kept] += groups[joined]
        centres[kept] = centre = means(groups[kept, None])[0]
        squares[kept], gone[joined], labels[labels == joined] = centre @ centre, True, kept
        gaps = gap(squares + squares[kept] - 2 * (centres @ centre), seconds[kept], seconds)
        table[kept] = table[:, kept] = np.where(gone, np.inf, gaps)
        table[joined] = table[:, joined] = table[kept, kept] = np.inf
    return _compact(labels)


def _compact(labels: Labels) -> Labels:
    return np.unique(labels, return_inverse=True)[1]


def fits(prints: Floats, speakers: Floats, scatter: float) -> Floats:
    """How well each row suits each speaker: a Gaussian log likelihood, but for a constant and a factor."""
    centres = means(speakers)
    return np.asarray((prints[:, 1:] @ centres.T - prints[:, :1] * np.square(centres).sum(axis=1) / 2) / scatter)


def cluster(prints: Floats, costs: Floats, count: int | None = None, smoothing: float = 1) -> Labels:
    """A speaker for each row. `costs[i]`, in the unit of `fits`, is how unlikely a change is before row i.

    `smoothing` is the factor by which voiceprints that overlap in time hide their scatter.
    """
    labels = phrases(prints[:, 0], costs)
    if not len(estimates := scatters(prints, labels)):
        return np.zeros_like(labels)
    return group(prints, costs, labels, smoothing * float(np.median(estimates)) + 1e-9, count or 1, count)


def group(prints: Floats, costs: Floats, labels: Labels, scatter: float, fewest: int, most: int | None) -> Labels:
    """Speakers from `labels`, which number stretches of one voice each: many small groups first, then fewer."""
    seconds = min(float(prints[:, 0].sum()), _LONG)

    def regrouped(gap: _Gap, left: int) -> Labels:
        """Groups joined, and then each row with the group that suits it, unless that leaves too few."""
        joined = merge(totals(prints, labels), gap, left)[labels]
        if joined.max() in (0, labels.max()):
            return joined
        path = _compact(best_path(fits(prints, totals(prints, joined), scatter), costs))
        return path if path.max() + 1 >= min(fewest, joined.max() + 1) else joined

    while len(groups := totals(prints, labels)) > _AT_ONCE:
        firsts = range(0, len(groups), _AT_ONCE)
        parts = [first + merge(groups[first : first + _AT_ONCE], join_loss, _AT_ONCE // 4) for first in firsts]
        labels = _compact(np.concatenate(parts))[labels]
    labels = regrouped(join_loss, max(12, int(seconds**0.5), 2 * fewest))
    chance = CHANCE * max(1.0, seconds / 120) ** _GROWTH
    same = float(np.interp(seconds, (300, 900), (SAME, _SAME_AT_LENGTH)))
    for share in (0.4, 1, 1):  # strictly at first: groups that straddle a turn look alike until they are sorted out
        labels = regrouped(alike(scatter, share * chance, share * same), fewest)
    return labels if most is None else regrouped(join_loss, most)
