"""The networks that were learnt from labelled transcripts, as one file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from earmark._base.array_files import map_arrays, save_arrays
from earmark._base.arrays import Array
from earmark._base.files import SHIPPED_MODELS
from earmark.summary.network import Weights

KIND = "set of summary networks"
SHIPPED = SHIPPED_MODELS / "summary-networks.safetensors"


@dataclass(frozen=True)
class Networks:
    usual: Weights  # by language, the mean of its sentence vectors
    sentences: Weights  # whether a sentence is key, is usable, and opens a chapter
    pairs: Weights  # whether two key sentences tell the same point
    title_terms: Weights
    title_phrases: Weights

    @classmethod
    def load(cls, path: Path) -> Self:
        parts: dict[str, dict[str, Array]] = {}
        for name, array in map_arrays(path, KIND)[0].items():
            part, _, weight = name.partition(".")
            parts.setdefault(part, {})[weight] = array
        return cls(**parts)

    def save(self, path: Path) -> None:
        arrays = {f"{part}.{name}": array for part, weights in vars(self).items() for name, array in weights.items()}
        save_arrays(path, KIND, arrays)


@cache
def shipped_networks() -> Networks:
    return Networks.load(SHIPPED)
