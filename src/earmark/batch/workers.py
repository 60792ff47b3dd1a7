"""Where tasks run: here, in a pool of processes, or on a Dask cluster. A worker loads each model once."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from earmark._base.runtime import thread_count
from earmark.batch.attempt import Attempt, attempt, attempt_elsewhere, named
from earmark.errors import EarmarkError, OptionError, one_line
from earmark.tasks import MODEL_OPTIONS, Task

Outcomes = Iterator[tuple[int, Attempt]]  # by the task's number, as each ends
CONNECT_SECONDS = 10

log = logging.getLogger(__name__)


def in_turn(tasks: Sequence[Task]) -> Outcomes:
    return enumerate(map(attempt, tasks))


def in_processes(tasks: Sequence[Task], jobs: int) -> Outcomes:
    """A worker that dies takes the pool with it, so the tasks that were left are tried again, one pool each."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
    from multiprocessing import get_context

    threads = max(1, thread_count() // jobs)
    left = dict(enumerate(tasks))
    pool = ProcessPoolExecutor(min(jobs, len(tasks)), get_context("spawn"), _share_cores, (threads,))
    try:
        futures = {pool.submit(attempt_elsewhere, task): number for number, task in left.items()}
        for future in as_completed(futures):
            if not isinstance(future.exception(), BrokenExecutor):
                del left[futures[future]]
                yield futures[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if left and len(tasks) == 1:
        yield 0, Attempt(named(tasks[0], "its worker died, perhaps for want of memory"))
        return
    # Those that were running come first, and one of them is the cause.
    numbers = list(left)
    for group in filter(None, [*([number] for number in numbers[:jobs]), numbers[jobs:]]):
        for place, outcome in in_processes([left[number] for number in group], jobs):
            yield group[place], outcome


def on_cluster(tasks: Sequence[Task], address: str) -> Outcomes:
    """The workers must see the same files under the same paths. Dask hands a dead worker's task to another."""
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise EarmarkError("--cluster needs Dask: install earmark with the 'cluster' extra") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise OptionError(f"no Dask scheduler answers at {address}") from error
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            log.warning("the cluster at %s has no workers: waiting for one to join", address)
        futures = {client.submit(attempt_elsewhere, _absolute(task), pure=False): n for n, task in enumerate(tasks)}
        for future in as_completed(futures):  # type: ignore[no-untyped-call]
            try:
                outcome = future.result()
            except Exception as error:
                outcome = Attempt(named(tasks[futures[future]], f"the cluster could not run it: {one_line(error)}"))
            yield futures[future], outcome


def _share_cores(threads: int) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)


def _absolute(task: Task) -> Task:
    """A cluster's workers have their own working folders."""

    def absolute(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [absolute(name, item) for item in value]
        if name in MODEL_OPTIONS and Path(value).is_dir():
            return str(Path(value).absolute())
        return value.absolute() if isinstance(value, Path) else value

    options = {name: absolute(name, value) for name, value in task.options.items()}
    return replace(task, source=task.source.absolute(), target=absolute("", task.target), options=options)
