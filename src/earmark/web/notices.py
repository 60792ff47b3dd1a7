"""The stages' warnings, gathered for the client whose work gave them."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from earmark.web.uploads import with_shown_names

_MOST_NOTICES = 10
_LONGEST_NOTICE = 300  # characters, since they also travel in headers


@contextmanager
def gathering_notices(names: Mapping[Path, str]) -> Iterator[list[str]]:
    """The warnings given in this thread, with the client's own `names` for its files."""
    lines: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread != thread or len(lines) == _MOST_NOTICES:
                return
            line = with_shown_names(record.getMessage(), names)[:_LONGEST_NOTICE]
            if line not in lines:
                lines.append(line)

    collector, logger = Collector(logging.WARNING), logging.getLogger("earmark")
    logger.addHandler(collector)
    try:
        yield lines
    finally:
        logger.removeHandler(collector)
