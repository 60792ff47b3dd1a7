"""Who is speaking, as a vector for each 40 ms. Its mean over any stretch describes the voice there."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from earmark._base.files import SHIPPED_MODELS
from earmark.audio.decoding import Samples
from earmark.audio.spectra import STEP, Floats, Stepper, levelled, mel_bank, power_spectra
from earmark.audio.tdnn import Network, load_network, sigmoid
from earmark.errors import OptionError

SHIPPED = SHIPPED_MODELS / "speaker.safetensors"
WINDOW = 512
BANDS = 80
_LEVEL_REACH = 9  # steps that `levelled` and the window look to each side
MAX_SPEAKERS = 99


def speaker_count(speakers: int | str) -> int | None:
    """The number that was asked for, or None for "auto"."""
    if speakers == "auto":
        return None
    if not (str(speakers).isdecimal() and 1 <= int(speakers) <= MAX_SPEAKERS):
        raise OptionError(f"--speakers takes auto or a number from 1 to {MAX_SPEAKERS} here, not {speakers!r}")
    return int(speakers)


def smoothing_of(model: str | PathLike[str] | None) -> float:
    """A user's model hears windows that overlap threefold, which hides that much of its scatter."""
    return 1 if model is None else 3


def voiceprint_stream(model: str | PathLike[str] | None = None) -> Stepper:
    """Each row is the seconds of speech in that step, and then the step's vector, weighted by them."""
    network = load_network(SHIPPED)
    own: Callable[[Samples], Floats] = partial(voiceprints, network)
    if model is None:
        return Stepper(own, network.reach + _LEVEL_REACH, network.width + BANDS)
    from earmark.speakers.wespeaker import WeSpeaker

    other = WeSpeaker(Path(model))
    return Stepper(lambda samples: other.voiceprints(samples, own(samples)[:, 0]), other.reach, 1 + other.width)


def voiceprints(network: Network, samples: Samples) -> Floats:
    """The network's embedding and the spectrum itself, which knows microphones, whitened together."""
    frames = levelled(power_spectra(samples, WINDOW) @ mel_bank(WINDOW, BANDS))
    rows = np.concatenate([network(frames), (frames[::2] + frames[1::2]) / 2], axis=1)
    seconds = sigmoid(rows[:, :1]) * np.float32(STEP)
    rows[:, 0] = 1
    return np.asarray(rows @ network.extras["whitening"] * seconds, np.float32)
