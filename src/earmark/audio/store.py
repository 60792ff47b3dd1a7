"""Where decoded samples wait. Only the few recordings in use keep theirs, however many a program holds."""

import threading
import time
import weakref
from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

_IN_MEMORY = 64 << 20  # bytes, 35 minutes; the samples of a longer recording wait in a temporary file
_IDLE = 3  # stores that are kept beside the new one and those that other threads are reading

_kept: "set[SampleStore]" = set()
_kept_lock = threading.RLock()  # the garbage collector may call `release` while it is held


class SampleStore:
    """One recording's 16-bit samples, and what has been worked out from them."""

    def __init__(self) -> None:
        self.length = 0
        self.analyses: dict[Callable[..., Any], Any] = {}
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - lives as long as the store
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)
        self.touch()

    def append(self, block: NDArray[np.int16]) -> None:
        self._file.write(block.tobytes())
        self.length += len(block)

    def read(self, first: int, stop: int) -> NDArray[np.int16]:
        with self._lock:
            self._file.seek(2 * first)
            return np.frombuffer(self._file.read(2 * (stop - first)), np.int16)

    def touch(self) -> None:
        """Note who used it last, and when."""
        self.reader = threading.current_thread()
        self.read_at = time.perf_counter_ns()


def keep(store: SampleStore) -> None:
    """Hold a new store, which its recording refers to weakly, and let go of those that have been idle longest."""
    with _kept_lock:
        idle = [other for other in list(_kept) if other.reader is store.reader or not other.reader.is_alive()]
        idle.sort(key=lambda other: other.read_at)
        _kept.difference_update(idle[:-_IDLE])
        _kept.add(store)


def release(reference: "weakref.ref[SampleStore]") -> None:
    """For a recording that is gone."""
    with _kept_lock:
        _kept.discard(reference())
