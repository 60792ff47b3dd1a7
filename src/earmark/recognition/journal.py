"""What a long recognition has done so far, kept in the cache until it ends, so that an interrupted one can go on."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from earmark._base.files import cache_folder
from earmark.recognition.listener import Finding
from earmark.transcript import Heard, Span, Word

_FORMAT = 2
_KEPT = 7 * 86400  # seconds, for runs that nobody takes up again
_folder: ContextVar[Path | None] = ContextVar("journal", default=None)


@contextmanager
def kept_in(folder: Path) -> Iterator[None]:
    """Keep journals in a job's own folder instead of the cache, so that its words go when it does."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def _word(row: dict[str, Any]) -> Word:
    heard = None
    if row["heard"]:
        mark, probabilities, edge = row["heard"]
        heard = Heard(mark, tuple(probabilities), edge)
    return Word(**row)._replace(phones=(), heard=heard)


class Journal:
    """One line for each finished batch. A cache that cannot be written costs only the means to resume."""

    def __init__(self, sound: bytes, settings: object) -> None:
        """`sound` and `settings` stand for everything that the words depend on."""
        key = hashlib.sha256(sound + repr((settings, Word._fields)).encode()).hexdigest()[:32]
        self._in_cache = _folder.get() is None
        self._path = (_folder.get() or cache_folder()) / "runs" / f"{key}.{_FORMAT}.jsonl"
        self.done: dict[int, Finding] = {}
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError, LookupError):  # the line that was being written when the run ended
                    batch, rows, doubts = json.loads(line)
                    self.done[batch] = Finding([_word(row) for row in rows], [Span(*span) for span in doubts])

    def add(self, batch: int, finding: Finding) -> None:
        rows = [word._asdict() for word in finding.words]
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=self._in_cache, exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"\n" + json.dumps([batch, rows, finding.doubts]).encode())
                file.flush()
                os.fsync(file.fileno())

    def finish(self) -> None:
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
            for path in self._path.parent.glob("*.jsonl"):
                if path.stat().st_mtime < time.time() - _KEPT:
                    path.unlink()
