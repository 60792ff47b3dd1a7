"""Driving a captioner from a source, which another thread reads so that silence on it can be noticed."""

import time
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Event, Thread
from typing import Any

import numpy as np

from earmark.live.captioner import LiveCaptioner
from earmark.live.sources import Source
from earmark.transcript import Cue

QUIET = 1.5  # seconds without a new word, after which the waiting ones are settled
BACKLOG = 100  # arrivals; a block of audio lasts about 0.1 s
_POLL = 0.1


def pump(source: Source, captioner: LiveCaptioner, stop: Event) -> Iterator[list[Cue]]:
    """The cues of each step, often none, until the source ends, fails or `stop` is set. Nothing heard is lost."""
    arrivals: Queue[Any] = Queue(BACKLOG)
    Thread(target=_read, args=(source, arrivals), daemon=True).start()
    latest, ending = None, None
    while ending is None:
        stopping = stop.is_set()
        try:
            batch = [arrivals.get(timeout=_POLL)]
        except Empty:
            batch = []
        batch += [arrivals.get() for _ in range(arrivals.qsize())]
        if batch and isinstance(batch[-1], Exception):
            ending = batch.pop()
        elif stopping:
            ending = EOFError()
        if batch and isinstance(batch[0], np.ndarray):
            yield captioner.feed_audio(np.concatenate(batch))  # all at once, so that a slow machine catches up
            continue
        for words in filter(None, batch):
            yield captioner.feed_words(words)
            latest = time.monotonic()
        if latest and ending is None and arrivals.empty() and time.monotonic() - latest > QUIET:
            latest = None
            yield captioner.pause()
    yield captioner.close()
    if type(ending) is not EOFError:
        raise ending


def _read(source: Source, arrivals: Queue[Any]) -> None:
    try:
        for arrival in source.arrivals():
            arrivals.put(arrival)
    except Exception as error:  # raised again in the main thread
        arrivals.put(error)
    else:
        arrivals.put(EOFError())
