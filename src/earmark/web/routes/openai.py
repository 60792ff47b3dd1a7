"""OpenAI's transcription endpoint, so that programs written for it can use this server instead."""

import json
import math
import re
import zlib
from functools import partial
from pathlib import Path
from statistics import fmean
from string import ascii_uppercase
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from earmark import pipeline
from earmark.errors import InputError, OptionError
from earmark.formats import is_media
from earmark.languages import code_of, language_name
from earmark.settings import Settings
from earmark.transcript import Segment, Transcript, Word, join_words
from earmark.web.forms import LONGEST_TEXT
from earmark.web.routes.stages import IN_FORMAT, MULTIPART, answer_upload
from earmark.web.services import QueuedRoute, Server, Services
from earmark.words.shown import as_shown

ALIAS = "whisper-1"
_OPENAI_MODEL = re.compile(r"whisper-1|gpt-[\w.-]*transcribe[\w-]*")  # each stands for the server's model

Granularity = Literal["word", "segment"]

uploads = APIRouter(prefix="/v1", tags=["OpenAI"], route_class=QueuedRoute, responses=IN_FORMAT)
router = APIRouter(prefix="/v1", tags=["OpenAI"])


class TranscriptionForm(BaseModel):
    """OpenAI's own clients put brackets after a list's name, and many others do not."""

    model_config = ConfigDict(extra="ignore")  # clients send tuning fields, such as temperature, unasked

    file: UploadFile
    model: str = Field(ALIAS, description="Any of OpenAI's stands for the server's model. No other can be named.")
    language: str | None = Field(None, max_length=35, description="Detected if left out, or auto.")
    languages: list[str] = []
    bracketed_languages: list[str] = Field([], alias="languages[]")
    prompt: str | None = Field(None, description="Text to go on from. Of a long one, the end is used.")
    keywords: list[str] = Field([], description="Names and terms to expect.")
    bracketed_keywords: list[str] = Field([], alias="keywords[]")
    timestamp_granularities: list[Granularity] = []
    bracketed_granularities: list[Granularity] = Field([], alias="timestamp_granularities[]")
    known_speakers: list[str] = Field([], alias="known_speaker_names[]", description="Not supported.")
    response_format: Literal["json", "verbose_json", "diarized_json", "text", "srt", "vtt"] = "json"
    stream: bool = Field(False, description="Only false. For captions as speech arrives, see the WebSocket /v1/live.")

    @property
    def with_words(self) -> bool:
        return "word" in self.timestamp_granularities + self.bracketed_granularities

    def options(self) -> dict[str, Any]:
        """For the pipeline. Where several languages are possible, it detects the one that is spoken."""
        languages = [self.language] if self.language else self.languages + self.bracketed_languages
        is_known = len(languages) == 1 and languages[0].lower() != "auto"
        keywords = ", ".join(self.keywords + self.bracketed_keywords)
        if len(keywords) > LONGEST_TEXT:
            raise OptionError(f"keywords can have {LONGEST_TEXT} characters in all")
        return {
            "language": languages[0] if is_known else None,
            "prompt": self.prompt[-LONGEST_TEXT:] if self.prompt else None,
            "hotwords": keywords or None,
            "speakers": "auto" if self.response_format == "diarized_json" else None,
        }


@uploads.post("/audio/transcriptions")
async def transcribe(request: Request, server: Server, form: Annotated[TranscriptionForm, MULTIPART]) -> Response:
    """Recognise and punctuate a recording."""
    if not _is_our_model(server, form.model):
        ours = server.settings.model_name
        raise OptionError(f"a request cannot choose a model: ask for {ALIAS}, which here is {ours}")
    if form.stream:
        raise OptionError("answers are not streamed: leave out stream, or use the WebSocket /v1/live")
    if form.known_speakers:
        raise OptionError("voices are not matched to samples: leave out known_speaker_names, and they are lettered")
    settings = Settings.of(server.settings.models | form.options())
    answer = await answer_upload(request, server, form.file, partial(_transcription, form, settings))
    if not form.response_format.endswith("json"):
        return answer.response(form.response_format)
    if answer.notices:
        body = json.loads(answer.content) | {"notices": answer.notices}
        answer = answer._replace(content=json.dumps(body, ensure_ascii=False))
    return answer.response("json")


