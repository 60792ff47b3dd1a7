"""The server's three pages: files, one job's reader with corrections, and live captions."""

from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse, Response

from earmark.page import READER_STYLES
from earmark.page.document import ASSETS as PAGE_ASSETS
from earmark.page.document import render_document
from earmark.page.view import make_view, subtitles_view
from earmark.web.downloads import as_verbatim, offered, subtitles_of
from earmark.web.routes.jobs import status_of
from earmark.web.services import Server, Services
from earmark.web.site import ASSETS, site_page
from earmark.web.store import Job

router = APIRouter(include_in_schema=False)


def _view(server: Services, job_id: str) -> dict[str, Any]:
    job, (transcript, outline) = server.history.current(job_id)
    settings = server.jobs.settings_of(job)
    verbatim = as_verbatim(transcript, settings) if settings.wording.glossary else None
    return make_view(transcript, outline, server.jobs.store.signals(job), verbatim) | {
        "title": job.stem,
        **_playing(server, job),
        "verbatim": job.verbatim,
        "job": status_of(server, job).model_dump(mode="json"),
        "downloads": offered(job, transcript),
    }


def _playing(server: Services, job: Job) -> dict[str, Any]:
    if server.jobs.store.sound_path(job).exists():
        return {"media": f"/jobs/{job.id}/sound", "otherTrack": False}
    return {"media": job.recording and f"/v1/jobs/{job.id}/media"}


@router.get("/")
def home_page(server: Server) -> Response:
    return site_page("home", "earmark", {"mostBytes": server.settings.max_upload * 1e6})


@router.get("/live")
def live_page() -> Response:
    return site_page("live", "Live captions", script_sources="'self'")


@router.get("/live/capture.js")
def capture_script() -> Response:
    """An audio worklet cannot be inlined."""
    return FileResponse(ASSETS / "capture.js", media_type="text/javascript")


@router.get("/jobs/{job_id}")
def job_page(server: Server, job_id: str) -> Response:
    if server.jobs.store.get(job_id).state != "done":
        return RedirectResponse(f"/#{job_id}", 303)  # where its progress or its error shows
    view = _view(server, job_id)
    document = render_document(
        view["title"],
        parts=[PAGE_ASSETS / "reader.html", ASSETS / "editor.html"],
        styles=[*READER_STYLES, ASSETS / "editor.css"],
        script=ASSETS / "editor.js",
        policy="connect-src 'self'; media-src 'self' blob:",
        data=view,
    )
    return HTMLResponse(document)


@router.get("/jobs/{job_id}/view")
def job_view(server: Server, job_id: str) -> Response:
    return JSONResponse(_view(server, job_id))


@router.get("/jobs/{job_id}/sound")
def job_sound(server: Server, job_id: str) -> Response:
    path = server.jobs.store.sound_path(server.jobs.finished(job_id))
    if not path.exists():
        raise HTTPException(404, "this job plays its recording as it was uploaded")
    return FileResponse(path, media_type="audio/mpeg")


@router.get("/jobs/{job_id}/subtitles")
def job_subtitles(server: Server, job_id: str) -> Response:
    """Apart from the view, so that a correction shows before hours of subtitles are cut again."""
    job, draft = server.history.current(job_id)
    return JSONResponse(subtitles_view(subtitles_of(server.jobs, job, draft.transcript)))
