"""Running Parakeet: the encoder on one window, and greedy decoding of several at once."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from earmark._base.runtime import Session, open_session
from earmark.audio.decoding import Samples
from earmark.recognition.parakeet.hotwords import Booster

FRAME = 0.08  # seconds between two of the encoder's outputs
MAX_FRAMES = 384  # in a window
FRONT_LAYERS = 5  # the encoder's first part, whose output also tells voices apart


class Emission(NamedTuple):
    token: int
    frame: int
    duration: int  # in frames
    probability: float
    marks: Samples  # how likely each mark was in its place: the most at any step since the token before


@dataclass
class Decoded:
    marks: Samples  # as in `Emission`, since the last of them
    emissions: list[Emission] = field(default_factory=list)


class Front:
    """The subsampling and the first layers. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._session = open_session(str(folder / "front.onnx"))
        self.bands: int = self._session.get_inputs()[0].shape[1]

    def __call__(self, features: Samples) -> Samples:
        """From normalised features of at most 30 s to a state for each frame."""
        return np.asarray(self._session.run(None, {"features": features})[0])


class Engine:
    def __init__(self, folder: Path, front: Front, marks: Sequence[int]) -> None:
        """`marks` are the tokens whose probabilities are kept."""
        self.front, self._marks = front, list(marks)
        self._rest = Session(folder / "rest.onnx")
        self._decoder = open_session(str(folder / "decoder.onnx"), threads=1)
        self._memory: int = self._decoder.get_inputs()[2].shape[1]
        settings = json.loads((folder / "config.json").read_bytes())
        self._blank: int = settings["blank_token_id"]
        self._durations: list[int] = settings["durations"]
        self._most_a_frame: int = settings["max_symbols_per_step"]

    def finish(self, states: Samples) -> Samples:
        """From the front's states to the frames that the decoder reads."""
        return np.asarray(self._rest.run({"states": states})[0])

    def decode(self, encoded: Sequence[Samples], booster: Booster | None = None) -> list[Decoded]:
        """The windows advance together, so that they share each reading of the weights."""
        results = [Decoded(np.zeros(len(self._marks), np.float32)) for _ in encoded]
        tokens = np.full(len(encoded), self._blank, np.int64)
        memory = np.zeros((len(encoded), self._memory), np.float32)
        places = [0] * len(encoded)
        while active := [window for window, frames in enumerate(encoded) if places[window] < len(frames)]:
            frames = np.stack([encoded[window][places[window]] for window in active])
            inputs = {"tokens": tokens[active], "frames": frames, "memory": memory[active]}
            probabilities, durations, next_memory = self._decoder.run(None, inputs)
            best, lengths = probabilities.argmax(axis=1).tolist(), durations.argmax(axis=1).tolist()
            marks = probabilities[:, self._marks]
            for row, window in enumerate(active):
                result, token, duration = results[window], best[row], self._durations[lengths[row]]
                result.marks = np.maximum(result.marks, marks[row])
                if token == self._blank:
                    places[window] += max(1, duration)
                    continue
                probability = float(probabilities[row, token])  # a boosted token is as sure as the one it displaces
                if booster:
                    token = booster.choose(probabilities[row, : self._blank], [e.token for e in result.emissions])
                    if token != best[row]:  # the sound of the displaced token is still to be accounted for
                        duration = min(duration, 1)
                result.emissions.append(Emission(token, places[window], duration, probability, result.marks))
                result.marks = np.zeros_like(marks[row])
                tokens[window], memory[window] = token, next_memory[row]
                places[window] += duration or self._is_stuck(result.emissions)
        return results

    def _is_stuck(self, emissions: Sequence[Emission]) -> bool:
        return len(emissions) >= self._most_a_frame and emissions[-self._most_a_frame].frame == emissions[-1].frame
