"""Writing a transcript or cues in the format that a name asks for."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earmark._base.files import write_bytes
from earmark.errors import InputError, OptionError
from earmark.formats.captions import srt
from earmark.formats.captions.display import Look, segment_cues, sheet_of, speaker_colours
from earmark.formats.readers import parse_lines, parse_transcript
from earmark.formats.registry import BY_NAME, WRITERS, CueWriter, DocumentWriter, Writer
from earmark.formats.text.docx import Outline
from earmark.languages import standard_tag
from earmark.transcript import Cue, Transcript
from earmark.words.shown import as_shown

if TYPE_CHECKING:
    from earmark.settings.subtitles import DeliverySettings

FORMATS = tuple(WRITERS)
CUE_WRITERS = {name: writer for name, writer in WRITERS.items() if isinstance(writer, CueWriter)}
DIGEST_FORMATS = ("mp3", "m4a", "opus", "ogg", "flac", "wav")  # of sound; `summary.digest` writes them
_KEEP_LINES = ("srt", "vtt", "ass", "ttml")  # the others need words, to fold lines or to tell the language
_STREAMS = {name: writer.write_cue for name, writer in CUE_WRITERS.items() if writer.write_cue}


def format_name(spelling: str) -> str:
    """A format's usual name, such as "md" for "Markdown" or ".md". Whether there is such a format is not checked."""
    name = spelling.lower().removeprefix(".")
    return BY_NAME[name].names[0] if name in BY_NAME else name


def _known(format: str, choices: Sequence[str]) -> str:
    name = format_name(format)
    if name not in choices:
        raise OptionError(f"cannot write this as {format!r}; choose from {', '.join(choices)}")
    return name


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's name asks for."""
    try:
        return _known(Path(path).suffix, FORMATS)
    except OptionError:
        raise OptionError(f"cannot tell a format from the name {path}; end it in .{', .'.join(FORMATS)}") from None


def is_binary(format: str) -> bool:
    """Whether the format has no text to print, so that only the `encode_` functions give it."""
    return format_name(format) in BY_NAME and BY_NAME[format_name(format)].binary


def render_transcript(transcript: Transcript, format: str, delivery: DeliverySettings | None = None) -> str:
    """The transcript in one of `FORMATS` that is text. In a subtitle format, its segments are the cues."""
    return _as_text(_transcript_content(transcript, format, Outline(), delivery), format)


def encode_transcript(
    transcript: Transcript, format: str, outline: Outline | None = None, delivery: DeliverySettings | None = None
) -> bytes:
    """The file's bytes, in any of `FORMATS`. A Word document also shows the outline."""
    return _as_bytes(_transcript_content(transcript, format, outline or Outline(), delivery))


def save_transcript(transcript: Transcript, path: str | PathLike[str], outline: Outline | None = None) -> None:
    write_bytes(Path(path), encode_transcript(transcript, format_of(path), outline))


def _transcript_content(
    transcript: Transcript, format: str, outline: Outline, delivery: DeliverySettings | None
) -> str | bytes:
    format = _known(format, FORMATS)
    writer = WRITERS[format]
    if isinstance(writer, DocumentWriter):
        return writer.write(transcript, outline)
    needs_times = isinstance(writer, CueWriter) or writer.needs_times
    if needs_times and transcript.words and not transcript.timed:
        raise InputError(
            f"{format} needs times, and this text has none; get them with `earmark transcribe MEDIA --text FILE`"
        )
    if isinstance(writer, Writer):
        return writer.write(transcript)
    return _converted(segment_cues(as_shown(transcript)), format, transcript.language, delivery)


def convert_subtitles(data: bytes, name: str, format: str, delivery: DeliverySettings | None = None) -> bytes:
    """What `encode_transcript` makes of `parse_transcript`, but quicker where a file's lines need no cutting up."""
    format = _known(format, FORMATS)
    content = parse_lines(data, name) if format in _KEEP_LINES else parse_transcript(data, name)
    if isinstance(content, Transcript):
        return encode_transcript(content, format, delivery=delivery)
    sheet = sheet_of(content)
    language = standard_tag(sheet.language) if sheet and sheet.language else None
    return _as_bytes(_converted(content, format, language, delivery))


def _converted(cues: list[Cue], format: str, language: str | None, delivery: DeliverySettings | None) -> str | bytes:
    if format == "srt":
        cues = [srt.with_names(cue) for cue in cues]
    return _cue_content(cues, format, language=language, delivery=delivery)


def render_cues(cues: Sequence[Cue], format: str, **look: Any) -> str:
    """A subtitle file that is text. See `_cue_content` for the keywords."""
    return _as_text(_cue_content(cues, format, **look), format)


def encode_cues(cues: Sequence[Cue], format: str, **look: Any) -> bytes:
    """As `render_cues`, for any subtitle format."""
    return _as_bytes(_cue_content(cues, format, **look))


def _cue_content(
    cues: Sequence[Cue],
    format: str,
    *,
    language: str | None = None,
    highlight: bool = False,
    colours: bool = False,
    delivery: DeliverySettings | None = None,
) -> str | bytes:
    """`highlight` lights up each word in turn (WebVTT and ASS); `colours` gives each speaker one."""
    from earmark.formats.broadcast.delivery import deliver  # reading needs none of the settings that these load
    from earmark.settings.subtitles import DeliverySettings

    look = Look(language, highlight, speaker_colours(cues) if colours else None)
    format = _known(format, list(CUE_WRITERS))
    return CUE_WRITERS[format].write(*deliver(cues, format, look, delivery or DeliverySettings()))


def _as_text(content: str | bytes, format: str) -> str:
    if isinstance(content, bytes):
        raise OptionError(f"{format} is not text: name its file with --output NAME.{format_name(format)}")
    return content


def _as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode()


def cue_header(format: str) -> str:
    """What opens a stream of cues."""
    return CUE_WRITERS[_known(format, list(_STREAMS))].header


def render_cue(cue: Cue, number: int, format: str) -> str:
    """One cue of a stream, counted from 1. The file is valid after each."""
    return _STREAMS[_known(format, list(_STREAMS))](cue, number, Look())
