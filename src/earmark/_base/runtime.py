"""How many threads the models use, and opening one in ONNX Runtime."""

import os
from typing import Any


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
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
