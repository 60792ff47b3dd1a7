"""A job's life: queued, run through the pipeline, deleted."""

import logging
import shutil
import threading
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import HTTPException, UploadFile

from earmark import formats, pipeline, progress
from earmark.audio.decoding import Recording, recording_of
from earmark.errors import EarmarkError, InputError
from earmark.page.outline import Outline
from earmark.page.signals import needs_own_sound, recording_signals, word_signals
from earmark.recognition import journal
from earmark.settings import Settings
from earmark.summary.digest import save_span
from earmark.web.forms import JobForm
from earmark.web.notices import gathering_notices
from earmark.web.refusals import UNEXPECTED, client_line
from earmark.web.settings import ServerSettings
from earmark.web.store import ORIGINAL, Job, Store, Upload
from earmark.web.uploads import keep, shown_name, source_of
from earmark.web.work import Task, WorkQueue, lane_of_transcript

CHANGED_ELSEWHERE = "the transcript was changed elsewhere since it was loaded here: reload it"
_MOST_STARTS = 3  # a file that kills the server must not do so at every restart

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, settings: ServerSettings, queue: WorkQueue) -> None:
        self.store = Store(settings.data_folder)
        self.tasks: dict[str, Task] = {}
        self.lock = threading.RLock()  # held to change a job, or to read its files
        self._server_settings = settings
        self._queue = queue
        self._settings: dict[str, Settings] = {}

    def resume(self) -> None:
        """Queue again what the last server left unfinished."""
        for job in sorted(self.store.jobs.values(), key=lambda job: job.created):
            if job.state == "waiting" and job.starts >= _MOST_STARTS:
                self.store.put(job.changed(state="failed", error="the server died each time that it worked on this"))
            elif job.state == "waiting":
                self.submit(job, admitted=True)

    def create(self, form: JobForm) -> Job:
        job_id = self.store.new_id()

        def kept(upload: UploadFile, stem: str) -> Upload:
            name = shown_name(upload.filename)
            return Upload(name=name, file=keep(upload.file, name, self.store.root / job_id / stem).name)

        try:
            job = Job.new(job_id, kept(form.file, "source"), form.options())
            if formats.is_media(self.store.path_of(job, job.source)):
                if form.audio:
                    raise InputError(f"{job.source.name} is a recording: audio goes only with a transcript")
                job = job.changed(recording=job.source)
            elif form.audio:
                job = job.changed(recording=kept(form.audio, "recording"))
            self.take_glossary(job)
            self.settings_of(job)  # a bad option is refused now, not when the job's turn comes
            with self.lock:
                self.submit(self.store.put(job))
        except BaseException:
            self._settings.pop(job_id, None)
            self.store.remove(job_id)
            raise
        return job

    def delete(self, job_id: str) -> None:
        with self.lock:
            job = self.store.get(job_id)
            if task := self.tasks.pop(job.id, None):
                task.cancel()
            self._settings.pop(job.id, None)
            self.store.remove(job.id)

    def take_glossary(self, job: Job) -> None:
        """A job keeps the glossary that it began with."""
        if self.store.glossary.exists():
            shutil.copy(self.store.glossary, self._glossary_path(job))

    def settings_of(self, job: Job) -> Settings:
        if job.id not in self._settings:
            options = self._server_settings.models | job.options.options()
            if not job.recording:
                options.pop("speakers", None)  # the page sends one choice with all the files of a drop
            elif job.recording != job.source:
                options["audio"] = self.store.path_of(job, job.recording)
            if self._glossary_path(job).exists():
                options["glossary"] = self._glossary_path(job)
            self._settings[job.id] = Settings.of(options)
        return self._settings[job.id]

    def shown_names(self, job: Job) -> dict[Path, str]:
        """The client's name for each file that a message about the job may speak of."""
        uploads = {self.store.path_of(job, upload): upload.name for upload in (job.source, job.recording) if upload}
        return uploads | {self._glossary_path(job): "the glossary"} | self._server_settings.shown_names

    def finished(self, job_id: str, revision: int | None = None) -> Job:
        job = self.store.get(job_id)
        if job.state != "done":
            raise HTTPException(409, job.error or f"{job.source.name} is not ready yet")
        if revision not in (None, job.revision):
            raise HTTPException(409, CHANGED_ELSEWHERE)
        return job

    def submit(self, job: Job, admitted: bool = False) -> None:
        lane = "jobs" if job.recording else lane_of_transcript(self.store.path_of(job, job.source))
        self.tasks[job.id] = self._queue.submit(lane, partial(self._run, job), admitted=admitted)

    def _glossary_path(self, job: Job) -> Path:
        return self.store.folder_of(job) / "glossary.txt"

    def _run(self, job: Job) -> None:
        names = self.shown_names(job)
        try:
            self._update(job.changed(starts=job.starts + 1))
            with gathering_notices(names) as notices, journal.kept_in(self.store.folder_of(job)):
                job = self._work(job).changed(notices=tuple(notices))
        except CancelledError:
            pass  # deleted, or the server is stopping and will take it up again
        except EarmarkError as error:
            job = job.changed(state="failed", error=client_line(error, names))
        except Exception:
            log.exception("job %s failed", job.id)
            job = job.changed(state="failed", error=UNEXPECTED)
        self._update(job)

    def _work(self, job: Job) -> Job:
        result = pipeline.run(source_of(self.store.path_of(job, job.source)), self.settings_of(job))
        transcript, outline = result.transcript, Outline.of(result.summary)
        signals = self._prepare_playing(job, recording_of(transcript)) if job.recording else {}
        duration = (signals or word_signals(transcript))["duration"]
        job = job.changed(state="done", versions=(ORIGINAL,), words=len(transcript.words), duration=duration)
        with self.lock:
            if job.id in self.store.jobs:
                self.store.write_transcript(job, transcript)
                self.store.write_outline(job, ORIGINAL, outline)
                self.store.write_signals(job, signals)
        return job

    def _prepare_playing(self, job: Job, recording: Recording) -> dict[str, Any]:
        """The page's signals. Sound that a browser would not play from the upload is saved apart."""
        progress.report("Drawing the waveform", 0, 1)
        signals = recording_signals(recording)
        if needs_own_sound(recording):
            progress.report("Saving the sound track", 0, 1)
            save_span(recording, 0, recording.duration, self.store.sound_path(job))
        return signals

    def _update(self, job: Job) -> None:
        with self.lock:
            if job.id in self.store.jobs:
                self.store.put(job)
            else:
                self.store.remove(job.id)  # whatever its work wrote while it was being deleted
