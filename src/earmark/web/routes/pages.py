"""The server's three pages: files, one job's reader with corrections, and live captions."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse, Response

from earmark.page import READER_STYLES
from earmark.page.document import ASSETS as PAGE_ASSETS
from earmark.page.document import render_document
from earmark.page.view import make_view
from earmark.summary import make_summary
from earmark.web.downloads import offered
from earmark.web.services import Server, Services

_ASSETS = Path(__file__).parents[1] / "assets"

router = APIRouter(include_in_schema=False)


def _site_page(name: str, title: str, script_sources: str = "") -> HTMLResponse:
    document = render_document(
        title,
        parts=[_ASSETS / "bar.html", _ASSETS / f"{name}.html"],
        styles=[_ASSETS / "site.css", _ASSETS / f"{name}.css"],
        script=_ASSETS / f"{name}.js",
        script_sources=script_sources,
        policy="connect-src 'self'",
    )
    return HTMLResponse(document)


def _view(server: Services, job_id: str) -> dict[str, Any]:
    job, transcript = server.jobs.current(job_id)
    stem = Path(job.source.name).stem
    summary = make_summary(transcript, server.jobs.settings_of(job).summary)
    return make_view(transcript, summary, server.jobs.store.signals(job)) | {
        "title": stem,
        "media": job.recording and f"/v1/jobs/{job.id}/media",
        "job": {
            "id": job.id,
            "stem": stem,
            "revision": job.revision,
            "undoable": job.undoable,
            "downloads": offered(job, transcript),
        },
    }


@router.get("/")
def home_page() -> Response:
    return _site_page("home", "earmark")


@router.get("/live")
def live_page() -> Response:
    return _site_page("live", "Live captions", "'self'")


@router.get("/live/capture.js")
def capture_script() -> Response:
    """An audio worklet cannot be inlined."""
    return FileResponse(_ASSETS / "capture.js", media_type="text/javascript")


@router.get("/jobs/{job_id}")
def job_page(server: Server, job_id: str) -> Response:
    job = server.jobs.store.jobs.get(job_id)
    if not job or job.state != "done":
        return RedirectResponse("/", 303)  # where its progress or its error shows
    view = _view(server, job_id)
    document = render_document(
        view["title"],
        parts=[PAGE_ASSETS / "reader.html", _ASSETS / "editor.html"],
        styles=[*READER_STYLES, _ASSETS / "editor.css"],
        script=_ASSETS / "editor.js",
        policy="connect-src 'self'; media-src 'self' blob:",
        data=view,
    )
    return HTMLResponse(document)


@router.get("/jobs/{job_id}/view")
def job_view(server: Server, job_id: str) -> Response:
    return JSONResponse(_view(server, job_id))
