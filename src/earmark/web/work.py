"""The queue of work: of limited length, in lanes so that a sentence never waits behind hours of sound."""

import asyncio
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Literal, TypeVar, get_args

from fastapi import HTTPException, Request

from earmark import progress
from earmark.web.refusals import too_busy

Lane = Literal["jobs", "recordings", "text"]
T = TypeVar("T")


@dataclass(eq=False)
class Task:
    future: Future[Any] = field(init=False)
    stage: str = "Waiting"
    share: float | None = None  # how much of the stage is done
    cancelled: bool = False

    def cancel(self) -> None:
        """Work that has begun stops when it next reports progress."""
        self.cancelled = True
        self.future.cancel()

    def hear(self, stage: str, done: float, total: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.stage, self.share = (stage, done / total) if done < total else ("Working", None)


class WorkQueue:
    """One thread a lane: each model already uses all the cores."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._lanes = {lane: ThreadPoolExecutor(1, f"earmark-{lane}") for lane in get_args(Lane)}
        self._tasks: set[Task] = set()
        self._lock = Lock()

    def check_room(self) -> None:
        if len(self._tasks) >= self._limit:
            raise too_busy(f"the queue is full ({self._limit}): try again later, or see earmark serve --max-queue")

    def submit(self, lane: Lane, work: Callable[[], object], *, admitted: bool = False) -> Task:
        """Work that was `admitted` before a restart is never refused."""
        task = Task()

        def run() -> object:
            try:
                with progress.listening(task.hear):
                    progress.report("Working", 0, 0)
                    return work()
            finally:
                self._tasks.discard(task)  # before the answer goes out, so that its client finds room again

        with self._lock:
            if not admitted:
                self.check_room()
            self._tasks.add(task)
            task.future = self._lanes[lane].submit(run)
        task.future.add_done_callback(lambda _: self._tasks.discard(task))
        return task

    async def answer(self, request: Request, lane: Lane, work: Callable[[], T]) -> T:
        """The work's result. It is given up if the client leaves, since clients that time out try again."""
        task = self.submit(lane, work)
        result: asyncio.Future[T] = asyncio.wrap_future(task.future)
        left: asyncio.Future[Any] = asyncio.ensure_future(request.receive())  # no other message follows the body
        try:
            await asyncio.wait([result, left], return_when=asyncio.FIRST_COMPLETED)
            if result.done():
                return result.result()
            raise HTTPException(400, "the client left before the answer was ready")
        finally:
            for pending in (task, result, left):
                pending.cancel()

    def close(self) -> None:
        waiting_first = sorted(self._tasks.copy(), key=lambda task: task.future.running())
        for task in waiting_first:  # so that none starts as another stops
            task.cancel()
        for lane in self._lanes.values():
            lane.shutdown()
