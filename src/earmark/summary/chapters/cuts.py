"""The default method's chapters, from each sentence's probability of opening one."""

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.chapters.cohesion import at_jingles
from earmark.summary.document import Document

# Lengths are in English words.
SHORTEST_USUAL = 550  # a chapter's usual length, until the recording is long enough for chapters to grow with it
HOUR, CHAPTERS_AN_HOUR, GROWTH = 9000, 10, 0.42  # ten hours get 26
NEAR = 90  # a listener is served by a cut this near to the right place
SURE, SHORTEST_STORY = 0.7, 35  # so likely a cut is made however many there are, as between a bulletin's stories
SURE_IF_COHESIVE = 0.3  # where lexical cohesion cuts too
CLOSEST, ROOMY = 0.3, 0.9  # of the usual length: no other cut is made so near the last, and one so far loses nothing
CRAMPED = 0.4  # what is left of a cut's worth at the closest


def usual_count(words: float) -> int:
    return round(min(words / SHORTEST_USUAL, CHAPTERS_AN_HOUR * (words / HOUR) ** GROWTH))


def _mass_near(starts: Array, probabilities: Array) -> Array:
    """The probability of a cut near each sentence's start, where its own counts twice."""
    sums = np.append(0, np.cumsum(probabilities))
    near: Array = sums[np.searchsorted(starts, starts + NEAR)] - sums[np.searchsorted(starts, starts - NEAR)]
    return near + probabilities


def sure_levels(cohesive_edges: list[int]) -> Array:
    """For each sentence, the probability from which a cut before it is made however many there are."""
    levels = np.full(cohesive_edges[-1], SURE)
    levels[cohesive_edges[:-1]] = SURE_IF_COHESIVE
    return levels


def likeliest_edges(document: Document, probabilities: Array, sure: Array) -> list[int]:
    """Each chapter's first row, and the row after the last. A jingle always starts a chapter."""
    places = np.append(0, np.cumsum(document.english_lengths))
    starts, total = places[:-1], float(places[-1])
    edges: list[int] = []
    room = np.full(document.size, np.inf)  # from each sentence's start to the nearest edge

    def cut(row: int) -> None:
        edges.append(row)
        np.minimum(room, np.abs(starts - places[row]), out=room)

    for row in at_jingles(document):
        cut(row)
    for row in sorted(np.flatnonzero(probabilities >= sure).tolist(), key=lambda row: -probabilities[row]):
        if room[row] >= SHORTEST_STORY:
            cut(row)
    count = usual_count(total)
    worth = _mass_near(starts, probabilities) * probabilities**0.5
    while len(edges) <= count:
        roominess = np.interp(room * count / total, [CLOSEST, ROOMY], [CRAMPED, 1], left=0)
        if not roominess.any():
            break
        cut(int((worth * roominess).argmax()))
    return sorted(edges)
