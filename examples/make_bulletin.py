"""Speak bulletin.txt, and write bulletin.opus, jingle.opus and bulletin.rttm beside it. Needs piper-tts.

A line of the script is one presenter's turn. A blank line parts two stories, and the jingle opens each.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice
from scipy.signal import resample_poly

from earmark._base.runtime import open_session

HERE = Path(__file__).parent
RATE = 16000
VOICES = {"Anna": "ljspeech", "Tom": "john"}
MELODY = [(0.0, 67), (0.2, 72), (0.4, 76), (0.6, 79), (1.0, 77), (1.2, 74), (1.4, 79), (1.8, 84)]  # seconds, MIDI note
CHORDS = [(0.0, (48, 55, 64)), (1.0, (43, 59, 62)), (1.8, (48, 60, 64, 67))]
JINGLE_SECONDS = 3.0
CHANCE = np.random.default_rng(7)


def load_voice(name: str) -> PiperVoice:
    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json"))
    return PiperVoice(open_session(model), PiperConfig.from_dict(json.loads(Path(config).read_bytes())))


def note(start: float, pitch: int, decay: float) -> np.ndarray:
    """A struck note whose higher harmonics die first."""
    time = np.maximum(np.arange(int(JINGLE_SECONDS * RATE)) / RATE - start, 0)
    turns = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time
    harmonics = sum(np.sin(k * turns) * np.exp(-decay * time * k**0.5) / k for k in range(1, 7))
    return harmonics * np.minimum(time / 0.008, 1)


def make_jingle() -> np.ndarray:
    sound = sum(note(start, pitch, 2.5) for start, pitch in MELODY)
    sound += 0.45 * sum(note(start, pitch, 1.2) for start, chord in CHORDS for pitch in chord)
    fade = np.minimum(np.arange(len(sound))[::-1] / (0.4 * RATE), 1)
    return 0.6 * fade * sound / np.abs(sound).max()


def pause(seconds: float) -> np.ndarray:
    return np.zeros(int(seconds * CHANCE.uniform(0.85, 1.2) * RATE))


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    """One turn, with no silence at either end, so that its times are those of the speech."""
    parts = []
    for sentence in voice.synthesize(text):
        sound = resample_poly(sentence.audio_float_array, RATE, sentence.sample_rate)
        loud = np.flatnonzero(np.abs(sound) > 0.015)
        sound = sound[max(0, loud[0] - 320) : loud[-1] + 480]
        parts += [pause(0.5), sound * min(0.1 / sound.std(), 0.9)]
    return np.concatenate(parts[1:])


def programme(jingle: np.ndarray) -> Iterator[tuple[str | None, np.ndarray]]:
    """Each stretch of sound, with its speaker, "jingle", or None for a pause."""
    voices = {speaker: load_voice(name) for speaker, name in VOICES.items()}
    yield None, pause(0.3)
    for story in (HERE / "bulletin.txt").read_text(encoding="utf-8").split("\n\n"):
        yield "jingle", jingle
        yield None, pause(0.4)
        for turn in story.splitlines():
            speaker, text = turn.split(": ", 1)
            yield speaker, speak(voices[speaker], text)
            yield None, pause(0.65)


def write_opus(path: Path, sound: np.ndarray) -> None:
    frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libopus", rate=RATE, layout="mono")
        stream.bit_rate = 20_000
        file.mux([*stream.encode(frame), *stream.encode(None)])


def main() -> None:
    jingle = make_jingle()
    stretches = list(programme(jingle))
    write_opus(HERE / "jingle.opus", jingle)
    write_opus(HERE / "bulletin.opus", np.concatenate([sound for _, sound in stretches]))
    rows, start = [], 0.0
    for label, sound in stretches:
        times = f"bulletin 1 {start:.2f} {len(sound) / RATE:.2f}"
        if label == "jingle":
            rows.append(f"NON-SPEECH {times} <NA> music <NA> <NA> <NA>\n")
        elif label:
            rows.append(f"SPEAKER {times} <NA> <NA> {label} <NA> <NA>\n")
        start += len(sound) / RATE
    (HERE / "bulletin.rttm").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
