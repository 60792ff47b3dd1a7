"""Work on another core while the caller does something else."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

from earmark import progress
from earmark._base.runtime import thread_count

T = TypeVar("T")


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Future[T]]:
    """The work is over when the block is; the future has its result or its error. With one thread, it comes first.

    If the block fails, the work stops when it next reports progress.
    """
    abandoned = Event()

    def listen(*_: object) -> None:
        if abandoned.is_set():
            raise CancelledError

    def run() -> T:
        with progress.listening(listen):
            return work()

    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(run)
            if thread_count() == 1:
                future.exception()
            yield future
            future.exception()  # waits here, where an interrupt still stops the work
        except BaseException:
            abandoned.set()
            raise
