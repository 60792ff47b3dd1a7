"""Keeping a live stream's captions and sound as a job, however the stream ends."""

import time
import wave
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from earmark.audio.decoding import RATE, Samples
from earmark.errors import InputError
from earmark.transcript import Transcript, Word
from earmark.web.jobs import Jobs
from earmark.web.store import Job, Upload
from earmark.web.work import Task

_SAVE_SECONDS = 5  # the most that a server's crash can lose
_SAMPLE_BYTES = 2


class LiveJob:
    """On disk it is a waiting job from the start, which the next server takes up if this one dies."""

    def __init__(self, jobs: Jobs, options: Mapping[str, Any], most_bytes: float) -> None:
        self.id = jobs.store.new_id()
        name = f"Live {datetime.now():%Y-%m-%d %H.%M.%S}"
        source = Upload(name=f"{name}.json", file="source.json")
        recording = Upload(name=f"{name}.wav", file="recording.wav")
        self._job = Job.new(self.id, source, options).changed(recording=recording)
        self._jobs = jobs
        self._most_samples = most_bytes / _SAMPLE_BYTES
        self._words: list[Word] = []
        self._language: str | None = None
        self._saved_at = -float("inf")
        self._saved_words = 0
        with jobs.lock:
            jobs.tasks[self.id] = Task(began=True, stage="On air")
            jobs.store.put(self._job)
            jobs.take_glossary(self._job)
            self._save()
            self._file = jobs.store.path_of(self._job, recording).open("wb", buffering=0)
        self._sound = wave.open(self._file, "wb")  # noqa: SIM115 (it is closed in `finish`)
        self._sound.setparams((1, _SAMPLE_BYTES, RATE, 0, "NONE", ""))

    def check_room(self) -> None:
        """Apart from `add_sound`, so that a stream that is full can still settle its last words."""
        if self._sound.getnframes() > self._most_samples:
            hours = self._most_samples / RATE / 3600
            raise InputError(f"a stream that is kept can last {hours:.2g} hours: start another to go on")

    def add_sound(self, samples: Samples) -> None:
        self._sound.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
        if len(self._words) > self._saved_words and time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self._save()

    def add_words(self, words: Sequence[Word], language: str | None) -> None:
        self._words += words
        self._language = language

    def finish(self) -> None:
        """A stream in which nothing was said leaves no job."""
        self._sound.close()
        self._file.close()
        with self._jobs.lock:
            if self.id not in self._jobs.store.jobs:
                return
            if self._words:
                self._save()
                self._jobs.submit(self._job, admitted=True)
            else:
                self._jobs.delete(self.id)

    def _save(self) -> None:
        transcript = Transcript(tuple(self._words), language=self._language, marks_by="earmark").with_sentences()
        with self._jobs.lock:
            if self.id in self._jobs.store.jobs:
                transcript.save(self._jobs.store.path_of(self._job, self._job.source))
        self._saved_at, self._saved_words = time.monotonic(), len(self._words)
