"""How many threads the models use, and opening one in ONNX Runtime."""

import os
import platform
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar

LARGE = 400 << 20  # bytes of weights; two such models at once would take a job past 2 GB


def thread_count() -> int:
    """OMP_NUM_THREADS, which also holds numpy's threads, or else the cores that this process may use."""
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(wanted):
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(model: bytes | str, threads: int | None = None) -> Any:
    """An inference session on the CPU, for a serialised model or a file's path."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or thread_count()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the stages share the cores
    # Each session's arena would keep its largest run's memory for good, and a job has up to ten sessions.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Session:
    """A model whose weights lie beside its graph. Large ones take turns in memory: each opens again when it is run."""

    _lock = Lock()
    _large: ClassVar["Session | None"] = None  # the one that is open

    def __init__(self, path: Path) -> None:
        self._path = path
        self._session: Any = None
        weights = path.with_suffix(".weights")
        self.is_large = weights.is_file() and weights.stat().st_size > LARGE
        session = self._opened()
        self.inputs: dict[str, list[Any]] = {item.name: item.shape for item in session.get_inputs()}
        self.outputs: list[str] = [item.name for item in session.get_outputs()]

    def run(self, inputs: Mapping[str, Any]) -> list[Any]:
        return list(self._opened().run(None, inputs))

    def _opened(self) -> Any:
        with Session._lock if self.is_large else nullcontext():
            session = self._session
            if session is None:
                if self.is_large:
                    Session.close_large()
                    Session._large = self
                session = self._session = open_session(str(self._path))
            return session

    @staticmethod
    def close_large() -> None:
        """Give back the large model's memory. A run that is under way keeps its session until it ends."""
        if Session._large:
            Session._large._session = None
            _return_freed_memory()


def _return_freed_memory() -> None:
    """glibc keeps what each thread frees for that thread, so the next model would be loaded on top of it."""
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
