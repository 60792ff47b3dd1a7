"""The table of writers."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from earmark._base.files import write_text
from earmark.errors import InputError, OptionError
from earmark.formats import native
from earmark.formats.asr import nist
from earmark.formats.captions import ass, srt, ttml, vtt
from earmark.formats.captions.cues import Look, segment_cues, speaker_colours
from earmark.formats.text import markdown, plain, textgrid
from earmark.transcript import Cue, Transcript

CUE_WRITERS: dict[str, Callable[[Sequence[Cue], Look], str]] = {
    "srt": srt.write,
    "vtt": vtt.write,
    "ass": ass.write,
    "ttml": ttml.write,
}
_TIMED_WRITERS: dict[str, Callable[[Transcript], str]] = {"ctm": nist.write_ctm, "textgrid": textgrid.write}
_WRITERS: dict[str, Callable[[Transcript], str]] = {"txt": plain.write, "md": markdown.write, "json": native.write}
FORMATS = (*_WRITERS, *CUE_WRITERS, *_TIMED_WRITERS)
DIGEST_FORMATS = ("mp3", "m4a", "opus", "ogg", "flac", "wav")  # of sound; `summary.digest` writes them
_STREAMS = {"srt": ("", srt.write_cue), "vtt": (vtt.HEADER, vtt.write_cue)}
_OTHER_NAMES = {"text": "txt", "markdown": "md", "webvtt": "vtt", "dfxp": "ttml", "xml": "ttml"}


def format_name(spelling: str) -> str:
    """A format's usual name, such as "md" for "Markdown" or ".md". Whether there is such a format is not checked."""
    name = spelling.lower().removeprefix(".")
    return _OTHER_NAMES.get(name, name)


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


def render_transcript(transcript: Transcript, format: str) -> str:
    """The transcript in one of `FORMATS`. In a subtitle format, its segments are the cues."""
    format = _known(format, FORMATS)
    if format in _WRITERS:
        return _WRITERS[format](transcript)
    if transcript.words and not transcript.timed:
        raise InputError(
            f"{format} needs times, and this text has none; get them with `earmark transcribe MEDIA --text FILE`"
        )
    if format in _TIMED_WRITERS:
        return _TIMED_WRITERS[format](transcript)
    cues = segment_cues(transcript)
    return render_cues(
        list(map(srt.with_names, cues)) if format == "srt" else cues, format, language=transcript.language
    )


def save_transcript(transcript: Transcript, path: str | PathLike[str]) -> None:
    write_text(Path(path), render_transcript(transcript, format_of(path)))


def render_cues(
    cues: Sequence[Cue], format: str, *, language: str | None = None, highlight: bool = False, colours: bool = False
) -> str:
    """A subtitle file. `highlight` lights up each word in turn (WebVTT and ASS); `colours` gives each speaker one."""
    look = Look(language, highlight, speaker_colours(cues) if colours else None)
    return CUE_WRITERS[_known(format, list(CUE_WRITERS))](cues, look)


def cue_header(format: str) -> str:
    """What opens a stream of cues."""
    return _STREAMS[_known(format, list(_STREAMS))][0]


def render_cue(cue: Cue, number: int, format: str) -> str:
    """One cue of a stream, counted from 1. The file is valid after each."""
    return _STREAMS[_known(format, list(_STREAMS))][1](cue, number, Look())
