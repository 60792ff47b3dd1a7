"""Jobs over HTTP: what the pages call, and what a script can."""

import mimetypes
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from earmark.web.downloads import DOWNLOADS, make_clip, make_download
from earmark.web.forms import JobForm
from earmark.web.notices import gathering_notices
from earmark.web.routes.stages import MULTIPART, Answer
from earmark.web.services import QueuedRoute, Server, Services
from earmark.web.store import ORIGINAL, Job
from earmark.web.uploads import naming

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
    last_change: str | None
    undo: str | None = Field(description="The change that an undo would take back.")
    redo: str | None = Field(description="The change that a redo would bring back.")
    slider: int = Field(description="How many sentences longer than at first the summary was asked to be.")
    verbatim: bool


def status_of(server: Services, job: Job) -> Status:
    plain = {"id", "created", "error", "notices", "words", "duration", "revision", "last_change", "slider", "verbatim"}
    task = server.jobs.tasks.get(job.id) if job.state == "waiting" else None
    return Status(
        **job.model_dump(include=plain),
        name=job.source.name,
        state="running" if task and task.began else job.state,
        stage=task.stage if task else None,
        share=task.share if task else None,
        corrected=job.state == "done" and job.version != ORIGINAL,
        undo=job.to_undo,
        redo=job.to_redo,
    )


@uploads.post("", status_code=202)
def create_job(server: Server, form: Annotated[JobForm, MULTIPART]) -> Status:
    """Queue a file for everything that `earmark run` does."""
    return status_of(server, server.jobs.create(form))


@router.get("")
async def list_jobs(server: Server) -> list[Status]:
    """Newest first."""
    jobs = sorted(server.jobs.store.jobs.copy().values(), key=lambda job: job.created, reverse=True)
    return [status_of(server, job) for job in jobs]


@router.get("/{job_id}")
async def get_job(server: Server, job_id: str) -> Status:
    return status_of(server, server.jobs.store.get(job_id))


@router.delete("/{job_id}")
def delete_job(server: Server, job_id: str) -> dict[str, str]:
    """Stop the job, and delete its uploads, transcript and corrections."""
    server.jobs.delete(job_id)
    return {"deleted": job_id}


@router.get("/{job_id}/files/{ending}", description=f"With the corrections. Endings: {', '.join(DOWNLOADS)}.")
def download(server: Server, job_id: str, ending: str) -> Response:
    if ending not in DOWNLOADS:
        raise HTTPException(404, f"there is no {ending!r} to download; the endings are: {', '.join(DOWNLOADS)}")
    job, draft = server.history.current(job_id)
    return _attachment(server, job, ending, partial(make_download, server.jobs, job, draft, ending))


@router.get("/{job_id}/clip")
def download_clip(
    server: Server,
    job_id: str,
    first: Annotated[int, Query(description="The first word, counted from 0 through the whole transcript.")],
    stop: Annotated[int, Query(description="The word after the last.")],
) -> Response:
    """The sound of some words, as MP3."""
    job, draft = server.history.current(job_id)
    return _attachment(server, job, "clip.mp3", partial(make_clip, server.jobs, job, draft.transcript, first, stop))


def _attachment(server: Services, job: Job, ending: str, make: Callable[[], bytes]) -> Response:
    names = server.jobs.shown_names(job)
    with naming(names), gathering_notices(names) as notices:
        response = Answer(make(), notices).response("bytes")
    name = f"{job.stem}.{ending}"
    response.headers["Content-Disposition"] = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return response


@router.get("/{job_id}/media")
def get_media(server: Server, job_id: str) -> FileResponse:
    """The recording as it was uploaded."""
    path = server.jobs.store.recording_path(server.jobs.finished(job_id))
    guess = mimetypes.guess_type(path.name)[0] or ""
    # The client chose the suffix, so it may not make the file a page or a playlist.
    playable = guess.startswith(("audio/", "video/")) and not guess.lower().endswith(("mpegurl", "scpls"))
    return FileResponse(path, media_type=guess if playable else "application/octet-stream")
