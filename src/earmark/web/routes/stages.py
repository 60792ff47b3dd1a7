"""One request, one answer: punctuating, subtitling and summarising. Nothing is kept."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response, UploadFile
from starlette.concurrency import run_in_threadpool

from earmark import formats, pipeline
from earmark.errors import InputError
from earmark.recognition import journal
from earmark.settings import Settings
from earmark.web.forms import PunctuateForm, SourceForm, SubtitleForm, SummarizeForm
from earmark.web.notices import gathering_notices
from earmark.web.services import QueuedRoute, Server, Services
from earmark.web.uploads import keep, naming, shown_name, source_of
from earmark.web.work import lane_of_transcript

MULTIPART = Form(media_type="multipart/form-data")
IN_FORMAT: dict[int | str, dict[str, Any]] = {
    200: {"description": "The result, in the format asked for.", "content": {"text/*": {}, "application/json": {}}}
}
_MEDIA_TYPES = {"json": "application/json", "vtt": "text/vtt", "md": "text/markdown", "csv": "text/csv"}
_MEDIA_TYPES |= dict.fromkeys(("docx", "stl", "bytes"), "application/octet-stream")
_PLAIN_IN_HEADERS = " !\"#$&'()*+/:;<=>?@[]"  # not the comma, by which clients join a header's values

router = APIRouter(prefix="/v1", tags=["stages"], route_class=QueuedRoute, responses=IN_FORMAT)


class Answer(NamedTuple):
    content: str | bytes
    notices: list[str]

    def response(self, format: str) -> Response:
        """Never of a type that a browser would run."""
        response = Response(self.content, media_type=_MEDIA_TYPES.get(format, "text/plain"))
        for line in self.notices:
            response.headers.append("Earmark-Notice", quote(line.strip(), safe=_PLAIN_IN_HEADERS))
        return response


async def answer_upload(
    request: Request, server: Services, upload: UploadFile, work: Callable[[Path], str | bytes]
) -> Answer:
    """Queue `work` on an upload, which is deleted afterwards."""
    name = shown_name(upload.filename)
    with TemporaryDirectory(prefix="earmark-", ignore_cleanup_errors=True) as folder:
        path = await run_in_threadpool(keep, upload.file, name, Path(folder).resolve() / "source")
        names = {path: name} | server.settings.shown_names

        def answer() -> Answer:
            with gathering_notices(names) as notices, journal.kept_in(path.parent):
                return Answer(work(path), notices)

        with naming(names):
            is_media = await run_in_threadpool(formats.is_media, path)
            return await server.queue.answer(request, "recordings" if is_media else lane_of_transcript(path), answer)


async def _answer(
    request: Request, server: Services, form: SourceForm, stage: Callable[[pipeline.Source, Settings], str | bytes]
) -> Response:
    if form.file and form.text:
        raise InputError("give either file or text, not both")
    if not form.file and "text" not in await request.form():
        raise InputError("give a file, or text, as a field of a form")
    upload = form.file or UploadFile(BytesIO((form.text or "").encode("utf-8-sig")), filename="the text")
    settings = Settings.of(server.settings.models | form.options())
    answer = await answer_upload(request, server, upload, lambda path: stage(source_of(path), settings))
    return answer.response(form.format)


@router.post("/punctuate")
async def punctuate(request: Request, server: Server, form: Annotated[PunctuateForm, MULTIPART]) -> Response:
    """Add the marks and capitals that are missing. A recording is recognised first."""

    def stage(source: pipeline.Source, settings: Settings) -> bytes:
        transcript = pipeline.punctuate(source, settings)
        return formats.encode_transcript(replace(transcript, audio=None), form.format)

    return await _answer(request, server, form, stage)


@router.post("/subtitle")
async def subtitle(request: Request, server: Server, form: Annotated[SubtitleForm, MULTIPART]) -> Response:
    """Cut a timed transcript, or a recording, into cues."""

    def stage(source: pipeline.Source, settings: Settings) -> bytes:
        return pipeline.subtitle(source, settings, form.format).encode(form.format)

    return await _answer(request, server, form, stage)


@router.post("/summarize")
async def summarize(request: Request, server: Server, form: Annotated[SummarizeForm, MULTIPART]) -> Response:
    """Choose the key sentences, and find the chapters."""

    def stage(source: pipeline.Source, settings: Settings) -> str:
        return pipeline.summarize(source, settings).render(form.format)

    return await _answer(request, server, form, stage)
