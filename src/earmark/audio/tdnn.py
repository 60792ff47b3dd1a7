"""The small time-delay networks that embed voices and detect music, run with numpy."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from earmark._base.array_files import map_arrays
from earmark.audio.spectra import Floats

KIND = "network"
ENTRY_TAPS = 6  # frames that the first layer reads, centred on each pair of frames


def entry_taps(frames: Any) -> list[Any]:
    """What the first layer reads of frames (..., time, width), numpy's or torch's. It halves the rate."""
    stop = frames.shape[-2] - ENTRY_TAPS + 1
    return [frames[..., tap : stop + tap : 2, :] for tap in range(ENTRY_TAPS)]


def block_taps(rows: Any, gap: int) -> list[Any]:
    """The rows `gap` steps before, at and after each step that has all three."""
    return [rows[..., : -2 * gap, :], rows[..., gap:-gap, :], rows[..., 2 * gap :, :]]


class Network:
    """An entry layer, residual blocks of three taps, a wide layer and a linear output."""

    def __init__(self, path: Path) -> None:
        stored = map_arrays(path, KIND)[0]
        self._gaps: list[int] = stored["gaps"].tolist()
        self._layers = [
            (stored[f"{n}.weight"].astype(np.float32), stored[f"{n}.bias"].astype(np.float32))
            for n in range(len(self._gaps) + 3)
        ]
        self.reach = 1 + sum(self._gaps)  # steps to each side
        self.width = len(self._layers[-1][1])

    def __call__(self, frames: Floats) -> Floats:
        """One row for each two frames."""
        entry, *blocks, wide, output = self._layers
        rows = _rectified(entry_taps(np.pad(frames, ((2 * self.reach,) * 2, (0, 0)), mode="edge")), *entry)
        for gap, layer in zip(self._gaps, blocks, strict=True):
            rows = rows[gap:-gap] + _rectified(block_taps(rows, gap), *layer)
        return np.asarray(_rectified([rows], *wide) @ output[0] + output[1], np.float32)


def _rectified(taps: list[Floats], weight: Floats, bias: Floats) -> Floats:
    rows: Floats = np.concatenate(taps, axis=1) @ weight
    rows += bias
    np.maximum(rows, 0, out=rows)
    return rows


load_network = cache(Network)
