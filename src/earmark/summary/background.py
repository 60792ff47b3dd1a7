"""The background model P(w|BG): how common each term is in the language at large."""

from functools import cache
from pathlib import Path

import numpy as np

from earmark._base.array_files import map_arrays
from earmark._base.arrays import Array
from earmark._base.files import SHIPPED_MODELS
from earmark.summary.terms import find_hashes

KIND = "background model"
SHIPPED_LANGUAGES = ("en", "pt", "zh")
UNSEEN = 5e-7  # the probability of a term too rare to be listed


def background_path(code: str, folder: Path = SHIPPED_MODELS) -> Path:
    return folder / f"background-{code}.safetensors"


@cache
def _table(code: str) -> dict[str, Array]:
    return map_arrays(background_path(code), KIND)[0]


def background_of(hashes: Array, code: str, counts: Array) -> Array:
    """For these terms. A language without a shipped model uses `counts`, the terms' own in the text at hand."""
    if code not in SHIPPED_LANGUAGES:
        own: Array = counts / max(counts.sum(), 1)
        return own
    table = _table(code)
    at = find_hashes(table["hashes"], hashes)
    return np.where(at < 0, 0.0, table["probabilities"][at].astype(float)) + UNSEEN
