"""The recorded voices that the speaker and music models learn from, and the rooms and lines that they go through."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from earmark.audio.decoding import RATE, Samples, open_recording
from earmark.audio.spectra import SILENCE, Floats
from earmark.audio.vad import SpeechDetector, speech_spans

CORPORA = ("librispeech-en", "commonvoice-zh", "amazon-queen-en")
MOST_SECONDS = 480  # of one voice
_SPEAKER_CORPORA = {"commonvoice-voices": 150, "commonvoice-zh": 60, "librispeech-en": 150, "amazon-queen-en": 150}  # s


class Voices(NamedTuple):
    sounds: list[Samples]
    languages: list[str]


def recordings(data: Path, corpus: str, split: str) -> Iterator[dict[str, Any]]:
    """A speech corpus's records, `audio` being a full path."""
    folder = data / "speech" / corpus
    with lzma.open(folder / f"{split}.jsonl.xz") as lines:
        for record in map(json.loads, lines):
            yield record | {"audio": folder / record["audio"]}


def _sounds(data: Path, corpus: str, split: str, seconds: float) -> Iterator[tuple[Samples, str]]:
    """The start of one recording of each speaker, and its language."""
    by_speaker = {record.get("speaker", record["id"]): record for record in recordings(data, corpus, split)}
    return ((open_recording(record["audio"]).samples(0, seconds), record["lang"]) for record in by_speaker.values())


def training_voices(data: Path) -> Iterator[Samples]:
    """The sound of each speaker that the music network learns from."""
    for corpus in CORPORA:
        yield from (sound for sound, _ in _sounds(data, corpus, "train", MOST_SECONDS))


def speaker_voices(data: Path, split: str = "train") -> Voices:
    """The speech of each speaker that the speaker models learn from, without its pauses and at one level."""
    voices = Voices([], [])
    for corpus, seconds in _SPEAKER_CORPORA.items():
        for sound, language in _sounds(data, corpus, split, seconds):
            if spans := speech_spans(SpeechDetector().feed(sound), min_pause=0.3):
                speech = np.concatenate([sound[int(span.start * RATE) : int(span.end * RATE)] for span in spans])
                voices.sounds.append(0.05 * speech / speech.std())
                voices.languages.append(language)
    return voices


def voiced_frames(power: Floats) -> Floats:
    """1 where a clean recording's spectra hold speech, by their level against the recording's loud and quiet parts."""
    level = np.log10(power[:, 3:].sum(axis=1) + SILENCE)
    quiet, loud = np.percentile(level, [5, 90])
    return np.asarray(level > max(loud - 2.5, min(quiet + 0.8, loud - 1.2)), np.float32)


def curves(rng: np.random.Generator, count: int, bins: int, decibels: float) -> Floats:
    """Smooth random power gains over frequency, shape (count, 1, bins)."""
    orders = np.arange(1, 9)[:, None]
    shapes = np.cos(np.pi * orders * np.sqrt(np.linspace(0, 1, bins))) / orders**0.7
    gains = rng.normal(0, decibels, (count, 1, len(orders))) @ shapes
    return np.asarray(10 ** (gains / 10), np.float32)


def channels(rng: np.random.Generator, count: int, bins: int) -> Floats:
    """Microphones, a fifth of them behind a telephone line or another narrow band. Shape (count, 1, bins)."""
    hertz = np.linspace(1, RATE / 2, bins)
    narrow = rng.random((count, 1, 1)) < 0.2
    low = np.where(narrow, rng.uniform(60, 320, narrow.shape), rng.uniform(10, 100, narrow.shape))
    high = np.where(narrow, rng.uniform(3300, 4200, narrow.shape), rng.uniform(5000, 14000, narrow.shape))
    passed = 1 / (1 + (low / hertz) ** 6) / (1 + (hertz / high) ** 40)
    return np.asarray(curves(rng, count, bins, 2.0) * passed, np.float32)


def rooms(rng: np.random.Generator, count: int, frames: int) -> Floats:
    """Matrices (count, frames, frames) that spread each frame's power over later ones; half of them do nothing."""
    lags = np.arange(frames)[:, None] - np.arange(frames)
    decay = 10 ** (-0.12 / rng.uniform(0.15, 0.8, (count, 1)))  # a frame, for these times to fall by 60 dB
    wet = 10 ** rng.uniform(-1.5, 0.2, (count, 1)) * (rng.random((count, 1)) < 0.5)
    responses = wet * (1 - decay) * decay ** np.arange(frames + 1)
    responses[:, 0], responses[:, -1] = 1, 0
    return np.asarray(responses.astype(np.float32)[:, np.where(lags < 0, frames, lags)])
