"""Writing a transcript or cues in the format that a name asks for."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from earmark._base.files import write_text
from earmark.errors import InputError, OptionError
from earmark.formats.captions import srt
from earmark.formats.captions.cues import Look, segment_cues, speaker_colours
from earmark.formats.registry import USUAL_NAMES, WRITERS, CueWriter, Writer
from earmark.transcript import Cue, Transcript

FORMATS = tuple(WRITERS)
CUE_WRITERS = {name: writer for name, writer in WRITERS.items() if isinstance(writer, CueWriter)}
DIGEST_FORMATS = ("mp3", "m4a", "opus", "ogg", "flac", "wav")  # of sound; `summary.digest` writes them
_STREAMS = {name: writer.write_cue for name, writer in CUE_WRITERS.items() if writer.write_cue}


def format_name(spelling: str) -> str:
    """A format's usual name, such as "md" for "Markdown" or ".md". Whether there is such a format is not checked."""
    name = spelling.lower().removeprefix(".")
    return USUAL_NAMES.get(name, name)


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
    writer = WRITERS[format]
    needs_times = isinstance(writer, CueWriter) or writer.needs_times
    if needs_times and transcript.words and not transcript.timed:
        raise InputError(
            f"{format} needs times, and this text has none; get them with `earmark transcribe MEDIA --text FILE`"
        )
    if isinstance(writer, Writer):
        return writer.write(transcript)
    cues = segment_cues(transcript)
    if format == "srt":
        cues = [srt.with_names(cue) for cue in cues]
    return render_cues(cues, format, language=transcript.language)


def save_transcript(transcript: Transcript, path: str | PathLike[str]) -> None:
    write_text(Path(path), render_transcript(transcript, format_of(path)))


def render_cues(
    cues: Sequence[Cue], format: str, *, language: str | None = None, highlight: bool = False, colours: bool = False
) -> str:
    """A subtitle file. `highlight` lights up each word in turn (WebVTT and ASS); `colours` gives each speaker one."""
    look = Look(language, highlight, speaker_colours(cues) if colours else None)
    return CUE_WRITERS[_known(format, list(CUE_WRITERS))].write(cues, look)


def cue_header(format: str) -> str:
    """What opens a stream of cues."""
    return CUE_WRITERS[_known(format, list(_STREAMS))].header


def render_cue(cue: Cue, number: int, format: str) -> str:
    """One cue of a stream, counted from 1. The file is valid after each."""
    return _STREAMS[_known(format, list(_STREAMS))](cue, number, Look())
