"""Random music and random noise for the music detector to learn from: scales, chords, rhythms and instruments."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from earmark._base.arrays import Array
from earmark.audio.decoding import RATE, Samples
from earmark.training.speaker.voices import curves

_TIME = np.arange(12 * RATE, dtype=np.float32) / RATE
_TURN = np.float32(2 * np.pi)
_TABLE = 1024  # samples in one period of a waveform
_ORDERS = np.arange(1, 81)  # of the partials
# For a bass line, chords, an arpeggio and a tune: the lengths of their notes in beats, and their lowest degrees.
_NOTE_VALUES = ((1, 2, 2, 4, 8), (2, 4, 8, 16, 16), (1, 1, 2), (1, 2, 2, 3, 4, 6, 8))
_REGISTERS = (0, 10, 12, 16)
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


def _sometimes(rng: Generator, value: float, share: float) -> float:
    return value if rng.random() < share else 0.0


class _Instrument:
    """Plucked, struck, bowed, blown or electronic, by its envelope, partials, vibrato and doubling."""

    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        falling = _ORDERS ** -rng.uniform(0.3, 2.5)
        unevenness = rng.normal(0, rng.random(), len(_ORDERS))
        phases = 6.3 * rng.random(len(_ORDERS))
        self._strengths = falling * np.exp(unevenness + 1j * phases)
        if rng.random() < 0.2:  # hollow, as a clarinet is
            self._strengths[1::2] *= 0.1
        self._body = np.sqrt(curves(rng, 1, len(_ORDERS) + 1, rng.uniform(0, 6))[0, 0])  # a gain each 100 Hz
        is_struck = rng.random() < 0.5
        self._bell = rng.uniform(1, 5) if rng.random() < 0.15 else 0  # its modulating frequency against the pitch
        self._attack = between(rng, 0.002, 0.02 if is_struck else 0.4)  # seconds
        self._release = between(rng, 0.02, 0.5)
        self._fading = between(rng, 0.7, 14) if is_struck else 0.1  # rates of decay, a second
        self._dulling = between(rng, 1, 20) if is_struck else between(rng, 0.05, 3)
        self._vibrato = _sometimes(rng, between(rng, 0.002, 0.025), 0.1 if is_struck else 0.55)  # a share of the pitch
        self._vibrato_rate = rng.uniform(4, 7)
        self._scoop = _sometimes(rng, between(rng, 0.03, 0.3), 0.35)  # how far off its pitch a note starts
        self._detunings = 1 + rng.normal(0, between(rng, 0.001, 0.008), rng.choice([1, 1, 2, 3]))
        self._hiss = rng.standard_normal(len(_TIME), np.float32) * np.float32(between(rng, 0.002, 0.5))
        self._sweep = _sometimes(rng, between(rng, 0.5, 8), 0.35)  # a filter's swings, a second
        self._sliding = between(rng, 6, 30)  # the rate at which a scoop dies away

    def play(self, pitch: float, seconds: float) -> Samples:
        time = _TIME[: int((min(seconds, 6 / self._fading) + self._release) * RATE)]
        bright, dull = self._waveforms(pitch)
        warped = self._warped(time)
        brightness = np.sin(self._sweep * time * np.pi) ** 2 if self._sweep else np.exp(-self._dulling * time)
        sound = self._hiss[: len(time)].copy()
        for detuning in self._detunings.tolist():
            turns = warped * (pitch * detuning) + self._rng.random()
            if self._bell:
                sound += np.sin(_TURN * turns + 2 * brightness * np.sin(_TURN * self._bell * turns))
            else:
                index = (turns * _TABLE).astype(np.int32) & (_TABLE - 1)
                sound += dull.take(index) + brightness * (bright - dull).take(index)
        ramps = np.minimum(time / self._attack, (time[-1] - time) / self._release)
        envelope = np.minimum(ramps, 1) * np.exp(-self._fading * time)
        return np.asarray(sound * envelope, np.float32)

    def _waveforms(self, pitch: float) -> Samples:
        """(2, _TABLE): one period at its brightest, and one at its dullest."""
        places = np.arange(len(self._body))
        partials = np.append(0, self._strengths * np.interp(_ORDERS * pitch / 100, places, self._body, right=0))
        resonance = 4 / (1 + ((places * pitch - between(self._rng, 300, 3000)) / 200) ** 2)
        damping = resonance if self._sweep else np.append(1, _ORDERS) ** -1.5
        periods = np.fft.irfft([partials, partials * damping], _TABLE)
        return np.asarray(periods / (periods[0].std() + 1e-12), np.float32)

    def _warped(self, time: Array) -> Array:
        """A clock that runs fast and slow, which bends the pitch."""
        vibrato = self._vibrato / 6.3 / self._vibrato_rate * np.sin(_TURN * self._vibrato_rate * time)
        scoop = self._scoop * self._rng.normal() / self._sliding * np.exp(-self._sliding * time)
        return np.asarray(time + vibrato + scoop)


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
    instrument, role = _Instrument(rng), rng.integers(len(_NOTE_VALUES))
    rhythm = rng.choice(_NOTE_VALUES[role], rng.integers(1, 7)).tolist()
    held = min(1.0, rng.uniform(0.4, 1.6))  # the share of its value for which a note sounds
    tune = base = int(_REGISTERS[role] + rng.integers(7))
    track = np.zeros(length, np.float32)
    position = note = 0
    while position * beat * RATE < length:
        root, value = chords[position // 16 % len(chords)], rhythm[note % len(rhythm)]
        tune = int(np.clip(tune + rng.integers(-2, 3), base - 5, base + 5))
        bass = root + 4 * (rng.random() < 0.2)
        chord = [base + root + step for step in (0, 2, 4)]
        arpeggio = base + root + note % 4 * 2
        is_rest = note > 0 and rng.random() >= 0.92
        for degree in () if is_rest else ([bass], chord, [arpeggio], [tune])[role]:
            sound = instrument.play(hertz(degree), value * beat * held)
            _add(track, sound, position * beat + rng.normal(0, 0.006), rng.uniform(0.6, 1))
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
    return coloured(rng, mix, 4, tilt=rng.uniform(-0.4, 0.5), echo=_sometimes(rng, between(rng, 0.3, 3), 0.7))


def _hum(rng: Generator, length: int) -> Samples:
    """The mains, or any machine."""
    pitch = rng.choice([50, 60, 100, 120, between(rng, 30, 1000)])
    orders = _ORDERS[:40]
    partials = rng.normal(size=len(orders)) * orders ** -rng.uniform(0.3, 3)
    partials[orders * pitch >= 7000] = 0
    period = np.fft.irfft(np.append(0, partials), 8 * _TABLE).astype(np.float32)
    places = (np.arange(length) * (pitch * len(period) / RATE)).astype(int) % len(period)
    return np.asarray(levelled_to(period, rng.uniform(-10, 25)).take(places))


def make_noise(rng: Generator, seconds: float) -> Samples:
    """Hiss or rumble, steady or in gusts, perhaps with a machine's hum, knocks or applause. Its deviation is 1."""
    length = int(seconds * RATE)
    noise = coloured(rng, rng.standard_normal(length, np.float32), 4, rng.uniform(0, 1.3))
    if rng.random() < 0.4:
        gusts = rng.normal(0, rng.random(), int(seconds * between(rng, 0.3, 8)) + 2)
        noise *= np.exp(np.interp(np.linspace(0, len(gusts) - 1, length), np.arange(len(gusts)), gusts))
    if rng.random() < 0.35:
        noise += _hum(rng, length)
    if rng.random() < 0.4:
        knocks, hits = np.zeros(length, np.float32), [_hit(rng) for _ in range(3)]
        for start in rng.uniform(0, seconds, int(between(rng, 1, 40 * seconds))).tolist():
            _add(knocks, hits[rng.integers(3)], start, between(rng, 0.1, 1))
        noise += levelled_to(knocks, rng.uniform(0, 25))
    return levelled_to(noise)
