"""One request, one answer: punctuating, subtitling and summarising. Nothing is kept."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from starlette.concurrency import run_in_threadpool

from earmark import formats, pipeline
from earmark.errors import InputError
from earmark.settings import Settings
from earmark.web.forms import PunctuateForm, SourceForm, SubtitleForm, SummarizeForm
from earmark.web.services import QueuedRoute, Server, Services
from earmark.web.uploads import keep, naming, shown_name, source_of

MULTIPART = Form(media_type="multipart/form-data")
IN_FORMAT: dict[int | str, dict[str, Any]] = {
    200: {"description": "The result, in the format asked for.", "content": {"text/*": {}, "application/json": {}}}
}
_MEDIA_TYPES = {"json": "application/json", "vtt": "text/vtt", "md": "text/markdown"}

router = APIRouter(prefix="/v1", tags=["stages"], route_class=QueuedRoute, responses=IN_FORMAT)


def text_response(text: str, format: str) -> Response:
    """Never of a type that a browser would run."""
    return Response(text, media_type=_MEDIA_TYPES.get(format, "text/plain"))


async def answer_upload(
    request: Request, server: Services, upload: UploadFile, work: Callable[[pipeline.Source], str]
) -> str:
    """Queue `work` on an upload, which is deleted afterwards."""
    name = shown_name(upload.filename)
    with TemporaryDirectory(prefix="earmark-", ignore_cleanup_errors=True) as folder:
        path = await run_in_threadpool(keep, upload.file, name, Path(folder).resolve() / "source")
        with naming({path: name}):
            is_media = await run_in_threadpool(formats.is_media, path)
            return await server.queue.answer(
                request, "recordings" if is_media else "text", lambda: work(source_of(path))
            )


async def _answer(
    request: Request, server: Services, form: SourceForm, stage: Callable[..., Any], render: Callable[[Any, str], str]
) -> Response:
    if form.file and form.text:
        raise InputError("give either file or text, not both")
    if not form.file and "text" not in await request.form():
        raise InputError("give a file, or text, as a field of a form")
    upload = form.file or UploadFile(BytesIO((form.text or "").encode("utf-8-sig")), filename="the text")
    settings = Settings.of({**server.settings.models, **form.options()})
    text = await answer_upload(request, server, upload, lambda source: render(stage(source, settings), form.format))
    return text_response(text, form.format)


@router.post("/punctuate")
async def punctuate(request: Request, server: Server, form: Annotated[PunctuateForm, MULTIPART]) -> Response:
    """Add the marks and capitals that are missing. A recording is recognised first."""
    return await _answer(
        request, server, form, pipeline.punctuate, lambda t, to: formats.render_transcript(replace(t, audio=None), to)
    )


@router.post("/subtitle")
async def subtitle(request: Request, server: Server, form: Annotated[SubtitleForm, MULTIPART]) -> Response:
    """Cut a timed transcript, or a recording, into cues."""
    return await _answer(request, server, form, pipeline.subtitle, lambda subtitles, to: subtitles.render(to))


@router.post("/summarize")
async def summarize(request: Request, server: Server, form: Annotated[SummarizeForm, MULTIPART]) -> Response:
    """Choose the key sentences, and find the chapters."""
    return await _answer(request, server, form, pipeline.summarize, lambda summary, to: summary.render(to))
