"""OpenAI's transcription endpoint, so that programs written for it can use this server instead."""

import json
import math
import zlib
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import ConfigDict, Field

from earmark import pipeline
from earmark.errors import InputError, OptionError
from earmark.languages import language_for
from earmark.settings import Settings
from earmark.transcript import Segment, Transcript, join_words
from earmark.web.forms import LONGEST_TEXT, Options
from earmark.web.routes.stages import IN_FORMAT, MULTIPART, answer_upload, text_response
from earmark.web.services import QueuedRoute, Server

ALIAS = "whisper-1"

uploads = APIRouter(prefix="/v1", tags=["OpenAI"], route_class=QueuedRoute, responses=IN_FORMAT)
router = APIRouter(prefix="/v1", tags=["OpenAI"])


class TranscriptionForm(Options):
    model_config = ConfigDict(extra="ignore")  # clients send tuning fields, such as temperature, unasked

    file: UploadFile
    model: str = Field(ALIAS, description="Stands for the server's model. No other can be named.")
    language: str | None = Field(None, max_length=35, description="Detected if left out.")
    prompt: str | None = Field(None, max_length=LONGEST_TEXT)
    response_format: Literal["json", "verbose_json", "text", "srt", "vtt"] = "json"
    granularities: list[Literal["word", "segment"]] = Field([], alias="timestamp_granularities[]")
    stream: bool = Field(False, description="Only false. For captions as speech arrives, see the WebSocket /v1/live.")


@uploads.post("/audio/transcriptions")
async def transcribe(request: Request, server: Server, form: Annotated[TranscriptionForm, MULTIPART]) -> Response:
    """Recognise and punctuate a recording."""
    if form.model not in (ALIAS, server.settings.model_name):
        raise OptionError(
            f"a request cannot choose a model: ask for {ALIAS}, which here is {server.settings.model_name}"
        )
    if form.stream:
        raise OptionError("answers are not streamed: leave out stream, or use the WebSocket /v1/live")
    settings = Settings.of({**server.settings.models, "language": form.language or None, "prompt": form.prompt})
    text = await answer_upload(request, server, form.file, partial(_transcription, form, settings))
    return text_response(text, form.response_format.removeprefix("verbose_"))


@router.get("/models")
async def list_models(server: Server) -> dict[str, Any]:
    """Two names for the one recogniser."""
    names = (ALIAS, server.settings.model_name)
    return {
        "object": "list",
        "data": [{"id": n, "object": "model", "created": 0, "owned_by": "earmark"} for n in names],
    }


def _transcription(form: TranscriptionForm, settings: Settings, source: pipeline.Source) -> str:
    from earmark.audio.decoding import recording_of

    if not isinstance(source, Path):
        raise InputError("the file is not audio or video: send a transcript to /v1/punctuate")
    if form.response_format in ("srt", "vtt"):
        return pipeline.subtitle(source, settings).render(form.response_format)
    transcript = pipeline.punctuate(source, settings)
    duration = recording_of(transcript).duration
    if form.response_format == "text":
        return transcript.text + "\n"
    answer = {"text": transcript.text, "usage": {"type": "duration", "seconds": math.ceil(duration)}}
    if form.response_format == "verbose_json":
        answer |= _details(transcript, duration, "word" in form.granularities)
    return json.dumps(answer, ensure_ascii=False)


def _details(transcript: Transcript, duration: float, with_words: bool) -> dict[str, Any]:
    name = language_for(transcript.language).name.lower()
    details = {
        "task": "transcribe",
        "language": "chinese" if name == "mandarin" else name,
        "duration": duration,
        "segments": [_segment(transcript, segment, number) for number, segment in enumerate(transcript.segments)],
    }
    words = [{"word": word.text, **_times(word.start, word.end)} for word in transcript.words]
    return details | {"words": words} if with_words else details


def _segment(transcript: Transcript, segment: Segment, number: int) -> dict[str, Any]:
    """A sentence. Typed clients need every field, so those of Whisper's decoding windows are given neutral values."""
    words = transcript.words_of(segment)
    text = " " * (bool(words) and words[0].space) + join_words(words)
    known = [math.log(max(word.confidence, 1e-9)) for word in words if word.confidence is not None]
    return {
        "id": number,
        **_times(segment.start, segment.end),
        "text": text,
        "avg_logprob": fmean(known or [0]),
        "compression_ratio": len(text.encode()) / len(zlib.compress(text.encode())),
        "no_speech_prob": fmean([word.suspect for word in words] or [0]),
        "seek": 0,
        "tokens": [],
        "temperature": 0.0,
    }


def _times(start: float | None, end: float | None) -> dict[str, float]:
    return {"start": round(start or 0.0, 3), "end": round(end or 0.0, 3)}
