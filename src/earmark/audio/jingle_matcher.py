"""Finding each airing of a known jingle, by the correlation of its spectrogram's fine detail with the sound's."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from earmark.audio.decoding import Recording, Samples
from earmark.audio.music import BINS, WINDOW, partials
from earmark.audio.spectra import FRAME, HOP, Floats, Stepper, moving_mean, power_spectra
from earmark.errors import InputError
from earmark.transcript import Span

SECONDS = (0.5, 120.0)  # how short and how long a sample may be
_MATCH = 0.24  # the least score of an airing, where the sample itself has 1
_SHORT = 0.07  # is added to that for a sample of one second, which matches more by accident
_PART = 0.3  # the share of its score that an airing's weakest third must reach
_BATCH = 256  # frames


def detail_stream() -> Stepper:
    """Each row is the detail of two frames, side by side."""
    return Stepper(lambda samples: _detail(samples).reshape(-1, 2 * BINS), 1, 2 * BINS)


def _detail(samples: Samples) -> Floats:
    """Peaks count and valleys do not, since noise and other sounds fill the valleys."""
    peaks = np.maximum(partials(power_spectra(samples, WINDOW)), -0.5)
    peaks -= peaks.mean(axis=1, keepdims=True)
    return np.asarray(peaks / (np.linalg.norm(peaks, axis=1, keepdims=True) + 1), np.float32)


class Jingle(NamedTuple):
    name: str  # its file's, without the extension
    samples: Samples  # without the silence around them


def read_jingles(samples: Iterable[Path | Jingle]) -> list[Jingle]:
    """Each file once, however often it is named. Those that have been read already pass through."""
    jingles, paths = [], set()
    for sample in samples:
        if isinstance(sample, Jingle):
            jingles.append(sample)
        elif (path := Path(sample)) not in paths:
            paths.add(path)
            jingles.append(Jingle(path.stem, read_sample(path)))
    return jingles


def read_sample(path: Path) -> Samples:
    recording = Recording(path)
    if recording.duration > SECONDS[1]:
        raise InputError(f"the jingle {path} is longer than {SECONDS[1]:.0f} s: cut it down to the jingle itself")
    samples = recording.samples()
    levels = samples[: len(samples) // HOP * HOP].reshape(-1, HOP).std(axis=1)
    audible = np.flatnonzero(levels > max(levels.max(initial=0) / 500, 1e-4))
    if not len(audible) or (audible[-1] + 1 - audible[0]) * FRAME < SECONDS[0]:
        raise InputError(f"the jingle {path} has less than {SECONDS[0]} s of sound: give a longer sample")
    return samples[audible[0] * HOP : (audible[-1] + 1) * HOP]


class Matcher:
    """Turns the rows of `detail_stream` into the airings of one jingle."""

    def __init__(self, jingle: Jingle) -> None:
        self.name = jingle.name
        detail = _detail(jingle.samples)
        self._length = len(detail)
        # Loud moments and bands count for more, since noise and voices cover the quiet ones.
        envelope = moving_mean(power_spectra(jingle.samples, WINDOW)[:, :BINS], 5)
        weights = envelope**0.15 * envelope.mean(axis=1, keepdims=True) ** 0.1
        # A chord that is merely held, or hum, should not match; but a jingle that is one chord must keep something.
        pattern = (detail - np.float32(0.8) * detail.mean(axis=0)) * weights
        self._thirds = np.minimum(2, (3 * np.cumsum(weights.sum(axis=1)) / weights.sum()).astype(int))
        perfect = np.bincount(self._thirds, (pattern * detail).sum(axis=1), 3)
        self._pattern = (pattern / np.maximum(perfect, 1e-9)[self._thirds, None]).astype(np.float32)
        self._least = _MATCH + _SHORT / (self._length * FRAME)
        self._sums = np.zeros((self._length - 1, 3))  # of each third, for the airings that would be under way
        self._start = 1 - self._length  # the first frame of the earliest of them
        self._best: tuple[float, int] | None = None  # the score and first frame of an airing not given out yet
        self._free = self._start  # the frame from which the next airing may start

    @property
    def decided(self) -> float:
        """The time before which no further airing will be found to start."""
        return FRAME * (self._best[1] if self._best else self._start)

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
        products = frames @ self._pattern.T
        # Each product adds to one third of the airing in which that frame would meet that row of the pattern.
        airings = np.arange(len(frames))[:, None] + np.arange(self._length)[::-1]
        places = 3 * airings + self._thirds
        size = len(frames) + self._length - 1
        sums = np.bincount(places.ravel(), products.ravel(), 3 * size).astype(float).reshape(size, 3)
        sums[: len(self._sums)] += self._sums
        whole, self._sums = sums[: len(frames)], sums[len(frames) :]
        score, found = whole.mean(axis=1), []
        matches = (score > self._least) & (whole.min(axis=1) > _PART * score)
        for index in np.flatnonzero(matches).tolist():
            start = self._start + index
            found += self._release(start)
            if start >= self._free and (self._best is None or score[index] > self._best[0]):
                self._best = (float(score[index]), start)
        self._start += len(frames)
        return found + self._release(self._start)

    def _release(self, now: int) -> list[Span]:
        if self._best is None or now <= self._best[1] + self._length / 3:
            return []
        start, self._best = self._best[1], None
        self._free = start + self._length * 9 // 10
        return [Span(round(start * FRAME, 2), round((start + self._length) * FRAME, 2), self.name)]
