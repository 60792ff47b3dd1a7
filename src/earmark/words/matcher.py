"""Matching a text to what was heard, when either may lack whole passages of the other."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from earmark._base.arrays import Array

Run = tuple[int, int, int]  # where it starts in the text and in what was heard, and its length
_ANCHOR = 6  # words in a row that do not match by chance
_CLOSE_LOOK = 25_000_000  # the most pairs of words between two anchors that are all compared
_SAME, _OTHER, _ALONE = 4, -1, -2  # the scores of two words alike, two unlike, and one without a partner
_JUMP, _JUMP_AT_BREAK = 6, 3  # the cost of passing over any number of words


def equal_runs(text: Sequence[int], heard: Sequence[int], breaks: Sequence[bool], depth: int = 0) -> Iterator[Run]:
    """In order. `breaks[i]` tells whether a sentence ends before `text[i]`, and has one more entry for the end.

    Each method works between the runs that the one before it found: phrases that occur just once; for a text that
    repeats itself, the long runs of an edit distance; and last a close look. An edit distance alone would scatter
    words over a passage that one side lacks, wherever "the" fits.
    """
    if not text or not heard:
        return
    if depth == len(_ANCHORS):
        if len(text) * len(heard) <= _CLOSE_LOOK:
            yield from _with_gaps(text, heard, breaks)
        return
    low = heard_low = 0
    for first, other, size in [*_ANCHORS[depth](text, heard), (len(text), len(heard), 0)]:
        for a, b, length in equal_runs(text[low:first], heard[heard_low:other], breaks[low : first + 1], depth + 1):
            yield low + a, heard_low + b, length
        if size:
            yield first, other, size
        low, heard_low = first + size, other + size


def _places(words: Sequence[int]) -> dict[tuple[int, ...], int]:
    """Where each phrase starts that occurs just once."""
    phrases = [tuple(words[at : at + _ANCHOR]) for at in range(len(words) - _ANCHOR + 1)]
    counts = Counter(phrases)
    return {phrase: at for at, phrase in enumerate(phrases) if counts[phrase] == 1}


def _unique_runs(text: Sequence[int], heard: Sequence[int]) -> list[Run]:
    places = _places(heard)
    pairs = [(at, places[phrase]) for phrase, at in _places(text).items() if phrase in places]
    runs: list[Run] = []
    for at, other in _longest_rising(pairs):
        first, other_first, size = runs[-1] if runs else (0, 0, 0)
        if at >= first + size and other >= other_first + size:
            runs.append((at, other, _ANCHOR))
        elif at - first == other - other_first:
            runs[-1] = (first, other_first, at - first + _ANCHOR)
    return runs


def _longest_rising(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs whose second numbers rise too, by patience sorting."""
    tops: list[int] = []
    piles = []
    for _, value in pairs:
        pile = bisect_left(tops, value)
        piles.append(pile)
        tops[pile : pile + 1] = [value]
    chosen: list[tuple[int, int]] = []
    for pair, pile in zip(reversed(pairs), reversed(piles), strict=True):
        if pile == len(tops) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]


def _long_runs(text: Sequence[int], heard: Sequence[int]) -> list[Run]:
    blocks = Levenshtein.opcodes(text, heard, score_hint=len(text) // 8).as_matching_blocks()
    return [(block.a, block.b, block.size) for block in blocks if block.size >= _ANCHOR]


_ANCHORS = (_unique_runs, _long_runs)


def _with_gaps(text: Sequence[int], heard: Sequence[int], breaks: Sequence[bool]) -> list[Run]:
    """The runs of the best global alignment in which either side may jump over a passage at a fixed cost."""
    jumps = np.where(breaks, _JUMP_AT_BREAK, _JUMP)
    scores = _alignment_scores(text, heard, jumps)
    runs: list[Run] = []
    for at, other in _equal_pairs(text, heard, scores, jumps):
        first, other_first, size = runs[-1] if runs else (0, 0, 0)
        if size and (at, other) == (first + size, other_first + size):
            runs[-1] = (first, other_first, size + 1)
        else:
            runs.append((at, other, 1))
    return runs


def _alignment_scores(text: Sequence[int], heard: Sequence[int], jumps: Array) -> Array:
    """At [i, j], the best score of text[:i] against heard[:j]."""
    others = np.array(heard)
    scores = np.zeros((len(text) + 1, len(heard) + 1), np.int32)
    scores[0, 1:] = -jumps[0]
    best_above = scores[0].copy()
    for i, word in enumerate(text, 1):
        paired = scores[i - 1, :-1] + np.where(others == word, _SAME, _OTHER)
        row = np.maximum(best_above - _JUMP, scores[i - 1] + _ALONE)  # text that was not heard
        row[1:] = np.maximum(row[1:], paired)
        row[1:] = np.maximum(row[1:], row[:-1] + _ALONE)  # a word that the text lacks
        scores[i] = np.maximum(row, np.maximum.accumulate(row) - jumps[i])  # a passage that it lacks
        np.maximum(best_above, scores[i], out=best_above)
    return scores


def _equal_pairs(text: Sequence[int], heard: Sequence[int], scores: Array, jumps: Array) -> list[tuple[int, int]]:
    """The places of the equal words on the best path, which is traced back from the end."""
    pairs = []
    i, j = len(text), len(heard)
    while i and j:
        same = text[i - 1] == heard[j - 1]
        if scores[i, j] == scores[i - 1, j - 1] + (_SAME if same else _OTHER):
            i, j = i - 1, j - 1
            if same:
                pairs.append((i, j))
        elif scores[i, j] == scores[i - 1, j] + _ALONE:
            i -= 1
        elif scores[i, j] == scores[i, j - 1] + _ALONE:
            j -= 1
        elif scores[i, j] == scores[i, :j].max() - jumps[i]:
            j = int(scores[i, :j].argmax())
        else:
            i = int(scores[:i, j].argmax())
    return pairs[::-1]
