"""Notices and progress, on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from earmark.errors import printable
from earmark.progress import listening

PATIENCE = 1.0  # seconds of work before a bar appears
LOG_SECONDS = 15.0  # between lines of progress, where there is no terminal

shown_names: dict[str, str] = {}  # what messages call the temporary copies of inputs, by their paths


def say(message: str) -> None:
    for path, name in shown_names.items():
        message = message.replace(path, name)
    print(f"earmark: {printable(message)}", file=sys.stderr, flush=True)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bars:
    """A bar for each task that takes a while, or in a log an occasional line."""

    def __init__(self) -> None:
        self._since = time.monotonic()
        self._display: Any = None
        self._rows: dict[str, int] = {}

    def __call__(self, task: str, done: float, total: float) -> None:
        waited = time.monotonic() - self._since
        if done >= total:
            self._finish(task)
        elif sys.stderr.isatty():
            if waited > PATIENCE:
                self._draw(task, done, total)
        elif waited > LOG_SECONDS and done:
            self._since += waited
            say(f"{task}: {done / total:.0%}")

    def close(self) -> None:
        for task in list(self._rows):
            self._finish(task)

    def _draw(self, task: str, done: float, total: float) -> None:
        if self._display is None:
            from rich.console import Console
            from rich.progress import Progress

            self._display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._display.start()
        if task not in self._rows:
            self._rows[task] = self._display.add_task(task)
        self._display.update(self._rows[task], completed=done, total=total)

    def _finish(self, task: str) -> None:
        if task in self._rows:
            self._display.remove_task(self._rows.pop(task))
            if not self._rows:
                self._display.stop()
                self._display = None


@contextmanager
def showing_progress() -> Iterator[None]:
    logger, notices, bars = logging.getLogger("earmark"), _Notices(), _Bars()
    logger.addHandler(notices)
    logger.setLevel(logging.INFO)
    try:
        with listening(bars):
            yield
    finally:
        bars.close()
        logger.removeHandler(notices)
