"""Which tasks are done already. The record lies in the cache: losing it only costs doing them again."""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from earmark._base.files import cache_folder, write_text
from earmark.tasks import Task


def fingerprint(task: Task) -> str:
    """Changes with the release, the command, its options, and the size or time of any file that it reads."""
    paths = [file for path in task.inputs for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    files = [(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()]
    return _digest([version("earmark"), task.command, task.format, sorted(task.options.items()), files])


def is_done(task: Task, current: str) -> bool:
    """An output that the user has since corrected counts as done, so that it is not overwritten."""
    try:
        recorded, outputs = json.loads(_entry(task).read_bytes())
        return recorded == current and all(Path(path).exists() for path in outputs)
    except (OSError, ValueError, TypeError):
        return False


def record(task: Task, current: str) -> None:
    with suppress(OSError):
        write_text(_entry(task), json.dumps([current, [str(path.resolve()) for path in task.outputs if path.exists()]]))


def forget(task: Task) -> None:
    with suppress(OSError):
        _entry(task).unlink()


def _entry(task: Task) -> Path:
    return cache_folder() / "done" / _digest(task.outputs[0].resolve())


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()
