"""Jobs on disk: a folder each, with job.json, the uploads, and the last versions of the transcript."""

import json
import logging
import re
import secrets
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from fastapi import HTTPException
from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field

from earmark import formats
from earmark._base.files import write_text
from earmark.errors import OptionError, OutputError
from earmark.transcript import Transcript
from earmark.web.forms import JobOptions

FORMAT_VERSION = 1
_ID = re.compile("[0-9a-f]{16}")

log = logging.getLogger(__name__)


class Upload(BaseModel):
    name: str  # the client's
    file: str = Field(pattern=r"^\w+(\.\w+)?$")  # in the job's folder


class Job(BaseModel):
    model_config = ConfigDict(frozen=True)

    earmark: int = FORMAT_VERSION
    id: str
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    source: Upload
    recording: Upload | None = None  # the source itself, or the recording that came with it
    options: JobOptions = JobOptions.model_construct()
    state: Literal["waiting", "done", "failed"] = "waiting"
    starts: int = 0  # how often its work began and was cut off without warning
    error: str | None = None
    notices: tuple[str, ...] = ()
    revision: int = 0  # grows with every change, an undo included
    versions: tuple[int, ...] = ()  # the revisions whose transcripts are kept; the last is the current one
    words: int = 0
    duration: float = 0

    @property
    def undoable(self) -> bool:
        return len(self.versions) > 1

    def changed(self, **fields: Any) -> "Job":
        return self.model_copy(update=fields)


class Store:
    """Writing job.json is what commits a change, so a crash leaves the job as it was before or after."""

    def __init__(self, data_folder: Path) -> None:
        self.root = data_folder.expanduser().resolve() / "jobs"
        self._lock = FileLock(self.root / "lock", thread_local=False)
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)  # recordings are private
            self._lock.acquire(blocking=False)
        except Timeout:
            raise OptionError(f"another server is using {data_folder}: stop it, or give another --data-dir") from None
        except OSError as error:
            raise OutputError(
                f"cannot keep jobs in {data_folder} ({error.strerror}): give another --data-dir"
            ) from error
        found = (self._read(folder) for folder in sorted(self.root.iterdir()) if _ID.fullmatch(folder.name))
        self.jobs = {job.id: job for job in found if job}

    def close(self) -> None:
        self._lock.release()

    def new_id(self) -> str:
        return secrets.token_hex(8)

    def get(self, job_id: str) -> Job:
        if job := self.jobs.get(job_id):
            return job
        raise HTTPException(404, "there is no such job; it may have been deleted")

    def put(self, job: Job) -> Job:
        write_text(self.root / job.id / "job.json", job.model_dump_json(exclude_none=True, indent=1))
        before = self.jobs.get(job.id, job)
        self.jobs[job.id] = job
        for version in set(before.versions) - set(job.versions):
            self._version_path(job, version).unlink(missing_ok=True)
        return job

    def remove(self, job_id: str) -> None:
        (self.root / job_id / "job.json").unlink(missing_ok=True)
        self.jobs.pop(job_id, None)
        shutil.rmtree(self.root / job_id, ignore_errors=True)  # what Windows still holds open goes at the next start

    def path_of(self, job: Job, upload: Upload) -> Path:
        return self.root / job.id / upload.file

    def recording(self, job: Job) -> tuple[Path, str]:
        """Where it is, and the client's name for it."""
        if not job.recording:
            raise HTTPException(404, f"{job.source.name} came without a recording")
        return self.path_of(job, job.recording), job.recording.name

    def transcript(self, job: Job) -> Transcript:
        """The current version, without the recording's path, so that no download can hold it."""
        return formats.load_transcript(self._version_path(job, job.versions[-1]))

    def write_transcript(self, job: Job, transcript: Transcript) -> None:
        replace(transcript, audio=None).save(self._version_path(job, job.versions[-1]))

    def signals(self, job: Job) -> dict[str, Any]:
        return dict(json.loads((self.root / job.id / "signals.json").read_bytes()))

    def write_signals(self, job: Job, signals: dict[str, Any]) -> None:
        write_text(self.root / job.id / "signals.json", json.dumps(signals))

    def _version_path(self, job: Job, version: int) -> Path:
        return self.root / job.id / f"transcript.{version}.json"

    def _read(self, folder: Path) -> Job | None:
        try:
            fields = json.loads((folder / "job.json").read_bytes())
            if fields["earmark"] <= FORMAT_VERSION:
                return Job.model_validate(fields | {"id": folder.name})
            log.warning("%s is left out: a newer earmark made it, so upgrade to open it", folder)
        except FileNotFoundError:
            if not any(folder.glob("transcript.*")):  # an upload that was cut short
                shutil.rmtree(folder, ignore_errors=True)
        except (OSError, ValueError, KeyError, TypeError):
            log.warning("%s is left out: its job.json is damaged", folder)
        return None
