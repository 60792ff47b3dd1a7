"""Packing a recording's speech into the windows that a recogniser reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark.audio.decoding import Recording, Samples
from earmark.audio.vad import STEP, runs, speech_spans
from earmark.recognition.recognizer import Clip
from earmark.transcript import Span, Word

_CHOICE = int(7 / STEP)  # a window ends at the best pause in its last seconds
_MARGIN = round(0.25 / STEP)  # kept on each side of speech, so longer pauses shrink to twice this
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


def pack(probabilities: Samples, skip: Sequence[Span] = (), longest: float = 29.5) -> list[Window]:
    """Windows over all the speech outside `skip`, given its probability in each step."""
    kept = np.zeros(len(probabilities), bool)
    for span in speech_spans(probabilities):
        spoken = steps_of(span)
        kept[max(0, spoken.start - _MARGIN) : spoken.stop + _MARGIN] = True
    for span in skip:
        kept[steps_of(span)] = False
    for first, stop in runs(kept):
        kept[first:stop] = bool(speech_spans(probabilities[first:stop]))  # not a margin whose speech was skipped
    steps = np.flatnonzero(kept)
    if not len(steps):
        return []
    quiet = np.convolve(1 - probabilities[steps], np.hanning(2 * _MARGIN + 3))[_MARGIN + 1 :][: len(steps)]
    merit = quiet + 2 * np.minimum(np.diff(steps, prepend=steps[0]) * STEP, 1)  # of a cut just before each step
    windows, first = [], 0
    while first < len(steps):
        stop = first + int(longest / STEP)
        if stop < len(steps):
            stop -= _CHOICE - int(np.argmax(merit[stop - _CHOICE : stop] + np.linspace(0, 3, _CHOICE)))
        pieces = np.split(steps[first:stop], np.flatnonzero(np.diff(steps[first:stop]) > 1) + 1)
        windows.append(Window(tuple(Span(int(piece[0]) * STEP, int(piece[-1] + 1) * STEP) for piece in pieces)))
        first = stop
    return windows
