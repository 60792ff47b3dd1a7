"""What common words mean, as vectors distilled from a sentence encoder. A word is known by the hash of its stem."""

from functools import cache
from pathlib import Path

import numpy as np

from earmark._base.array_files import map_arrays
from earmark._base.arrays import Array
from earmark._base.files import SHIPPED_MODELS
from earmark.summary.terms import find_hashes

KIND = "table of word vectors"
SHIPPED = SHIPPED_MODELS / "summary-words.safetensors"
WIDTH = 96


@cache
def _tables(path: Path) -> dict[str, Array]:
    return map_arrays(path, KIND)[0]


def unit_rows(vectors: Array) -> Array:
    """Scaled so that their dot products are cosines. A row of zeros stays one."""
    units: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return units


def word_vectors(hashes: Array, code: str) -> Array:
    """(terms, WIDTH) unit vectors, with zeros for a rare word and throughout a language that has no table."""
    tables = _tables(SHIPPED)
    if f"{code}.hashes" not in tables:
        return np.zeros((len(hashes), WIDTH), np.float32)
    at = find_hashes(tables[f"{code}.hashes"], hashes)
    return unit_rows(tables[f"{code}.vectors"][at].astype(np.float32) * (at >= 0)[:, None])
