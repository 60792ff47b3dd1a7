"""Work on another core while the caller does something else."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from earmark import progress
from earmark._base.runtime import thread_count

T = TypeVar("T")
Item = TypeVar("Item")


def each_at_once(
    work: Callable[[Item], T], items: Sequence[Item], cost: Callable[[Item], float] = lambda _: 0
) -> list[T]:
    """The work's result for each item, with one thread for each core. It must release the GIL to gain.

    The costliest start first, so that the cores finish together.
    """
    threads = min(thread_count(), len(items))
    if threads < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(threads)
    try:
        order = sorted(range(len(items)), key=lambda index: -cost(items[index]))
        futures = {index: pool.submit(copy_context().run, work, items[index]) for index in order}
        return [futures[index].result() for index in range(len(items))]
    finally:
        pool.shutdown(cancel_futures=True)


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
            future = pool.submit(copy_context().run, run)
            if thread_count() == 1:
                future.exception()
            yield future
            future.exception()  # waits here, where an interrupt still stops the work
        except BaseException:
            abandoned.set()
            raise
