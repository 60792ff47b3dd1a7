"""Maximum entropy over measured features. Each adds a piecewise linear term to the log-odds that the words give.

The terms hold only what the sound adds to the words, so those learnt on one language can serve another.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from earmark._base.model_files import Arrays
from earmark.linear.weights import Floats

TURN = "speaker_change"  # known without times


class Measures(NamedTuple):
    """Named features for each place."""

    names: Sequence[str]
    values: Floats  # (places, names)
    known: NDArray[np.bool_]  # (places,) where they could be measured

    def at(self, places: NDArray[Any] | slice) -> "Measures":
        return Measures(self.names, self.values[places], self.known[places])


class Curves(NamedTuple):
    names: Sequence[str]  # the feature of each ramp
    lows: Floats  # where each ramp starts to rise from 0
    highs: Floats  # where it reaches 1
    weights: Floats  # (ramps + 1, classes - 1) log-odds against the first class; the last row is a constant

    def ramps(self, measures: Measures) -> Floats:
        """(places, ramps + 1), zero where nothing is known."""
        columns = [measures.names.index(name) for name in self.names]
        ramps = np.ones((len(columns) + 1, len(measures.values)), np.float32)
        rising = np.ascontiguousarray(measures.values.T).take(columns, axis=0)
        np.clip((rising - self.lows[:, None]) / (self.highs - self.lows)[:, None], 0, 1, out=ramps[:-1])
        ramps[np.array([name != TURN for name in [*self.names, ""]])] *= measures.known
        return ramps.T

    def evidence(self, measures: Measures) -> Floats:
        """(places, classes), to be added to the logits."""
        logits = np.zeros((len(measures.values), self.weights.shape[1] + 1), np.float32)
        for first in range(0, len(logits), 4096):
            part = slice(first, first + 4096)
            logits[part, 1:] = self.ramps(measures.at(part)) @ self.weights
        return logits

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        names, lows, highs, weights = (arrays[f"{name}.{part}"] for part in cls._fields)
        if not len(names) == len(lows) == len(highs) == len(weights) - 1:
            raise ValueError(f"the curves for {name} do not match their features")
        return cls(names.tolist(), lows, highs, weights)

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}.{part}": np.asarray(array) for part, array in self._asdict().items()}
