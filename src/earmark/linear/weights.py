"""A maximum entropy model's weights for hashed features, small on disk and quick to look up."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from earmark._base.model_files import Arrays
from earmark.linear.ngrams import Columns, Hashes

Floats = NDArray[np.float32]

_CHUNK = 3200  # positions scored at a time, so that the work stays in the processor's cache


def softmax(logits: Floats) -> Floats:
    """Along the last axis, which is short: numpy reduces the first axis far faster."""
    odds = np.array(logits.T, np.float32, order="C")
    np.exp(odds - odds.max(0), out=odds)
    probabilities: Floats = (odds / odds.sum(0)).T
    return probabilities


class Weights:
    """Only the useful slots of a large hash table are kept. A bit marks each, and counting bits finds its row."""

    def __init__(self, kept: NDArray[np.uint8], rows: NDArray[np.int8], step: float) -> None:
        """`rows` (kept slots, classes - 1) are log-odds against the first class, in multiples of `step`."""
        self.bits = (8 * len(kept)).bit_length() - 1
        self.classes = rows.shape[1] + 1
        self._kept = kept.view("<u8")
        counts = np.bitwise_count(self._kept)
        if counts.sum() != len(rows) or 8 * len(kept) != 1 << self.bits or rows.dtype != np.int8:
            raise ValueError("a table's rows do not match its slots")
        self._before = np.cumsum(counts, dtype=np.int32) - counts
        self._rows = np.concatenate([np.zeros((1, self.classes - 1), np.int8), rows])
        self._step = np.float32(step)

    @classmethod
    def from_slots(cls, bits: int, slots: NDArray[np.int64], logits: Floats, step: float) -> Self:
        """From sorted slots and their weights (slots, classes)."""
        rows = np.rint((logits[:, 1:] - logits[:, :1]) / step).clip(-127, 127).astype(np.int8)
        used = rows.any(1)
        kept = np.zeros(1 << bits, bool)
        kept[slots[used]] = True
        return cls(np.packbits(kept, bitorder="little"), rows[used], step)

    def to_slots(self) -> tuple[NDArray[np.int64], Floats]:
        slots = np.flatnonzero(np.unpackbits(self._kept.view(np.uint8), bitorder="little"))
        return slots, np.pad(self._rows[1:], ((0, 0), (1, 0))) * self._step

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        return cls(arrays[f"{name}.kept"], arrays[f"{name}.rows"], float(arrays[f"{name}.step"]))

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        parts = {"kept": self._kept.view(np.uint8), "rows": self._rows[1:], "step": self._step}
        return {f"{name}.{part}": np.asarray(array) for part, array in parts.items()}

    def total(self, features: Hashes) -> Floats:
        """Log-odds (positions, classes - 1) from hashes (templates, positions)."""
        slots = features >> np.uint32(32 - self.bits)
        group = (slots >> 6).astype(np.intp)
        upto = self._kept.take(group) << (~slots & 63)  # the slot's own bit is now the highest
        rows = (self._before.take(group) + np.bitwise_count(upto)) * (upto.view(np.int64) < 0)
        sums: Floats = self._rows.take(rows, axis=0).sum(0, dtype=np.int16) * self._step
        return sums

    def logits(self, columns: Columns, templates: Sequence[str], at: NDArray[np.int64] | None = None) -> Floats:
        """(positions, classes), for every word unless `at` names some."""
        return summed_logits([self], columns, templates, np.arange(len(columns.hashes)) if at is None else at)


def summed_logits(
    tables: Sequence[Weights], columns: Columns, templates: Sequence[str], at: NDArray[np.int64]
) -> Floats:
    """Of tables that share their features, which are worked out once."""
    logits = np.zeros((len(at), tables[0].classes), np.float32)
    for first in range(0, len(at), _CHUNK):
        features = columns.features(templates, at[first : first + _CHUNK])
        for table in tables:
            logits[first : first + _CHUNK, 1:] += table.total(features)
    return logits
