"""Made-up conversations, from recordings of one voice each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.signal import fftconvolve, resample_poly

from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats
from earmark.training.speaker.voices import channels, curves

# Resampling ratios: a voice that is played slower or faster is a new voice.
SPEEDS = ((1, 1), (10, 9), (9, 10), (6, 5), (5, 6))
_SHARED_SPEEDS, _SEPARATE_SPEEDS = (0, 0, 1), (0, 0, 1, 2, 3, 4)  # a pass over the voices for each
_PARTS = 2  # scenes that a voice is in, so that neither its room nor its company tells who it is
_COLOURED = 0.8  # the share of turns with a place and microphone as if from another sitting; half that in one room
_COLOUR = (1.0, 5.0)  # dB by which that changes the spectrum
_REFLECTIONS, _DELAYS, _REFLECTED = 4, (8, 200), 0.35  # from a desk or a wall: how many, samples later, and how strong
_BINS = 257
_LEVEL = 0.05
_TURN = (1.0, 10.0)  # seconds
_PEOPLE = (1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6)  # in a scene
_SHORT, _LONG = 12, 36  # seconds that a voice gives: the second if it has that much to spare


class Turn(NamedTuple):
    first: int  # in samples
    stop: int
    speaker: int


def all_scenes(rng: np.random.Generator, voices: Sequence[Samples]) -> Iterator[tuple[Samples, list[Turn]]]:
    """What a head learns from."""
    for shared, speeds in ((True, _SHARED_SPEEDS), (False, _SEPARATE_SPEEDS)):
        for speed in speeds:
            yield from scenes(rng, voices, speed, shared)


def scenes(
    rng: np.random.Generator, voices: Sequence[Samples], speed: int = 0, shared: bool = True
) -> Iterator[tuple[Samples, list[Turn]]]:
    """One pass over the voices, at one of the SPEEDS."""
    roles = []
    for number, voice in enumerate(voices):
        size = RATE * (_LONG if len(voice) > 1.2 * _LONG * RATE else _SHORT)
        first = int(rng.integers(max(1, len(voice) - size)))
        samples = resample_poly(voice[first : first + size].astype(np.float32), *SPEEDS[speed])
        count = _PARTS if len(samples) > 2 * _PARTS * RATE else 1
        roles += [(speed * len(voices) + number, part) for part in np.array_split(samples, count)]
    order = rng.permutation(len(roles)).tolist()
    while order:
        count = rng.choice(_PEOPLE)
        yield scene(rng, [roles[index] for index in order[:count]], shared)
        del order[:count]


def scene(
    rng: np.random.Generator, roles: Sequence[tuple[int, Samples]], shared: bool = True
) -> tuple[Samples, list[Turn]]:
    """If `shared`, the people have one room, noise and line. Otherwise each turn has its own, as in a news report."""
    lines = []
    for speaker, samples in roles:
        lengths = np.exp(rng.uniform(np.log(_TURN[0]), np.log(_TURN[1]), 1 + len(samples) // RATE))
        cuts = np.cumsum(RATE * lengths).astype(int)
        lines += [(speaker, line) for line in np.split(samples, cuts[cuts < len(samples) - RATE // 2])]
    room = _room(rng)
    sound = np.zeros(sum(len(line) + RATE for _, line in lines), np.float32)
    turns, now = [], 0
    for index in rng.permutation(len(lines)):
        speaker, line = lines[index]
        if rng.random() < (_COLOURED / 2 if shared else _COLOURED):
            line = _coloured(rng, line)
        line = _spoken_in(rng, line, room) if shared else _transmitted(rng, _spoken_in(rng, line, _room(rng)))
        sound[now : now + len(line)] += line * 10 ** rng.normal(0, 0.2)
        turns.append(Turn(now, now + len(line), speaker))
        now += len(line) + int(RATE * rng.uniform(-0.15, 0.5))
    sound = sound[: turns[-1].stop]
    return _transmitted(rng, sound) if shared else sound, turns


def _room(rng: np.random.Generator) -> tuple[float, float]:
    """Its time of decay, and the power of its echo against the direct sound. Half have none."""
    return rng.uniform(0.15, 0.7), 10 ** rng.uniform(-1.5, 0) * (rng.random() < 0.5)


def _coloured(rng: np.random.Generator, line: Samples) -> Samples:
    response = np.zeros(_DELAYS[1], np.float32)
    response[0] = 1
    response[rng.integers(*_DELAYS, _REFLECTIONS)] = rng.normal(0, rng.uniform(0, _REFLECTED), _REFLECTIONS)
    line = filtered(line, curves(rng, 1, _BINS, rng.uniform(*_COLOUR))[0, 0])
    return np.asarray(fftconvolve(line, response)[: len(line)], np.float32)


def _spoken_in(rng: np.random.Generator, line: Samples, room: tuple[float, float]) -> Samples:
    """From some place in the room."""
    decay, wetness = room
    line = filtered(line, curves(rng, 1, _BINS, 1.0)[0, 0])
    if wetness:
        line = fftconvolve(line, _response(rng, decay, wetness * 10 ** rng.uniform(-0.3, 0.3)))[: len(line)]
    return np.asarray(line * (_LEVEL / (line.std() + 1e-9)), np.float32)


def _transmitted(rng: np.random.Generator, sound: Samples) -> Samples:
    """With noise, through a microphone and a line."""
    colour = curves(rng, 1, _BINS, 5)[0, 0] * np.geomspace(1, 0.005, _BINS, dtype=np.float32)
    noise = filtered(rng.standard_normal(len(sound), np.float32), colour)
    noise *= _LEVEL * 10 ** (-rng.uniform(10, 45) / 20) / noise.std()
    return filtered(sound + noise, channels(rng, 1, _BINS)[0, 0])


def filtered(samples: Samples, gains: Floats) -> Samples:
    """`gains` are of power, at even steps from 0 Hz to half the rate."""
    size = fft.next_fast_len(len(samples) + 512, real=True)
    response = np.interp(np.linspace(0, 1, size // 2 + 1), np.linspace(0, 1, len(gains)), np.sqrt(gains))
    return np.asarray(fft.irfft(fft.rfft(samples, size) * response.astype(np.float32), size)[: len(samples)])


def _response(rng: np.random.Generator, decay: float, wetness: float) -> Floats:
    """A room's impulse response: the direct sound, then noise that falls by 60 dB in `decay` seconds."""
    times = np.arange(int(0.7 * decay * RATE)) / RATE
    response = rng.standard_normal(len(times)) * 10 ** (-3 * times / decay)
    response[: rng.integers(20, 160)] = 0
    response *= np.sqrt(wetness / np.square(response).sum())
    response[0] = 1
    return np.asarray(response, np.float32)
