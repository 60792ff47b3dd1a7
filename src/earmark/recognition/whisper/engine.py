"""What runs Whisper: the one interface of ONNX Runtime and CTranslate2."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from earmark.audio.decoding import Samples

FRAME = 0.02  # seconds between two of the encoder's outputs
MAX_TEXT = 300  # tokens in a window: ten a second
_LOOP_TOKENS, _LOOP_TURNS, _LONGEST_TURN = 24, 4, 40


class Decoded(NamedTuple):
    """The text of one window."""

    tokens: list[int]  # without the prompt and the closing token
    probabilities: Samples  # of each token
    attention: Samples  # (tokens + 1, frames): the cross-attention for each token, and for the closing one
    no_speech: float  # the model's probability that nobody speaks


class Engine(Protocol):
    bands: int  # of the spectrogram
    batch: int  # how many windows to decode together

    def encode(self, samples: Samples, quick: bool = False) -> Any:
        """A window as the decoder reads it. A `quick` one may leave out silence, and is decoded alone."""

    def languages(self, encoded: Any) -> dict[str, float]:
        """The probability of each language."""

    def decode(self, encoded: Sequence[Any], prompt: list[int], draft: Sequence[int] = ()) -> list[Decoded]:
        """Decode greedily. `draft` is a guess at the tokens of a single window, which can only save time."""


def loop_at_end(tokens: Sequence[int]) -> int:
    """If the tokens end by saying one thing over and over, how many of them follow its first saying; else 0."""
    for turn in range(1, min(_LONGEST_TURN, len(tokens) // _LOOP_TURNS) + 1):
        repeated = 0
        while repeated + turn < len(tokens) and tokens[-1 - repeated] == tokens[-1 - repeated - turn]:
            repeated += 1
        if repeated + turn >= max(_LOOP_TOKENS, _LOOP_TURNS * turn):
            return repeated
    return 0
