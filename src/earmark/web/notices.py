"""The stages' warnings, gathered for the client whose work gave them."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from earmark.web.refusals import names_a_path
from earmark.web.uploads import with_shown_names

_MOST_NOTICES = 10
_LONGEST_NOTICE = 300  # characters, since they also travel in headers
_collector: ContextVar[logging.Handler | None] = ContextVar("notices", default=None)


@contextmanager
def gathering_notices(names: Mapping[Path, str]) -> Iterator[list[str]]:
    """The warnings of this work and its helper threads, with the client's own `names` for its files.

    One that still names a path is about the server's own files, and is left to the log.
    """
    lines: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if _collector.get() is not self or len(lines) == _MOST_NOTICES:
                return
            line = with_shown_names(record.getMessage(), names)[:_LONGEST_NOTICE]
            if line not in lines and not names_a_path(line):
                lines.append(line)

    collector, logger = Collector(logging.WARNING), logging.getLogger("earmark")
    token = _collector.set(collector)
    logger.addHandler(collector)
    try:
        yield lines
    finally:
        logger.removeHandler(collector)
        _collector.reset(token)
