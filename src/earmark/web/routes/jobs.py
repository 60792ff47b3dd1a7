"""Jobs over HTTP: what the pages call, and what a script can."""

import mimetypes
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field

from earmark.web import corrections
from earmark.web.downloads import DOWNLOADS, make_download
from earmark.web.forms import JobForm
from earmark.web.routes.stages import MULTIPART
from earmark.web.services import QueuedRoute, Server, Services
from earmark.web.store import Job

Name = Annotated[str, Field(max_length=80)]

uploads = APIRouter(prefix="/v1/jobs", tags=["jobs"], route_class=QueuedRoute)
router = APIRouter(prefix="/v1/jobs", tags=["jobs"])


class Status(BaseModel):
    id: str
    name: str
    created: datetime
    state: Literal["waiting", "running", "done", "failed"]
    stage: str | None = Field(description="What is being done now.")
    share: float | None = Field(description="How much of that stage is done, from 0 to 1.")
    error: str | None
    notices: tuple[str, ...]
    words: int
    duration: float
    revision: int
    corrected: bool


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    revision: int = Field(description="The job's revision that the change was made to. An older one is refused.")


class Rewriting(Change):
    first: int = Field(description="The first word to replace, counted from 0 through the whole transcript.")
    stop: int = Field(description="The word after the last.")
    text: str = Field(max_length=50_000, description="The new words with their marks. Empty deletes.")
    speaker: Name | None = Field(None, description="Who says them, if that changes too.")


class Renaming(Change):
    names: dict[str, Name] = Field(description="New names by old. Two speakers of one name are merged.")


def _status(server: Services, job: Job) -> Status:
    task = server.jobs.tasks.get(job.id) if job.state == "waiting" else None
    return Status(
        **job.model_dump(include={"id", "created", "error", "notices", "words", "duration", "revision"}),
        name=job.source.name,
        state="running" if task and (task.future.running() or task.future.done()) else job.state,
        stage=task.stage if task else None,
        share=task.share if task else None,
        corrected=job.undoable,
    )


@uploads.post("", status_code=202)
def create_job(server: Server, form: Annotated[JobForm, MULTIPART]) -> Status:
    """Queue a file for everything that `earmark run` does."""
    return _status(server, server.jobs.create(form))


@router.get("")
async def list_jobs(server: Server) -> list[Status]:
    """Newest first."""
    jobs = sorted(server.jobs.store.jobs.copy().values(), key=lambda job: job.created, reverse=True)
    return [_status(server, job) for job in jobs]


@router.get("/{job_id}")
async def get_job(server: Server, job_id: str) -> Status:
    return _status(server, server.jobs.store.get(job_id))


@router.delete("/{job_id}")
def delete_job(server: Server, job_id: str) -> dict[str, str]:
    """Stop the job, and delete its uploads, transcript and corrections."""
    server.jobs.delete(job_id)
    return {"deleted": job_id}


@router.post("/{job_id}/words")
def correct_words(server: Server, job_id: str, change: Rewriting) -> Status:
    """Replace some words and marks."""
    rewrite = partial(corrections.rewrite, **change.model_dump(exclude={"revision"}))
    return _status(server, server.jobs.correct(job_id, change.revision, rewrite))


@router.post("/{job_id}/speakers")
def rename_speakers(server: Server, job_id: str, change: Renaming) -> Status:
    return _status(
        server, server.jobs.correct(job_id, change.revision, partial(corrections.rename, names=change.names))
    )


@router.post("/{job_id}/undo")
def undo_correction(server: Server, job_id: str, change: Change) -> Status:
    return _status(server, server.jobs.undo(job_id, change.revision))


@router.get("/{job_id}/files/{ending}", description=f"With the corrections. Endings: {', '.join(DOWNLOADS)}.")
def download(server: Server, job_id: str, ending: str) -> Response:
    if ending not in DOWNLOADS:
        raise HTTPException(404, f"there is no {ending!r} to download; the endings are: {', '.join(DOWNLOADS)}")
    job, transcript = server.jobs.current(job_id)
    name = quote(f"{Path(job.source.name).stem}.{ending}", safe="")
    return Response(
        make_download(server.jobs, job, transcript, ending),
        media_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename*=utf-8''{name}"},
    )


@router.get("/{job_id}/media")
def get_media(server: Server, job_id: str) -> FileResponse:
    """The recording as it was uploaded."""
    path, _ = server.jobs.store.recording(server.jobs.finished(job_id))
    guess = mimetypes.guess_type(path.name)[0] or ""
    # The client chose the suffix, so it may not make the file a page or a playlist.
    playable = guess.startswith(("audio/", "video/")) and not guess.lower().endswith(("mpegurl", "scpls"))
    return FileResponse(path, media_type=guess if playable else "application/octet-stream")
