"""Random music and random noise for the music detector to learn from: scales, chords, rhythms and instruments."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from earmark.audio.decoding import RATE, Samples
from earmark.training.speaker.voices import curves

_Instrument = Callable[[float, float], Samples]  # from a pitch in hertz and a length in seconds
_TIME = np.arange(12 * RATE, dtype=np.float32) / RATE
_TURN = np.float32(2 * np.pi)
_TABLE = 1024
_SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 3, 5, 7, 10), (0, 2, 4, 7, 9), (0, 2, 3, 5, 7, 8, 11))


def between(rng: Generator, low: float, high: float) -> float:
    """Evenly on a logarithmic scale."""
    return float(low * (high / low) ** rng.random())


def levelled_to(samples: Samples, decibels: float = 0) -> Samples:
    return samples * np.float32(10 ** (decibels / 20) / (samples.std() + 1e-9))


def coloured(rng: Generator, samples: Samples, decibels: float, tilt: float = 0, echo: float = 0) -> Samples:
    """Through a random filter that falls by `tilt` times 6 dB an octave, and a room that rings for `echo` seconds."""
    spectrum = np.fft.rfft(samples, norm="ortho")
    gains = np.sqrt(curves(rng, 1, 257, decibels)[0, 0]) / np.arange(1, 258) ** tilt
    spectrum *= np.interp(np.linspace(0, 256, len(spectrum)), np.arange(257), gains).astype(np.float32)
    if echo:
        time = _TIME[: min(len(samples), int(echo * RATE))]
        tail = rng.standard_normal(len(time), np.float32) * np.exp(-6.9 / echo * time)
        tail *= between(rng, 0.15, 1.5) / np.linalg.norm(tail)
        spectrum *= 1 + np.fft.rfft(tail, len(samples), norm="ortho") * len(samples) ** 0.5
    return levelled_to(np.fft.irfft(spectrum, len(samples), norm="ortho").astype(np.float32))


def _instrument(rng: Generator) -> _Instrument:
    """Plucked, struck, bowed, blown or electronic, by its envelope, partials, vibrato and doubling."""
    orders = np.arange(1, 81)
    strengths = orders ** -rng.uniform(0.3, 2.5) * np.exp(rng.normal(0, rng.random(), 80) + 6.3j * rng.random(80))
    strengths[1::2] *= 0.1 if rng.random() < 0.2 else 1
    body = np.sqrt(curves(rng, 1, 81, rng.uniform(0, 6))[0, 0])
    struck, bell = rng.random() < 0.5, rng.uniform(1, 5) if rng.random() < 0.15 else 0
    attack, release = between(rng, 0.002, 0.02 if struck else 0.4), between(rng, 0.02, 0.5)
    fading, dulling = (between(rng, 0.7, 14), between(rng, 1, 20)) if struck else (0.1, between(rng, 0.05, 3))
    vibrato = between(rng, 0.002, 0.025) * (rng.random() < (0.1 if struck else 0.55))
    rate, scoop = rng.uniform(4, 7), between(rng, 0.03, 0.3) * (rng.random() < 0.35)
    detunings = 1 + rng.normal(0, between(rng, 0.001, 0.008), rng.choice([1, 1, 2, 3]))
    hiss = rng.standard_normal(len(_TIME), np.float32) * np.float32(between(rng, 0.002, 0.5))
    sweep, sliding = between(rng, 0.5, 8) * (rng.random() < 0.35), between(rng, 6, 30)

    def play(pitch: float, seconds: float) -> Samples:
        time = _TIME[: int((min(seconds, 6 / fading) + release) * RATE)]
        partials = np.append(0, strengths * np.interp(orders * pitch / 100, np.arange(81), body, right=0))
        closed = 4 / (1 + ((np.arange(81) * pitch - between(rng, 300, 3000)) / 200) ** 2)
        tables = np.fft.irfft([partials, partials * (closed if sweep else np.append(1, orders) ** -1.5)], _TABLE)
        bright, dull = (tables / (tables[0].std() + 1e-12)).astype(np.float32)
        warped = (
            time
            + vibrato / 6.3 / rate * np.sin(_TURN * rate * time)
            + scoop * rng.normal() / sliding * np.exp(-sliding * time)
        )
        brightness = np.sin(sweep * time * np.pi) ** 2 if sweep else np.exp(-dulling * time)
        sound = hiss[: len(time)].copy()
        for detuning in detunings.tolist():
            turns = warped * (pitch * detuning) + rng.random()
            if bell:
                sound += np.sin(_TURN * turns + 2 * brightness * np.sin(_TURN * bell * turns))
            else:
                index = (turns * _TABLE).astype(np.int32) & (_TABLE - 1)
                sound += dull.take(index) + brightness * (bright - dull).take(index)
        envelope = np.minimum(np.minimum(time / attack, (time[-1] - time) / release), 1) * np.exp(-fading * time)
        return np.asarray(sound * envelope, np.float32)

    return play


def _hit(rng: Generator) -> Samples:
    """A kick, tom, snare or cymbal, or any knock."""
    time = _TIME[:8000]
    pitch = between(rng, 45, 400)
    skin = np.sin(_TURN * pitch * (time - rng.uniform(0, 0.06) * np.exp(-30 * time)))
    rattle = coloured(rng, rng.standard_normal(len(time), np.float32), 5, rng.uniform(-1, 1))
    sound = skin * (rng.random() < 0.6) + rattle * between(rng, 0.02, 2)
    return levelled_to(sound * np.exp(-between(rng, 6, 70) * time))


def _add(track: Samples, sound: Samples, start: float, gain: float) -> None:
    part = track[max(0, int(start * RATE)) :][: len(sound)]
    part += sound[: len(part)] * np.float32(gain)


def _part(rng: Generator, length: int, beat: float, chords: list[int], hertz: Callable[[int], float]) -> Samples:
    """A bass line, chords, an arpeggio or a tune. A beat is the shortest note, and a chord lasts 16 of them."""
    track, play, role = np.zeros(length, np.float32), _instrument(rng), rng.integers(4)
    values = ((1, 2, 2, 4, 8), (2, 4, 8, 16, 16), (1, 1, 2), (1, 2, 2, 3, 4, 6, 8))[role]
    rhythm, held = rng.choice(values, rng.integers(1, 7)).tolist(), min(1.0, rng.uniform(0.4, 1.6))
    degree = base = int((0, 10, 12, 16)[role] + rng.integers(7))
    position = note = 0
    while position * beat * RATE < length:
        root, value = chords[position // 16 % len(chords)], rhythm[note % len(rhythm)]
        degree = int(np.clip(degree + rng.integers(-2, 3), base - 5, base + 5))
        degrees = (
            [root + 4 * (rng.random() < 0.2)],
            [base + root + n for n in (0, 2, 4)],
            [base + root + note % 4 * 2],
            [degree],
        )
        for pitch in map(hertz, degrees[role] if note == 0 or rng.random() < 0.92 else ()):
            _add(track, play(pitch, value * beat * held), position * beat + rng.normal(0, 0.006), rng.uniform(0.6, 1))
        position, note = position + value, note + 1
    track = levelled_to(track)
    return np.tanh(track * between(rng, 1, 30)) if rng.random() < 0.3 else track


def _sampled(rng: Generator, source: Samples) -> Samples:
    """A scrap of a real recording as a drum, so that the grain of a microphone or a codec is no sign of speech."""
    time = _TIME[: int(between(rng, 0.05, 0.2) * RATE)]
    places = rng.integers(len(source)) + time * RATE * between(rng, 0.4, 2.5)
    return levelled_to(source[places.astype(int) % len(source)] * np.sqrt(1 - time / time[-1]))


def _drums(rng: Generator, length: int, beat: float, source: Samples | None) -> Samples:
    track = np.zeros(length, np.float32)
    for _ in range(rng.integers(2, 6)):
        hit = _sampled(rng, source) if source is not None and rng.random() < 0.3 else _hit(rng)
        period, gain = rng.choice([1, 2, 4, 4, 8, 8]), between(rng, 0.15, 1)
        pattern = np.roll(np.arange(16) % period == 0, 2 * rng.integers(3)) ^ (rng.random(16) < 0.1)
        for position in np.flatnonzero(np.resize(pattern, int(length / RATE / beat))).tolist():
            _add(track, hit, position * beat, gain * rng.uniform(0.7, 1))
    return levelled_to(track)


def make_music(rng: Generator, seconds: float, source: Samples | None = None) -> Samples:
    """One to five instruments, with or without drums, in a room. Its standard deviation is 1."""
    length, beat = int(seconds * RATE), between(rng, 0.07, 0.28)
    scale, tonic = _SCALES[rng.integers(len(_SCALES))], between(rng, 38, 76)
    chords = rng.integers(0, 6, 4).tolist()

    def hertz(degree: int) -> float:
        return min(3000, tonic * float(2 ** (degree // len(scale) + scale[degree % len(scale)] / 12)))

    mix = np.zeros(length, np.float32)
    for _ in range(rng.choice([1, 1, 2, 3, 3, 4, 5])):
        mix += levelled_to(_part(rng, length, beat, chords, hertz), rng.uniform(-12, 0))
    if rng.random() < 0.65:
        mix = levelled_to(mix) + levelled_to(_drums(rng, length, beat, source), rng.uniform(-10, 14))
    if rng.random() < 0.4:
        mix = np.tanh(levelled_to(mix, rng.uniform(-6, 10)))
    if rng.random() < 0.3:
        mix += np.roll(mix, int(3 * beat * RATE)) * rng.uniform(0.2, 0.7)
    return coloured(rng, mix, 4, tilt=rng.uniform(-0.4, 0.5), echo=between(rng, 0.3, 3) * (rng.random() < 0.7))


def make_noise(rng: Generator, seconds: float) -> Samples:
    """Hiss or rumble, steady or in gusts, perhaps with a machine's hum, knocks or applause. Its deviation is 1."""
    length = int(seconds * RATE)
    noise = coloured(rng, rng.standard_normal(length, np.float32), 4, rng.uniform(0, 1.3))
    if rng.random() < 0.4:
        gusts = rng.normal(0, rng.random(), int(seconds * between(rng, 0.3, 8)) + 2)
        noise *= np.exp(np.interp(np.linspace(0, len(gusts) - 1, length), np.arange(len(gusts)), gusts))
    if rng.random() < 0.35:
        pitch = rng.choice([50, 60, 100, 120, between(rng, 30, 1000)])
        partials = rng.normal(size=40) * np.arange(1, 41) ** -rng.uniform(0.3, 3) * (np.arange(1, 41) * pitch < 7000)
        table = levelled_to(np.fft.irfft(np.append(0, partials), 8 * _TABLE).astype(np.float32), rng.uniform(-10, 25))
        noise += table.take((np.arange(length) * (pitch * len(table) / RATE)).astype(int) % len(table))
    if rng.random() < 0.4:
        knocks, hits = np.zeros(length, np.float32), [_hit(rng) for _ in range(3)]
        for start in rng.uniform(0, seconds, int(between(rng, 1, 40 * seconds))).tolist():
            _add(knocks, hits[rng.integers(3)], start, between(rng, 0.1, 1))
        noise += levelled_to(knocks, rng.uniform(0, 25))
    return levelled_to(noise)
