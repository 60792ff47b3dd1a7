"""A job's life: queued, run through the pipeline, corrected, deleted."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

from fastapi import HTTPException, UploadFile

from earmark import formats, pipeline, progress
from earmark.audio.decoding import recording_of
from earmark.errors import EarmarkError, InputError
from earmark.page.signals import recording_signals, word_signals
from earmark.settings import Settings
from earmark.transcript import Transcript
from earmark.web.forms import JobForm, JobOptions
from earmark.web.refusals import UNEXPECTED, client_line
from earmark.web.settings import ServerSettings
from earmark.web.store import Job, Store, Upload
from earmark.web.uploads import keep, shown_name, source_of, with_shown_names
from earmark.web.work import Lane, Task, WorkQueue

UNDO_DEPTH = 50
_MOST_STARTS = 3  # a file that kills the server must not do so at every restart
_MOST_NOTICES = 10

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, settings: ServerSettings, queue: WorkQueue) -> None:
        self.store = Store(settings.data_folder)
        self.tasks: dict[str, Task] = {}
        self._models = settings.models
        self._queue = queue
        self._settings: dict[str, Settings] = {}
        self._lock = threading.RLock()

    def resume(self) -> None:
        """Queue again what the last server left unfinished."""
        for job in sorted(self.store.jobs.values(), key=lambda job: job.created):
            if job.state == "waiting" and job.starts >= _MOST_STARTS:
                self.store.put(job.changed(state="failed", error="the server died each time that it worked on this"))
            elif job.state == "waiting":
                self._submit(job, admitted=True)

    def create(self, form: JobForm) -> Job:
        job_id = self.store.new_id()

        def kept(upload: UploadFile, stem: str) -> Upload:
            name = shown_name(upload.filename)
            return Upload(name=name, file=keep(upload.file, name, self.store.root / job_id / stem).name)

        try:
            job = Job(id=job_id, source=kept(form.file, "source"), options=JobOptions(**form.options()))
            if formats.is_media(self.store.path_of(job, job.source)):
                if form.audio:
                    raise InputError(f"{job.source.name} is a recording: audio goes only with a transcript")
                job = job.changed(recording=job.source)
            elif form.audio:
                job = job.changed(recording=kept(form.audio, "recording"))
            self.settings_of(job)  # a bad option is refused now, not when the job's turn comes
            with self._lock:
                self._submit(self.store.put(job))
        except BaseException:
            self.store.remove(job_id)
            raise
        return job

    def delete(self, job_id: str) -> None:
        with self._lock:
            job = self.store.get(job_id)
            if task := self.tasks.pop(job.id, None):
                task.cancel()
            self._settings.pop(job.id, None)
            self.store.remove(job.id)

    def settings_of(self, job: Job) -> Settings:
        if job.id not in self._settings:
            options = self._models | job.options.options()
            if not job.recording:
                options.pop("speakers", None)  # the page sends one choice with all the files of a drop
            elif job.recording != job.source:
                options["audio"] = self.store.path_of(job, job.recording)
            self._settings[job.id] = Settings.of(options)
        return self._settings[job.id]

    def finished(self, job_id: str, revision: int | None = None) -> Job:
        job = self.store.get(job_id)
        if job.state != "done":
            raise HTTPException(409, job.error or f"{job.source.name} is not ready yet")
        if revision not in (None, job.revision):
            raise HTTPException(409, "the transcript was changed elsewhere since it was loaded here: reload it")
        return job

    def current(self, job_id: str) -> tuple[Job, Transcript]:
        with self._lock:
            job = self.finished(job_id)
            return job, self.store.transcript(job)

    def correct(self, job_id: str, revision: int, change: Callable[[Transcript], Transcript]) -> Job:
        with self._lock:
            job = self.finished(job_id, revision)
            transcript = change(self.store.transcript(job))
            versions = (job.versions[0], *job.versions[1:][-UNDO_DEPTH:], revision + 1)  # the first always stays
            job = job.changed(revision=revision + 1, versions=versions, words=len(transcript.words))
            self.store.write_transcript(job, transcript)
            return self.store.put(job)

    def undo(self, job_id: str, revision: int) -> Job:
        with self._lock:
            job = self.finished(job_id, revision)
            if not job.undoable:
                raise HTTPException(409, "there is no correction to undo")
            job = job.changed(revision=revision + 1, versions=job.versions[:-1])
            return self.store.put(job.changed(words=len(self.store.transcript(job).words)))

    def _submit(self, job: Job, admitted: bool = False) -> None:
        lane: Lane = "jobs" if job.recording else "text"
        self.tasks[job.id] = self._queue.submit(lane, partial(self._run, job), admitted=admitted)

    def _run(self, job: Job) -> None:
        names = {self.store.path_of(job, upload): upload.name for upload in (job.source, job.recording) if upload}
        try:
            self._update(job.changed(starts=job.starts + 1))
            with _notices() as notices:
                done = self._work(job)
            job = done.changed(notices=tuple(with_shown_names(line, names) for line in notices[:_MOST_NOTICES]))
        except CancelledError:
            pass  # deleted, or the server is stopping and will take it up again
        except EarmarkError as error:
            job = job.changed(state="failed", error=client_line(error, with_shown_names(str(error), names)))
        except Exception:
            log.exception("job %s failed", job.id)
            job = job.changed(state="failed", error=UNEXPECTED)
        self._update(job)

    def _work(self, job: Job) -> Job:
        source = source_of(self.store.path_of(job, job.source))
        transcript = pipeline.run(source, self.settings_of(job)).transcript
        progress.report("Drawing the waveform", 0, 1)
        signals = recording_signals(recording_of(transcript)) if job.recording else {}
        duration = (signals or word_signals(transcript))["duration"]
        job = job.changed(state="done", versions=(0,), words=len(transcript.words), duration=duration)
        with self._lock:
            if job.id in self.store.jobs:
                self.store.write_transcript(job, transcript)
                self.store.write_signals(job, signals)
        return job

    def _update(self, job: Job) -> None:
        with self._lock:
            if job.id in self.store.jobs:
                self.store.put(job)


@contextmanager
def _notices() -> Iterator[list[str]]:
    """The warnings that the stages give in this thread."""
    lines: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and record.getMessage() not in lines:
                lines.append(record.getMessage())

    collector, logger = Collector(logging.WARNING), logging.getLogger("earmark")
    logger.addHandler(collector)
    try:
        yield lines
    finally:
        logger.removeHandler(collector)
