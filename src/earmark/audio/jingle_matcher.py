"""Finding each airing of a known jingle, by the correlation of its spectrogram's fine detail with the sound's."""

from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.arrays import sum_by
from earmark.audio.decoding import Recording, Samples
from earmark.audio.music import BINS, LABEL, WINDOW, partials
from earmark.audio.spectra import FRAME, HOP, Floats, Stepper, moving_mean, power_spectra
from earmark.errors import InputError
from earmark.transcript import Span

SHORTEST, LONGEST = 0.5, 120.0  # seconds of a sample
_QUIETEST_SHARE, _QUIETEST = 1 / 500, 1e-4  # of a sample's loudest frame, and of full scale; less is silence
_DEEPEST_VALLEY = -0.5  # of the log spectrum under its envelope
_ENVELOPE_REACH = 5  # frames
_BAND_EXPONENT, _MOMENT_EXPONENT = 0.15, 0.1  # a band's weight and a frame's are their powers raised to these
_HELD = 0.8  # the share of a jingle's mean spectrum that is taken off its pattern
_PARTS = 3  # of equal weight, which are scored apart
_MATCH = 0.24  # the least score of an airing, where the sample itself has 1
_SHORT = 0.07  # is added to that for a sample of one second, which matches more by accident
_WEAKEST_PART = 0.3  # the share of its score that each of an airing's parts must reach
_RIVALRY = 1 / 3  # of a jingle's length: matches that start so close together are one airing
_SPACING = 0.9  # of its length: the least from one airing's start to the next
_BATCH = 256  # frames


def detail_stream() -> Stepper:
    """Each row is the detail of two frames, side by side."""
    return Stepper(lambda samples: _detail(samples).reshape(-1, 2 * BINS), 1, 2 * BINS)


def _detail(samples: Samples) -> Floats:
    """Peaks count and valleys do not, since noise and other sounds fill the valleys."""
    peaks = np.maximum(partials(power_spectra(samples, WINDOW)), _DEEPEST_VALLEY)
    peaks -= peaks.mean(axis=1, keepdims=True)
    return np.asarray(peaks / (np.linalg.norm(peaks, axis=1, keepdims=True) + 1), np.float32)


class Jingle(NamedTuple):
    name: str  # its file's, without the extension
    samples: Samples  # without the silence around them


def read_jingles(samples: Iterable[Path | Jingle]) -> list[Jingle]:
    """Each file once, however often it is named. Those that have been read already pass through.

    An airing is known by its jingle's name alone, so a name that is taken gets a number.
    """
    jingles: list[Jingle] = []
    paths = set()
    for sample in samples:
        if isinstance(sample, Jingle):
            jingles.append(sample)
        elif (path := Path(sample)).resolve() not in paths:
            paths.add(path.resolve())
            name = _free_name(path.stem, {LABEL, *(jingle.name for jingle in jingles)})
            jingles.append(Jingle(name, read_sample(path)))
    return jingles


