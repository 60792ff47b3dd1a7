"""Telling a file's format by its content, and the table of readers."""

import gc
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from earmark.errors import InputError
from earmark.formats import native, sources
from earmark.formats.asr import nist, vosk, whisper, whisper_cpp
from earmark.formats.captions import ass, ttml, vtt, youtube
from earmark.formats.captions.cues import Captions, to_cues, to_transcript
from earmark.formats.cloud import assemblyai, aws, azure, deepgram, google, rev, speechmatics
from earmark.formats.documents import Document, is_json, read_documents
from earmark.formats.faults import naming, reading
from earmark.formats.text import plain, tables, textgrid
from earmark.transcript import Cue, Span, Transcript

# The first to claim a file reads it, so the loosest layouts come last.
JSON_LAYOUTS: dict[str, tuple[Callable[[Document], bool], Callable[[Sequence[Document], str | None], Transcript]]] = {
    "earmark": (native.claims, native.read),
    "whisper.cpp": (whisper_cpp.claims, whisper_cpp.read),
    "AWS": (aws.claims, aws.read),
    "Azure": (azure.claims, azure.read),
    "Deepgram": (deepgram.claims, deepgram.read),
    "Speechmatics": (speechmatics.claims, speechmatics.read),
    "Google": (google.claims, google.read),
    "Rev": (rev.claims, rev.read),
    "YouTube": (youtube.claims, youtube.read),
    "AssemblyAI": (assemblyai.claims, assemblyai.read),
    "Vosk": (vosk.claims, vosk.read),
    "Whisper": (whisper.claims, whisper.read),
}
SUBTITLES: dict[str, tuple[Callable[[str], bool], Callable[[str], Captions]]] = {
    "TTML": (ttml.claims, ttml.read),
    "ASS": (ass.claims, ass.read),
    "SRT or WebVTT": (vtt.claims, vtt.read),
}
OTHERS: dict[str, tuple[Callable[[str], bool], Callable[[str, str | None], Transcript]]] = {
    "TextGrid": (textgrid.claims, textgrid.read),
    "RTTM": (nist.claims_rttm, nist.read_rttm),
    "CTM": (nist.claims_ctm, nist.read_ctm),
    "STM": (nist.claims_stm, nist.read_stm),
    "CSV": (tables.claims, tables.read),
}


def is_subtitles(path: str | PathLike[str]) -> bool:
    """Whether the file opens as SRT, WebVTT, ASS or TTML does."""
    head = sources.head(Path(path))
    try:
        content = sources.decode(head, "ignore")  # the head may end within a character
    except InputError:
        return False
    return not is_json(content) and any(claims(content) for claims, _ in SUBTITLES.values())


def load_transcript(path: str | PathLike[str], *, recording: str | None = None) -> Transcript:
    """Read a transcript in any known format. `recording` picks one from a file that holds several."""
    return parse_transcript(sources.read_bytes(Path(path)), str(path), recording=recording)


def parse_transcript(data: bytes, name: str, *, recording: str | None = None) -> Transcript:
    """As `load_transcript`; `name` only stands in messages."""
    with naming(name), _uncollected():
        transcript = _parse(sources.decode(data), recording)
        (transcript.text + "".join(transcript.speakers)).encode()  # JSON can spell half a character
    if suspects := [word for word in transcript.words if word.suspect]:
        logging.getLogger(__name__).warning(
            "%s: %d words, from %r on, look invented (in silence or a loop) and are flagged as suspect",
            name,
            len(suspects),
            " ".join(word.text for word in suspects[:3]),
        )
    return transcript


def load_text(path: str | PathLike[str]) -> str:
    """A file's running text. Plain text comes back as it is, which is much quicker than reading it into words."""
    data = sources.read_bytes(Path(path))
    with naming(str(path)):
        content = sources.decode(data)
        head = content[: sources.HEAD]
        if is_json(content) or any(claims(head) for claims, _ in (*SUBTITLES.values(), *OTHERS.values())):
            return _parse(content, None).text
        return content


def read_cues(path: str | PathLike[str]) -> list[Cue]:
    """A subtitle file's cues, with their lines as they stand in it."""
    data = sources.read_bytes(Path(path))
    with naming(str(path)):
        captions = _captions(sources.decode(data))
        if captions is None:
            raise InputError("is not a subtitle file: SRT, WebVTT, ASS or TTML")
        return to_cues(captions)


def read_turns(path: str | PathLike[str], *, recording: str | None = None) -> list[Span]:
    """The speaker turns in an RTTM file."""
    data = sources.read_bytes(Path(path))
    with naming(str(path)):
        return nist.read_turns(sources.decode(data), recording)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, and looking for cycles would take a third of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _parse(content: str, recording: str | None) -> Transcript:
    if not content or content.isspace():
        raise InputError("is empty")
    if is_json(content):
        return _parse_json(read_documents(content), recording)
    if (captions := _captions(content)) is not None:
        return to_transcript(captions)
    for kind, (claims, read) in OTHERS.items():
        if claims(content[: sources.HEAD]):
            with reading(kind):
                return read(content, recording)
    return plain.read(content)


def _parse_json(documents: list[Document], recording: str | None) -> Transcript:
    if not documents:
        return Transcript()
    sample = [document for document in documents[:100] + documents[100:][-100:] if isinstance(document, dict)]
    for kind, (claims, read) in JSON_LAYOUTS.items():
        if any(map(claims, sample)):
            with reading(f"{kind} JSON"):
                return read(documents, recording)
    raise InputError(f"is JSON of an unknown layout; earmark reads those of {', '.join(JSON_LAYOUTS)}")


def _captions(content: str) -> Captions | None:
    for kind, (claims, read) in SUBTITLES.items():
        if claims(content[: sources.HEAD]):
            with reading(kind):
                return read(content)
    return None
