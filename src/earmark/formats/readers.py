"""Telling a file's format by its content, and reading it."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from earmark.audio.media import is_recording
from earmark.errors import InputError
from earmark.formats import sources
from earmark.formats.asr import nist
from earmark.formats.captions.cues import Captions, to_cues, to_transcript, to_whole_lines
from earmark.formats.documents import is_json, read_documents, timing_key
from earmark.formats.faults import naming, reading
from earmark.formats.registry import BINARY_READERS, CUE_READERS, JSON_READERS, TEXT_READERS
from earmark.formats.text import plain
from earmark.transcript import Cue, Span, Transcript
from earmark.words.tokens import MOST_SIGNS, check_signs

log = logging.getLogger(__name__)


def is_media(path: str | PathLike[str]) -> bool:
    """Whether the file is a recording, as the decoder sees it."""
    head = sources.head(Path(path))
    return not any(claims(head) for claims, _ in BINARY_READERS.values()) and is_recording(path)


def is_subtitles(path: str | PathLike[str]) -> bool:
    """Whether the file opens as SRT, WebVTT, ASS, TTML, STL or SCC does."""
    head = sources.head(Path(path))
    if any(claims(head) for claims, _ in BINARY_READERS.values()):
        return True
    try:
        content = sources.decode(head)
    except InputError:
        return False
    return not is_json(content) and any(claims(content) for claims, _ in CUE_READERS.values())


def load_transcript(path: str | PathLike[str], *, recording: str | None = None) -> Transcript:
    """Read a transcript in any known format. `recording` picks one from a file that holds several."""
    return parse_transcript(sources.read_bytes(Path(path)), str(path), recording=recording)


def parse_transcript(data: bytes, name: str, *, recording: str | None = None) -> Transcript:
    """As `load_transcript`; `name` only stands in messages."""
    return _checked(name, lambda: _read_bytes(data, name, recording))


def parse_text(text: str, name: str, *, recording: str | None = None) -> Transcript:
    """As `parse_transcript`, from a file's text."""
    return _checked(name, lambda: _read(sources.cleaned(text.encode().decode()), recording))  # no half characters


def parse_documents(documents: list[Any], name: str, *, recording: str | None = None) -> Transcript:
    """As `parse_transcript`, from a file's JSON values."""
    return _checked(name, lambda: _parse_json(documents, recording))


def _checked(name: str, parse: Callable[[], Captions | Transcript]) -> Transcript:
    with naming(name), _uncollected():
        transcript = _as_transcript(parse())
    if suspects := [word for word in transcript.words if word.suspect]:
        log.warning(
            "%s: %d words, from %r on, look invented (in silence or a loop) and are flagged as suspect",
            name,
            len(suspects),
            " ".join(word.text for word in suspects[:3]),
        )
    return transcript


def parse_lines(data: bytes, name: str) -> list[Cue] | Transcript:
    """A subtitle file's cues as `to_whole_lines` gives them, or else the file's transcript."""
    with naming(name), _uncollected():
        content = _read_bytes(data, name, None)
        cues = to_whole_lines(content) if isinstance(content, Captions) else None
    return cues or _checked(name, lambda: content)


def load_text(path: str | PathLike[str]) -> str:
    """A file's running text. Plain text comes back as it is, which is much quicker than reading it into words."""
    data = sources.read_bytes(Path(path))
    with naming(str(path)):
        if (captions := _binary_captions(data)) is not None:
            return to_transcript(captions).text
        content = _text(data, str(path))
        return _as_transcript(_read(content, None)).text if is_json(content) or is_laid_out(content) else content


def is_laid_out(text: str) -> bool:
    """Whether a reader other than that of plain text or JSON claims it."""
    is_cues = any(claims(text[: sources.HEAD]) for claims, _ in CUE_READERS.values())
    return is_cues or any(claims(text) for claims, _ in TEXT_READERS.values())


def read_cues(path: str | PathLike[str]) -> list[Cue]:
    """A subtitle file's cues, with their lines as they stand in it."""
    data = sources.read_bytes(Path(path))
    with naming(str(path)):
        captions = _binary_captions(data) or _captions(sources.decode(data, str(path)))
        if captions is None:
            raise InputError("is not a subtitle file: SRT, WebVTT, ASS, TTML, STL or SCC")
        return to_cues(captions)


def read_turns(path: str | PathLike[str], *, recording: str | None = None) -> list[Span]:
    """The speaker turns in an RTTM file."""
    data = sources.read_bytes(Path(path))
    with naming(str(path)):
        turns = nist.read_turns(sources.decode(data, str(path)), recording)
    if not turns:
        log.warning("%s holds no speaker's turn", path)
    return turns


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


def _read_bytes(data: bytes, name: str, recording: str | None) -> Captions | Transcript:
    return _binary_captions(data) or _read(_text(data, name), recording)


def _as_transcript(content: Captions | Transcript) -> Transcript:
    return to_transcript(content) if isinstance(content, Captions) else content


def _text(data: bytes, name: str) -> str:
    sources.check_size(len(data))
    if any(each.opening and each.opening.match(data[: sources.HEAD]) for each in JSON_READERS.values()):
        return sources.cleaned(data.decode(errors="surrogateescape"))  # its reader mends the characters
    return sources.decode(data, name)


def _read(content: str, recording: str | None) -> Captions | Transcript:
    if not content or content.isspace():
        raise InputError("is empty")
    if is_json(content):
        return _parse_json(read_documents(content), recording)
    if (captions := _captions(content)) is not None:
        return captions
    for kind, (claims, read) in TEXT_READERS.items():
        if claims(content):
            with reading(kind):
                return read(content, recording)
    return plain.read(content)


def _parse_json(documents: list[Any], recording: str | None) -> Transcript:
    if not documents:
        return Transcript()
    if all(isinstance(document, str | list) for document in documents):
        documents = [{"words": documents}]
    sample = [document for document in documents[:100] + documents[100:][-100:] if isinstance(document, dict)]
    for kind, (claims, read, _) in JSON_READERS.items():
        if any(map(claims, sample)):
            with reading(f"{kind} JSON"):
                return _check_words(read(documents, recording))
    times = f" with times under {key!r:.40}" if (key := timing_key(sample)) else ""
    raise InputError(f"is JSON of an unknown layout{times}; earmark reads those of {', '.join(JSON_READERS)}")


def _check_words(transcript: Transcript) -> Transcript:
    """JSON can spell half a character, and earmark's own gives words whose signs no reader has counted."""
    written = [word.lead + word.text + word.mark for word in transcript.words]
    "".join(written + transcript.speakers).encode()
    if max(map(len, written), default=0) > MOST_SIGNS:
        for text in written:
            check_signs(text)
    return transcript


def _binary_captions(data: bytes) -> Captions | None:
    for kind, (claims, read) in BINARY_READERS.items():
        if claims(data[: sources.HEAD]):
            with reading(kind):
                return read(data)
    return None


def _captions(content: str) -> Captions | None:
    for kind, (claims, read) in CUE_READERS.items():
        if claims(content[: sources.HEAD]):
            with reading(kind):
                return read(content)
    return None