def _free_name(stem: str, taken: set[str]) -> str:
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def read_sample(path: Path) -> Samples:
    recording = Recording(path)
    if recording.duration > LONGEST:
        raise InputError(f"the jingle {path} is longer than {LONGEST:.0f} s: cut it down to the jingle itself")
    samples = recording.samples()
    levels = samples[: len(samples) // HOP * HOP].reshape(-1, HOP).std(axis=1)
    silence = max(levels.max(initial=0) * _QUIETEST_SHARE, _QUIETEST)
    audible = np.flatnonzero(levels > silence)
    first, stop = (audible[0], audible[-1] + 1) if len(audible) else (0, 0)
    if (stop - first) * FRAME < SHORTEST:
        raise InputError(f"the jingle {path} has less than {SHORTEST} s of sound: give a longer sample")
    return samples[first * HOP : stop * HOP]


def _weights(samples: Samples) -> Floats:
    """(frames, BINS). Loud moments and bands count for more, since noise and voices cover the quiet ones."""
    envelope = moving_mean(power_spectra(samples, WINDOW)[:, :BINS], _ENVELOPE_REACH)
    loudness = envelope.mean(axis=1, keepdims=True)
    return np.asarray(envelope**_BAND_EXPONENT * loudness**_MOMENT_EXPONENT)


def _pattern(samples: Samples) -> tuple[Floats, NDArray[np.intp]]:
    """What a sound's detail is multiplied by, (frames, BINS), and each frame's part. The sample scores 1 in each."""
    detail, weights = _detail(samples), _weights(samples)
    # A chord that is merely held, or hum, should not match; but a jingle that is one chord must keep something.
    pattern = (detail - np.float32(_HELD) * detail.mean(axis=0)) * weights
    weight_so_far = np.cumsum(weights.sum(axis=1)) / weights.sum()
    parts = np.minimum((_PARTS * weight_so_far).astype(np.intp), _PARTS - 1)
    own_scores = np.bincount(parts, (pattern * detail).sum(axis=1), _PARTS)
    scales = np.maximum(own_scores, 1e-9)[parts, None]
    return (pattern / scales).astype(np.float32), parts


class _Candidate(NamedTuple):
    start: int  # its first frame
    score: float


class Matcher:
    """Turns the rows of `detail_stream` into the airings of one jingle. Every frame is tried as an airing's start."""

    def __init__(self, jingle: Jingle) -> None:
        self.name = jingle.name
        self._pattern, self._parts = _pattern(jingle.samples)
        self._length = len(self._pattern)
        self._least_score = _MATCH + _SHORT / (self._length * FRAME)
        self._open_scores = np.zeros((self._length - 1, _PARTS))  # so far, of the airings that would be under way
        self._first_open = 1 - self._length  # the start of the earliest of them
        self._best: _Candidate | None = None  # not given out yet
        self._free = self._first_open  # the frame from which the next airing may start

    @property
    def decided(self) -> float:
        """The time before which no further airing will be found to start."""
        return FRAME * (self._best.start if self._best else self._first_open)

    def feed(self, rows: Floats) -> list[Span]:
        """The airings that can no longer be beaten by one that starts a little later."""
        frames = rows.reshape(-1, BINS)
        airings = []
        for first in range(0, len(frames), _BATCH):
            airings += self._match(frames[first : first + _BATCH])
        return airings

    def close(self) -> list[Span]:
        """The last airing, which the end of the sound may have cut short."""
        return self.feed(np.zeros((2 * self._length, BINS), np.float32))

    def _match(self, frames: Floats) -> list[Span]:
        part_scores = self._completed_scores(frames)
        scores = part_scores.mean(axis=1)
        is_whole = part_scores.min(axis=1) > _WEAKEST_PART * scores
        airings = []
        for index in np.flatnonzero((scores > self._least_score) & is_whole).tolist():
            candidate = _Candidate(self._first_open + index, float(scores[index]))
            airings += self._release(candidate.start)
            is_better = self._best is None or candidate.score > self._best.score
            if is_better and candidate.start >= self._free:
                self._best = candidate
        self._first_open += len(frames)
        return airings + self._release(self._first_open)

    def _completed_scores(self, frames: Floats) -> NDArray[np.float64]:
        """(frames, parts): the scores of the airing that would end with each frame."""
        products = frames @ self._pattern.T
        # Each product adds to one part of the airing in which that frame would meet that row of the pattern.
        airings = np.arange(len(frames))[:, None] + np.arange(self._length)[::-1]
        cells = _PARTS * airings + self._parts
        cell_count = _PARTS * (len(frames) + self._length - 1)
        scores = sum_by(cells.ravel(), products.ravel(), cell_count).reshape(-1, _PARTS)
        scores[: len(self._open_scores)] += self._open_scores
        self._open_scores = scores[len(frames) :]
        return scores[: len(frames)]

    def _release(self, now: int) -> list[Span]:
        """The best candidate, once no rival can start any more."""
        if self._best is None or now <= self._best.start + _RIVALRY * self._length:
            return []
        start, self._best = self._best.start, None
        self._free = start + int(_SPACING * self._length)
        return [Span(round(start * FRAME, 2), round((start + self._length) * FRAME, 2), self.name)]
