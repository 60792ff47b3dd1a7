"""The queue of work: of limited length, in lanes so that a sentence never waits behind hours of sound."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, Literal, TypeVar

from fastapi import HTTPException, Request

from earmark import progress
from earmark.web.refusals import too_busy

Lane = Literal["jobs", "recordings", "documents", "text"]
T = TypeVar("T")

TURN_SECONDS = 2.0  # after which work in the text lane no longer holds up the next
_LARGEST_TEXT = 250_000  # bytes; larger files take too much memory to be worked on side by side


def lane_of_transcript(path: Path) -> Lane:
    return "text" if path.stat().st_size <= _LARGEST_TEXT else "documents"


@dataclass(eq=False)
class Task:
    future: Future[Any] = field(default_factory=Future)
    began: bool = False
    stage: str = "Waiting"
    share: float | None = None  # how much of the stage is done
    cancelled: bool = False

    def cancel(self) -> None:
        """Work that has begun stops when it next reports progress."""
        self.cancelled = True
        self.future.cancel()

    def show_progress(self, stage: str, done: float, total: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.began = True
        self.stage, self.share = (stage, done / total) if done < total else ("Working", None)


class WorkQueue:
    """One piece of work at a time in each lane, since each model already uses all the cores."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        threads: dict[Lane, int] = {"jobs": 1, "recordings": 1, "documents": 1, "text": limit}
        self._lanes = {lane: ThreadPoolExecutor(count, f"earmark-{lane}") for lane, count in threads.items()}
        self._tasks: set[Task] = set()
        self._lock = Lock()
        self._text_turn = Lock()

    def check_room(self) -> None:
        if len(self._tasks) >= self._limit:
            raise too_busy(f"the queue is full ({self._limit}): try again later; see earmark serve --max-queue")

    def submit(self, lane: Lane, work: Callable[[], object], *, admitted: bool = False) -> Task:
        """Work that was `admitted` earlier, such as before a restart, is never refused."""
        task = Task()

        def run() -> object:
            try:
                with self._turn() if lane == "text" else nullcontext(), progress.listening(task.show_progress):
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
        waiting_first = sorted(self._tasks.copy(), key=lambda task: task.began)
        for task in waiting_first:  # so that none starts as another stops
            task.cancel()
        for lane in self._lanes.values():
            lane.shutdown()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Wait for the text lane, and keep it for `TURN_SECONDS` at most. Slower work goes on beside the next."""
        done = Event()

        def release_in_time() -> None:
            done.wait(TURN_SECONDS)
            self._text_turn.release()

        self._text_turn.acquire()
        Thread(target=release_in_time).start()
        try:
            yield
        finally:
            done.set()
