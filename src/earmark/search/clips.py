"""Saving a hit, or any span of time, as a clip. The digest's code does the cutting."""

from dataclasses import replace
from pathlib import Path

from earmark import formats
from earmark.audio.decoding import open_recording, recording_of
from earmark.errors import InputError, OptionError
from earmark.search.files import recording_beside
from earmark.summary import digest
from earmark.transcript import Transcript


def save_words(file: Path, first: int, stop: int, output: Path, audio: Path | None = None) -> None:
    digest.save_clip(_with_recording(file, audio), first, stop, output)


def save_span(source: Path, start: float, end: float, output: Path, audio: Path | None = None) -> None:
    """From a recording, exactly. From a transcript, widened to whole words and on to a quiet moment."""
    if not start < end:
        raise OptionError(f"the clip must start before it ends, not run from {start:g} to {end:g} s")
    if formats.is_media(source):
        digest.save_span(open_recording(source), start, end, output)
        return
    transcript = _with_recording(source, audio)
    inside = [at for at, word in enumerate(transcript.words) if (word.end or 0) > start and (word.start or 0) < end]
    if inside:
        digest.save_clip(transcript, inside[0], inside[-1] + 1, output)
    else:
        digest.save_span(recording_of(transcript), start, end, output)


def _with_recording(file: Path, audio: Path | None) -> Transcript:
    transcript = formats.load_transcript(file)
    if not transcript.timed:
        raise InputError(f"{file} has no times to cut by: align it first, with earmark transcribe RECORDING --text")
    named = transcript.audio if transcript.audio and transcript.audio.is_file() else None
    recording = audio or named or recording_beside(file)
    if recording is None:
        raise InputError(f"{file} has no recording beside it: put it there, or name it with earmark clip --audio")
    return replace(transcript, audio=recording.resolve())
