"""A transcript from what a program holds: a tool's result, a list of words, a file's bytes, or an open file."""

import dataclasses
import json
from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeAlias

from earmark.errors import InputError
from earmark.formats.assembly import assemble, cut_at_pauses
from earmark.formats.faults import naming
from earmark.formats.readers import parse_documents, parse_text, parse_transcript
from earmark.formats.sources import LARGEST
from earmark.transcript import Transcript, Word

Data: TypeAlias = Mapping[str, Any] | Iterable[Any] | bytes | IO[bytes] | IO[str]


def read_data(data: Data, name: str = "the data", *, recording: str | None = None) -> Transcript:
    """Read it as a file with the same content would be. `name` only stands in messages.

    A word in a list is a string, `(word, start, end[, speaker])`, an object as a tool gives it, or a `Word`.
    """
    content = data.read(LARGEST + 1) if hasattr(data, "read") else data
    if isinstance(content, bytes | bytearray | memoryview):
        return parse_transcript(bytes(content), name, recording=recording)
    if isinstance(content, str):
        return parse_text(content, name, recording=recording)
    is_list = isinstance(content, Iterable) and not isinstance(content, Mapping) and not hasattr(content, "model_dump")
    items: list[Any] = list(content) if is_list else [content]
    with naming(name):
        if items and all(isinstance(item, Word) for item in items):
            return assemble(cut_at_pauses(items))
        documents = json.loads(json.dumps(items, default=_plain))
    return parse_documents(documents, name, recording=recording)


def _plain(value: Any) -> Any:
    """What JSON lacks: faster-whisper's dataclasses, the OpenAI client's models, and arrays and their numbers."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise InputError(f"holds a value of the type {type(value).__name__}, which is no part of a transcript")
