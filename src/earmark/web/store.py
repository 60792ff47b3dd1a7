"""Jobs on disk: a folder each, with job.json, the uploads, and the last versions of the transcript and its outline."""

import json
import logging
import re
import secrets
import shutil
import threading
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from fastapi import HTTPException
from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from earmark import formats
from earmark._base.files import write_text
from earmark.errors import OptionError, OutputError
from earmark.page.outline import Outline
from earmark.transcript import Transcript
from earmark.web.forms import JobOptions

FORMAT_VERSION = 2
ORIGINAL = 0  # the version that is always kept
_UNDO_DEPTH_1 = 50  # in format 1
_ID = re.compile("[0-9a-f]{16}")
_OUTLINE = TypeAdapter(Outline)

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
    versions: tuple[int, ...] = ()  # the revisions that Undo goes back through, a change apart; the last is current
    undone: tuple[int, ...] = ()  # those that Redo brings back, the last first
    labels: dict[int, str] = {}  # the change that made each of them
    last_change: str | None = None
    slider: int = 0  # how many sentences longer than its outline says the editor wants the summary
    verbatim: bool = False  # whether the page and the downloads show every word as it was said
    words: int = 0
    duration: float = 0

    @classmethod
    def new(cls, job_id: str, source: Upload, options: Mapping[str, Any]) -> "Job":
        """A job has both wordings, so asking for verbatim only sets which of them is shown."""
        verbatim = options.get("wording") == "verbatim"
        kept = {name: value for name, value in options.items() if not (verbatim and name == "wording")}
        return cls(id=job_id, source=source, options=JobOptions(**kept), verbatim=verbatim)

    @property
    def version(self) -> int:
        return self.versions[-1]

    @property
    def kept_versions(self) -> set[int]:
        return {ORIGINAL, *self.versions, *self.undone}

    @property
    def stem(self) -> str:
        return Path(self.source.name).stem

    @property
    def to_undo(self) -> str | None:
        return self.labels.get(self.version, "a correction") if len(self.versions) > 1 else None

    @property
    def to_redo(self) -> str | None:
        return self.labels.get(self.undone[-1], "a correction") if self.undone else None

    def changed(self, **fields: Any) -> "Job":
        return self.model_copy(update=fields)


class Store:
    """Writing job.json is what commits a change, so a crash leaves the job as it was before or after."""

    def __init__(self, data_folder: Path) -> None:
        self.root = data_folder.expanduser().resolve() / "jobs"
        self.glossary = self.root.parent / "glossary.txt"  # for the jobs to come
        self.search_index = self.root / "search.index"  # made again when it is missing
        self.index_lock = threading.Lock()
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
        for version in before.kept_versions - job.kept_versions:
            self.transcript_path(job, version).unlink(missing_ok=True)
            self._outline_path(job, version).unlink(missing_ok=True)
        return job

    def remove(self, job_id: str) -> None:
        (self.root / job_id / "job.json").unlink(missing_ok=True)
        self.jobs.pop(job_id, None)
        with self.index_lock:
            self.search_index.unlink(missing_ok=True)  # it holds the job's words
        shutil.rmtree(self.root / job_id, ignore_errors=True)  # what Windows still holds open goes at the next start

    def folder_of(self, job: Job) -> Path:
        return self.root / job.id

    def path_of(self, job: Job, upload: Upload) -> Path:
        return self.root / job.id / upload.file

    def recording_path(self, job: Job) -> Path:
        if not job.recording:
            raise HTTPException(404, f"{job.source.name} came without a recording")
        return self.path_of(job, job.recording)

    def sound_path(self, job: Job) -> Path:
        """The tracks that were recognised. It exists only if a browser would not play them from the recording."""
        return self.root / job.id / "sound.mp3"

    def transcript(self, job: Job, version: int | None = None) -> Transcript:
        """The current version, unless another is named. It lacks the recording's path, so no download can hold that."""
        return formats.load_transcript(self.transcript_path(job, job.version if version is None else version))

    def write_transcript(self, job: Job, transcript: Transcript) -> None:
        replace(transcript, audio=None).save(self.transcript_path(job, job.version))

    def outline(self, job: Job, version: int) -> Outline | None:
        """None for a version that was stored in format 1."""
        path = self._outline_path(job, version)
        return _OUTLINE.validate_json(path.read_bytes()) if path.exists() else None

    def write_outline(self, job: Job, version: int, outline: Outline) -> None:
        write_text(self._outline_path(job, version), json.dumps(outline._asdict(), ensure_ascii=False))

    def signals(self, job: Job) -> dict[str, Any]:
        return dict(json.loads((self.root / job.id / "signals.json").read_bytes()))

    def write_signals(self, job: Job, signals: dict[str, Any]) -> None:
        write_text(self.root / job.id / "signals.json", json.dumps(signals))

    def transcript_path(self, job: Job, version: int) -> Path:
        return self.root / job.id / f"transcript.{version}.json"

    def _outline_path(self, job: Job, version: int) -> Path:
        return self.root / job.id / f"outline.{version}.json"

    def _read(self, folder: Path) -> Job | None:
        try:
            fields = json.loads((folder / "job.json").read_bytes())
            if fields["earmark"] <= FORMAT_VERSION:
                return _upgraded(Job.model_validate(fields | {"id": folder.name}))
            log.warning("%s is left out: a newer earmark made it, so upgrade to open it", folder)
        except FileNotFoundError:
            if not any(folder.glob("transcript.*")):  # an upload that was cut short
                shutil.rmtree(folder, ignore_errors=True)
        except (OSError, ValueError, KeyError, TypeError):
            log.warning("%s is left out: its job.json is damaged", folder)
        return None


def _upgraded(job: Job) -> Job:
    """Format 1 kept the original under its last corrections, where one Undo could drop all those in between."""
    may_have_gap = job.earmark == 1 and job.revision > _UNDO_DEPTH_1 + 1 and job.versions[1:2] not in ((), (1,))
    return job.changed(earmark=FORMAT_VERSION, versions=job.versions[1:] if may_have_gap else job.versions)
