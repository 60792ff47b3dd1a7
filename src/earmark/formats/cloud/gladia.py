"""Gladia, version 2: a job, its callback, or a stream's messages. An utterance is a segment in Whisper's layout."""

from collections.abc import Sequence
from typing import Any

from earmark.formats.asr.whisper import read_segment
from earmark.formats.assembly import assemble
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript


def claims(document: Document) -> bool:
    return "utterances" in _transcription(document) or "utterance" in _part(document, "data")


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if wholes := [document for document in documents if _transcription(document)]:
        utterances = _transcription(one_document(wholes, recording))["utterances"]
    else:
        messages = [_part(document, "data") for document in documents if document.get("type") == "transcript"]
        utterances = [message["utterance"] for message in messages if message.get("is_final")]
    if len({each.get("channel") for each in utterances}) > 1:
        utterances = [{**each, "speaker": field(each, "speaker", "channel")} for each in utterances]
    language = next((each["language"] for each in utterances if each.get("language")), None)
    return assemble([read_segment(each) for each in utterances], language)


def _transcription(document: Document) -> Document:
    body = _part(document, "result") or _part(document, "payload") or _part(document, "data") or document
    return _part(body, "transcription")


def _part(document: Document, key: str) -> Document:
    value: Any = document.get(key)
    return value if isinstance(value, dict) else {}
