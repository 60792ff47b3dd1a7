"""Section 5's lexical features: each event is a sentence, and its features come from all of its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import ranges
from earmark.linear.ngrams import Columns, Hashes, Indexes
from earmark.linear.weights import Floats, Weights, summed_logits


class Stretch(NamedTuple):
    """Templates that apply at each word of a part of the sentence."""

    from_start: bool
    size: int  # words at most
    templates: list[str]

    def bounds(self, first: Indexes, last: Indexes) -> tuple[Indexes, Indexes]:
        """Half-open, for sentences from `first` to `last` inclusive."""
        if self.from_start:
            return first, np.minimum(first + self.size, last + 1)
        return np.maximum(first, last + 1 - self.size), last + 1


def _stretch(label: str, from_start: bool, size: int, *templates: str) -> Stretch:
    return Stretch(from_start, size, [f"{label}: {template}" for template in templates])


STRETCHES = (
    _stretch("first", True, 1, "w0", "w1", "w0 w1", "w0 w1 w2", "w0 p1", "w0 p1 p2", "p0 p1 p2", "w-1 w0", "w1 w2"),
    _stretch("early", True, 5, "w0", "w0 w1", "w0 p1 p2"),
    _stretch("any", False, 30, "w0", "w0 w1", "p-1 w0 w1"),
    _stretch("late", False, 6, "w0", "w-1 w0"),
    _stretch(
        "last", False, 1, "w0", "s0", "w-1 w0", "w-2 w-1 w0", "p-1 w0", "p-2 p-1 p0", "w1", "w1 w2", "w0 w1", "w1 w2 w3"
    ),
)


def sentence_features(columns: Columns, first: Indexes, last: Indexes, ahead: Indexes) -> tuple[Hashes, Indexes]:
    """The sentences' features one after another, and the edges between them. `ahead` words follow each."""
    hashes, owners = [], []
    for stretch in STRETCHES:
        start, stop = stretch.bounds(first, last)
        owner = np.repeat(np.arange(len(first)), stop - start)
        at = ranges(start, stop - start)
        hashes.append(columns.features(stretch.templates, at, (last + ahead)[owner] - at).T.ravel())
        owners.append(np.repeat(owner, len(stretch.templates)))
    owner = np.concatenate(owners)
    order = owner.argsort(kind="stable")
    return np.concatenate(hashes)[order], np.searchsorted(owner[order], np.arange(len(first) + 1))


def question_logits(tables: Sequence[Weights], columns: Columns, first: Indexes, last: Indexes) -> Floats:
    """(sentences, 2). Running sums make it cheap to ask about a sentence that would end at every word."""
    logits = np.zeros((len(first), 2), np.float32)
    for stretch in STRETCHES if tables else ():
        start, stop = stretch.bounds(first, last)
        depth = np.bincount(start, minlength=len(columns.hashes) + 1)
        at = np.flatnonzero(np.cumsum(depth - np.bincount(stop, minlength=len(depth))))
        sums = np.zeros(len(depth))
        sums[at + 1] = summed_logits(tables, columns, stretch.templates, at)[:, 1]
        np.cumsum(sums, out=sums)
        logits[:, 1] += sums[stop] - sums[start]
    return logits
