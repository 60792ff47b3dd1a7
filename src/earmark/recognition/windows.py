"""Packing a recording's speech into the windows that a recogniser reads."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.audio.decoding import RATE, Recording, Samples
from earmark.audio.vad import STEP, runs, speech_spans
from earmark.recognition.recognizer import Clip
from earmark.transcript import Span, Word

_CHOICE = int(7 / STEP)  # a window ends at the best pause in its last seconds
_MARGIN = round(0.25 / STEP)  # kept on each side of speech, so longer pauses shrink to twice this
_LEAST_CONTEXT, CONTEXT = 8 * STEP, 31 * STEP  # seconds that a window may reach past a cut in speech
_SHORTEST = int(2 / STEP)  # no change of speaker leaves a window with less, which would lack context
_SNAP = int(0.6 / STEP)  # how far from a change of speaker its cut may lie
_DIP = 1.0  # the least merit of such a cut: under it, a word would be split
_LEVEL, _FAINT = 0.05, 0.15  # the least loudness of a window, and of a piece against the loudest in it


class Window(NamedTuple):
    """Stretches of the recording, played one after the other."""

    pieces: tuple[Span, ...]

    @property
    def duration(self) -> float:
        return sum(piece.end - piece.start for piece in self.pieces)

    def clip(self, recording: Recording, probabilities: Samples) -> Clip:
        samples = [recording.samples(piece.start, piece.end) for piece in self.pieces]
        speech = [probabilities[steps_of(piece)] for piece in self.pieces]
        return Clip(np.concatenate(_levelled(samples)), np.concatenate(speech))

    def with_context(self, recording: Recording, probabilities: Samples) -> "Window":
        """Reaching past each end that lies in speech, to a lull. Parakeet often drops a clip that starts in a word."""
        pieces, last = list(self.pieces), len(probabilities) - 1
        start, end = pieces[0].start, pieces[-1].end
        if start > 0 and probabilities[min(steps_of(pieces[0]).start, last)] > 0.5:
            pieces[0] = pieces[0]._replace(start=_lull(recording, start - CONTEXT, start - _LEAST_CONTEXT))
        if probabilities[min(steps_of(pieces[-1]).stop, last)] > 0.5:
            pieces[-1] = pieces[-1]._replace(end=_lull(recording, end + _LEAST_CONTEXT, end + CONTEXT))
        return Window(tuple(pieces))

    def parted(self, probabilities: Samples, changes: Sequence[float], shortest: float) -> list["Window"]:
        """Cut at the times of `changes`, as `pack` would have if it had known them."""
        steps = np.concatenate([np.arange(*steps_of(piece).indices(len(probabilities))) for piece in self.pieces])
        return _packed(probabilities, steps, len(steps), changes, shortest)

    def holds(self, word: Word) -> bool:
        """A word across an end is rather held by both windows than by neither."""
        start, end = word.start or 0.0, word.end or 0.0
        third = (end - start) / 3
        return end - third >= self.pieces[0].start and start + third <= self.pieces[-1].end

    def in_recording(self, times: Array) -> Array:
        """From the window's clock to the recording's."""
        starts, ends = np.array([piece[:2] for piece in self.pieces]).T
        openings = np.cumsum(ends - starts) - (ends - starts)
        return np.asarray(times + (starts - openings)[np.searchsorted(openings[1:], times, "right")])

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


def _lull(recording: Recording, start: float, end: float) -> float:
    """The quietest step between the times, or the recording's end where they pass it."""
    if start <= 0 or end >= recording.duration:
        return 0.0 if start <= 0 else recording.duration
    size = round(STEP * RATE)
    samples = recording.samples(start - STEP / 2, end + STEP / 2)
    steps = samples[: len(samples) // size * size].reshape(-1, size)
    return start + int(np.square(steps).sum(axis=1).argmin()) * STEP


def _levelled(pieces: Sequence[Samples]) -> list[Samples]:
    """Recognisers pass over speech that is very quiet, or far quieter than what lies beside it."""
    levels = np.array([_loudness(piece) for piece in pieces])
    wanted = np.where(levels < _FAINT * levels.max(), levels.max() / 2, levels) * max(1, _LEVEL / levels.max())
    return [piece * gain for piece, gain in zip(pieces, (wanted / levels).tolist(), strict=True)]


def _loudness(samples: Samples) -> float:
    """The root mean square of its loudest quarter of a second."""
    blocks = np.array_split(samples, len(samples) // (RATE // 4) + 1)
    power = max(float(np.dot(block, block)) / max(1, len(block)) for block in blocks)
    return math.sqrt(power) + 1e-5


def steps_of(span: Span) -> slice:
    return slice(max(0, round(span.start / STEP)), max(0, round(span.end / STEP)))


def pack(
    probabilities: Samples,
    within: Span,
    longest: float,
    skip: Sequence[Span] = (),
    changes: Sequence[float] = (),
    shortest: float = 2.0,
) -> list[Window]:
    """Windows over all the speech `within` a span and outside `skip`, given its probability in each step.

    Each ends at the first of the times of `changes` that leaves it `shortest` seconds, or else at the best
    pause towards its end.
    """
    return _packed(probabilities, _kept_steps(probabilities, within, skip), int(longest / STEP), changes, shortest)


def _packed(probabilities: Samples, steps: Array, size: int, changes: Sequence[float], shortest: float) -> list[Window]:
    """The `steps` in windows of at most `size` of them."""
    if not len(steps):
        return []
    merit = _cut_merit(probabilities, steps)
    cuts = _cuts_at(changes, steps, merit)
    choice = min(_CHOICE, size * 2 // 3)
    windows, first = [], 0
    while first < len(steps):
        stop = first + size
        index = bisect_left(cuts, first + shortest / STEP)
        if index < len(cuts) and cuts[index] <= min(stop, len(steps) - _SHORTEST):
            stop = cuts[index]
        elif stop < len(steps):
            stop = min(stop, len(steps) - min(_SHORTEST, size // 4))  # no scrap is left for the last window
            stop -= choice - int(np.argmax(merit[stop - choice : stop] + np.linspace(0, 3, choice)))
        pieces = np.split(steps[first:stop], np.flatnonzero(np.diff(steps[first:stop]) > 1) + 1)
        windows.append(Window(tuple(Span(int(piece[0]) * STEP, int(piece[-1] + 1) * STEP) for piece in pieces)))
        first = stop
    return windows


def _kept_steps(probabilities: Samples, within: Span, skip: Sequence[Span]) -> Array:
    """The indexes of the steps that hold speech, or lie in its margins."""
    inside = steps_of(within._replace(end=min(within.end, len(probabilities) * STEP)))
    kept = np.zeros(inside.stop, bool)
    for span in speech_spans(probabilities[inside]):
        spoken = steps_of(span)
        kept[inside][max(0, spoken.start - _MARGIN) : spoken.stop + _MARGIN] = True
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


def _cuts_at(times: Sequence[float], steps: Array, merit: Array) -> list[int]:
    """The places of the times among the steps, each moved to the best pause nearby."""
    cuts = []
    for place in np.searchsorted(steps, np.array(times) / STEP).tolist():
        if 0 < place < len(steps):
            first = max(0, place - _SNAP)
            best = first + int(np.argmax(merit[first : place + _SNAP]))
            if merit[best] > _DIP:
                cuts.append(best)
    return sorted(cuts)