@router.get("/models")
async def list_models(server: Server) -> dict[str, Any]:
    """Two names for the one recogniser."""
    return {"object": "list", "data": [_model(ALIAS), _model(server.settings.model_name)]}


@router.get("/models/{name}")
async def get_model(server: Server, name: str) -> dict[str, Any]:
    if not _is_our_model(server, name):
        raise HTTPException(404, f"this server has no such model: ask for {ALIAS}")
    return _model(name)


def _is_our_model(server: Services, name: str) -> bool:
    return name == server.settings.model_name or bool(_OPENAI_MODEL.fullmatch(name))


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "earmark"}


def _transcription(form: TranscriptionForm, settings: Settings, source: Path) -> str:
    from earmark.audio.decoding import recording_of

    if not is_media(source):
        raise InputError("the file is not audio or video: send a transcript to /v1/punctuate")
    if form.response_format in ("srt", "vtt"):
        return pipeline.subtitle(source, settings).render(form.response_format)
    transcript = as_shown(pipeline.punctuate(source, settings, tidy=True))
    if form.response_format == "text":
        return transcript.text + "\n"
    duration = recording_of(transcript).duration
    answer: dict[str, Any] = {"text": transcript.text, "usage": {"type": "duration", "seconds": math.ceil(duration)}}
    if form.response_format == "json":
        answer["languages"] = [{"code": code_of(transcript.language)}] if transcript.language else []
    else:
        details = _diarized(transcript) if form.response_format == "diarized_json" else _verbose(transcript, form)
        answer |= {"task": "transcribe", "duration": duration, **details}
    return json.dumps(answer, ensure_ascii=False)


def _sentences(transcript: Transcript) -> list[Segment]:
    return [segment for segment in transcript.segments if segment.first < segment.stop]


def _diarized(transcript: Transcript) -> dict[str, Any]:
    """Speakers are lettered in the order in which they first speak."""
    letters: dict[str | None, str] = dict(zip(transcript.speakers, ascii_uppercase, strict=False))
    segments: list[dict[str, Any]] = []
    for number, segment in enumerate(_sentences(transcript)):
        words = transcript.words_of(segment)
        speaker = words[0].speaker
        fields = {"speaker": letters.get(speaker, speaker or "A"), "text": join_words(words)}
        segments.append({"type": "transcript.text.segment", "id": f"seg_{number}", **_times(segment), **fields})
    return {"segments": segments}


def _verbose(transcript: Transcript, form: TranscriptionForm) -> dict[str, Any]:
    name = language_name(code_of(transcript.language)).lower() if transcript.language else "unknown"
    segments = [_segment(transcript, segment, number) for number, segment in enumerate(_sentences(transcript))]
    details: dict[str, Any] = {"language": name, "segments": segments}
    if form.with_words:
        details["words"] = [{"word": word.text, **_times(word)} for word in transcript.words]
    return details


def _segment(transcript: Transcript, segment: Segment, number: int) -> dict[str, Any]:
    """A sentence. Typed clients need every field, so those of Whisper's decoding windows are given neutral values."""
    words = transcript.words_of(segment)
    text = " " * words[0].space + join_words(words)
    log_probabilities = [math.log(max(word.confidence, 1e-9)) for word in words if word.confidence is not None]
    return {
        "id": number,
        **_times(segment),
        "text": text,
        "avg_logprob": fmean(log_probabilities or [0]),
        "compression_ratio": len(text.encode()) / len(zlib.compress(text.encode())),
        "no_speech_prob": fmean(word.suspect for word in words),
        "seek": 0,
        "tokens": [],
        "temperature": 0.0,
    }


def _times(timed: Segment | Word) -> dict[str, float]:
    return {"start": round(timed.start or 0.0, 3), "end": round(timed.end or 0.0, 3)}
