"""Who is speaking, as a vector for each 80 ms. The direction of their sum over any stretch describes the voice."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Protocol

import numpy as np

from earmark._base.array_files import map_arrays
from earmark._base.arrays import sigmoid
from earmark._base.files import SHIPPED_MODELS
from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats, levelled, mel_bank, power_spectra
from earmark.audio.tdnn import Network, load_network
from earmark.recognition.parakeet.features import log_mel, normalised
from earmark.recognition.parakeet.loading import load_front
from earmark.recognition.parakeet.pace import hurried
from earmark.recognition.registry import is_at_hand
from earmark.speakers.linkage import Calibration
from earmark.speakers.voiceprints import FRAME

FRAME_SAMPLES = round(FRAME * RATE)
HEAD_KIND = "speaker head"
PARAKEET_HEAD = SHIPPED_MODELS / "speaker-parakeet.safetensors"
LIGHT_NETWORK = SHIPPED_MODELS / "speaker.safetensors"
LIGHT_HEAD = SHIPPED_MODELS / "speaker-head.safetensors"
WINDOW, BANDS = 512, 80  # of the light network's spectra


class Embedder(Protocol):
    calibration: Calibration

    def embed(self, samples: Samples) -> Floats:
        """A row for each whole FRAME of up to 30 s of speech."""


class ParakeetEmbedder:
    """A head on the fifth layer of Parakeet's encoder, which has to know the voice in order to disregard it."""

    calibration = Calibration(noise=0.25, local=0.78, same=0.72, odd=0.65, drift=0.35, sharpness=22)

    def embed(self, samples: Samples) -> Floats:
        return self.project(parakeet_states(samples))

    def project(self, states: Floats) -> Floats:
        """One window's. What its voices share, such as the room, shows in its mean state and is taken out."""
        head = _load_head(PARAKEET_HEAD)
        centred = states - head["mean"]
        return np.asarray(centred @ head["matrix"] - centred.mean(axis=0) @ head["context"], np.float32)


def parakeet_states(samples: Samples, pace: float = 1) -> Floats:
    """A row for each FRAME times `pace`."""
    return load_front()(normalised(hurried(log_mel(samples), pace)))[: len(samples) // FRAME_SAMPLES]


@cache
def _load_head(path: Path) -> dict[str, Floats]:
    return {name: array.astype(np.float32) for name, array in map_arrays(path, HEAD_KIND)[0].items()}


class LightEmbedder:
    """The small shipped network, for those who have not downloaded Parakeet."""

    calibration = Calibration(noise=1.8, local=0.65, same=0.78, odd=0.7, drift=0.45, sharpness=8)

    def embed(self, samples: Samples) -> Floats:
        weights, rows = light_rows(load_network(LIGHT_NETWORK), samples)
        head = _load_head(LIGHT_HEAD)
        return np.asarray((rows - weights * head["mean"]) @ head["matrix"], np.float32)


def light_rows(network: Network, samples: Samples) -> tuple[Floats, Floats]:
    """Each frame's share of speech, and weighted by that, the network's output beside the spectrum itself."""
    whole = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES]
    spectra = levelled(power_spectra(whole, WINDOW) @ mel_bank(WINDOW, BANDS))
    steps = np.hstack([network(spectra), (spectra[::2] + spectra[1::2]) / 2])
    speech = sigmoid(steps[:, :1])
    steps[:, 0] = 1
    steps *= speech
    frames = (steps[::2] + steps[1::2]) / 2
    return frames[:, :1], frames[:, 1:]


def choose_embedder(model: str | PathLike[str] | None = None) -> Embedder:
    """`model` is "parakeet", "light" or a WeSpeaker file. Without it, Parakeet serves if it needs no download."""
    name = str(model or ("parakeet" if is_at_hand("parakeet") else "light"))
    if name == "parakeet":
        return ParakeetEmbedder()
    if name == "light":
        return LightEmbedder()
    from earmark.speakers.wespeaker import WeSpeaker

    return WeSpeaker(Path(name))
