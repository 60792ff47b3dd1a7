"""Packing a recording's speech into the windows that a recogniser reads."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.audio.decoding import Recording, Samples
from earmark.audio.vad import STEP, runs, speech_spans
from earmark.recognition.recognizer import Clip
from earmark.transcript import Span, Word

_CHOICE = int(7 / STEP)  # a window ends at the best pause in its last seconds
_MARGIN = round(0.25 / STEP)  # kept on each side of speech, so longer pauses shrink to twice this
_SHORTEST = int(2 / STEP)  # no change of speaker leaves a window with less, which would lack context
_SNAP = int(0.6 / STEP)  # how far from a change of speaker its cut may lie
_DIP = 1.0  # the least merit of such a cut: under it, a word would be split
_MISSED = 1.0  # seconds of speech without a word


class Window(NamedTuple):
    """Stretches of the recording, played one after the other."""

    pieces: tuple[Span, ...]

    def clip(self, recording: Recording, probabilities: Samples) -> Clip:
        samples = [recording.samples(piece.start, piece.end) for piece in self.pieces]
        speech = [probabilities[steps_of(piece)] for piece in self.pieces]
        return Clip(np.concatenate(samples), np.concatenate(speech))

    def missed(self, words: Sequence[Word], probabilities: Samples) -> list[Span]:
        """The stretches between placed words that hold too much speech to be pauses."""
        edges = [self.pieces[0].start, *(time or 0.0 for w in words for time in (w.start, w.end)), self.pieces[-1].end]
        missed = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if end - start > _MISSED:
                parts = [Span(max(start, piece.start), min(end, piece.end)) for piece in self.pieces]
                parts = [part for part in parts if part.start < part.end]
                if sum(np.sum(probabilities[steps_of(part)] > 0.5) for part in parts) * STEP > _MISSED:
                    missed += parts
        return missed

    def placed(self, words: Sequence[Word]) -> list[Word]:
        """From the window's clock to the recording's. A word stays within the piece that holds its middle."""
        edges = np.cumsum([0, *(piece.end - piece.start for piece in self.pieces)]).tolist()
        placed = []
        for word in words:
            start, end = word.start or 0.0, word.end or 0.0
            index = int(np.searchsorted(edges[1:-1], (start + end) / 2))
            piece = self.pieces[index]
            start, end = (min(max(time - edges[index] + piece.start, piece.start), piece.end) for time in (start, end))
            placed.append(word._replace(start=round(start, 3), end=round(end, 3)))
        return placed


def steps_of(span: Span) -> slice:
    return slice(max(0, round(span.start / STEP)), max(0, round(span.end / STEP)))


def pack(
    probabilities: Samples, skip: Sequence[Span] = (), longest: float = 29.5, turns: Sequence[Span] = ()
) -> list[Window]:
    """Windows over all the speech outside `skip`, given its probability in each step.

    Each ends where the label of the `turns` changes, or else at the best pause towards its end.
    """
    steps = _kept_steps(probabilities, skip)
    if not len(steps):
        return []
    merit = _cut_merit(probabilities, steps)
    changes = _changes(turns, steps, merit)
    size = int(longest / STEP)
    choice = min(_CHOICE, size * 2 // 3)
    windows, first = [], 0
    while first < len(steps):
        stop = first + size
        change = bisect_left(changes, first + _SHORTEST)
        if change < len(changes) and changes[change] <= min(stop, len(steps) - _SHORTEST):
            stop = changes[change]
        elif stop < len(steps):
            stop -= choice - int(np.argmax(merit[stop - choice : stop] + np.linspace(0, 3, choice)))
        pieces = np.split(steps[first:stop], np.flatnonzero(np.diff(steps[first:stop]) > 1) + 1)
        windows.append(Window(tuple(Span(int(piece[0]) * STEP, int(piece[-1] + 1) * STEP) for piece in pieces)))
        first = stop
    return windows


def _kept_steps(probabilities: Samples, skip: Sequence[Span]) -> Array:
    """The indexes of the steps that hold speech, or lie in its margins."""
    kept = np.zeros(len(probabilities), bool)
    for span in speech_spans(probabilities):
        spoken = steps_of(span)
        kept[max(0, spoken.start - _MARGIN) : spoken.stop + _MARGIN] = True
    for span in skip:
        kept[steps_of(span)] = False
    for first, stop in runs(kept):
        kept[first:stop] = bool(speech_spans(probabilities[first:stop]))  # not a margin whose speech was skipped
    return np.flatnonzero(kept)


def _cut_merit(probabilities: Samples, steps: Array) -> Array:
    """How good a cut just before each of the steps would be: the quieter and the longer its pause, the better."""
    quiet = np.convolve(1 - probabilities[steps], np.hanning(2 * _MARGIN + 3))[_MARGIN + 1 :][: len(steps)]
    left_out = np.diff(steps, prepend=steps[0]) * STEP
    return np.asarray(quiet + 2 * np.minimum(left_out, 1))


def _changes(turns: Sequence[Span], steps: Array, merit: Array) -> list[int]:
    """Where among the steps the label changes, moved to the best pause nearby."""
    times = [turn.start for before, turn in pairwise(sorted(turns)) if turn.label != before.label]
    changes = []
    for place in np.searchsorted(steps, np.array(times) / STEP).tolist():
        first = max(0, place - _SNAP)
        best = first + int(np.argmax(merit[first : place + _SNAP]))
        if merit[best] > _DIP:
            changes.append(best)
    return sorted(changes)
