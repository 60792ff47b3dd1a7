"""One task's attempt: its files are made under hidden names, then put where they destroy nothing."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from earmark.batch.ledger import Ledger
from earmark.errors import OutputError, one_line
from earmark.tasks import Task, write_files

log = logging.getLogger(__name__)


class Attempt(NamedTuple):
    failure: str | None  # one line that names the input
    notices: Sequence[str] = ()  # from a worker, whose own log nobody reads


def attempt(task: Task) -> Attempt:
    try:
        _make(task)
    except Exception as error:  # whatever one file does, the rest go on
        if os.environ.get("EARMARK_DEBUG"):
            raise
        return Attempt(named(task, one_line(error)))
    return Attempt(None)


def attempt_elsewhere(task: Task) -> Attempt:
    """In another process."""
    from logging.handlers import BufferingHandler

    logger, notices = logging.getLogger("earmark"), BufferingHandler(capacity=10_000)
    logger.addHandler(notices)
    try:
        failure = attempt(task).failure
    finally:
        logger.removeHandler(notices)
    return Attempt(failure, [named(task, record.getMessage()) for record in notices.buffer])


def named(task: Task, line: str) -> str:
    return line if task.source.name in line else f"{task.source}: {line}"


def _make(task: Task) -> None:
    ledger = Ledger(task)
    if task.source.is_file():
        _ = ledger.recipe, ledger.origin  # of the input as it is read, not as it may be hours later
    with _drafts(task) as drafts:
        write_files(task, drafts)
        kept = ledger.publish(drafts)
    for theirs, ours in kept:
        log.warning("%s is not as earmark wrote it, so it is kept; the new result is %s", theirs, ours)


@contextmanager
def _drafts(task: Task) -> Iterator[dict[str, Path]]:
    """A hidden file for each ending. They lie beside the outputs, since the page names its recording from there."""
    folder, mark = task.outputs[0].parent, os.urandom(6).hex()
    drafts = {ending: folder / f".{mark}.{ending}" for ending in task.endings}
    try:
        yield drafts
    except OutputError as error:
        raise OutputError(str(error).replace(f".{mark}", task.stem)) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
