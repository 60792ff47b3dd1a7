"""Small networks that correct the text's scores by how the words were said."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.punctuation.neural.encoder import normalized
from earmark.punctuation.speaker_statistics import nearby_sums
from earmark.punctuation.timing import TIMING_NAMES
from earmark.transcript import Mark, Word

Floats = NDArray[np.float32]
HEADS = ("timing", "prosody")
_BORROWED = {"timing": 0.4, "prosody": 0.25}  # chosen on dev
_FLOOR = -9.0  # below this, log probabilities differ only by noise


def head_inputs(marks: Floats, features: Floats) -> Floats:
    """Each word's scores, its neighbours' (a mark next door makes one here less likely), and its features."""
    scaled = np.maximum(marks, _FLOOR) / 4 + 1
    padded = np.pad(np.exp(marks[:, 1:]), ((2, 2), (0, 0)))
    around = [padded[shift : shift + len(marks)] for shift in range(5)]
    return np.hstack([scaled, *around, features])


def spoken_features(words: Sequence[Word], timing: Floats, marks: Floats, language: str) -> Floats:
    """Timing, with what tells how far to trust it: a reader pauses at marks, and a talker wherever they hesitate."""
    fillers = language_for(language).fillers
    filler = np.array([word_key(word.text) in fillers for word in words], float)
    pause = timing[:, TIMING_NAMES.index("pause_medium")]
    unmarked, ending = np.exp(marks[:, Mark.NONE]), np.exp(marks[:, Mark.STOP :]).sum(1)

    padded = np.pad(filler, 1)
    style = [
        8 * _nearby_share(filler, np.ones(len(words)), 0, 10),
        3 * _nearby_share(unmarked, pause, 0.3, 2) - 1,
        3 * _nearby_share(pause, ending, 0.5, 2) - 1.5,
    ]
    return np.column_stack([timing, filler, padded[2:], padded[:-2], *style]).astype(np.float32)


def _nearby_share(part: NDArray[Any], whole: NDArray[Any], usual: float, prior: float) -> NDArray[Any]:
    """Around each word, the mean of `part` weighted by `whole`, drawn towards `usual` with the weight of `prior`."""
    return np.asarray((nearby_sums(part * whole) + usual * prior) / (nearby_sums(whole) + prior))


class Head(NamedTuple):
    hidden: Floats  # (inputs, units)
    bias: Floats  # (units,)
    output: Floats  # (units, 4)

    def corrected(self, marks: Floats, features: Floats) -> Floats:
        """Log probabilities, from log probabilities."""
        change = np.maximum(head_inputs(marks, features) @ self.hidden + self.bias, 0) @ self.output
        return normalized(np.asarray(marks + change, np.float32))


def heads_in(arrays: Mapping[str, Floats]) -> dict[str, Head]:
    return {name: Head(*(arrays[f"{name}.{part}"] for part in Head._fields)) for name in HEADS}


def borrowed(heads: Mapping[str, Head]) -> dict[str, Head]:
    """Heads fitted on a text-only encoder, scaled down for one that hears timing and so knows much of what they do."""
    return {name: head._replace(output=head.output * np.float32(_BORROWED[name])) for name, head in heads.items()}
