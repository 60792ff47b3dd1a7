"""What subtitles need of a recording besides its words: a video's shot changes, and its music."""

from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from earmark._base.meanwhile import meanwhile
from earmark.pipeline.loading import Source, media_of
from earmark.settings import Settings
from earmark.transcript import Picture, Transcript


def watching_picture(source: Source, settings: Settings) -> AbstractContextManager["Future[Picture | None] | None"]:
    """Find a video's shot changes while it is heard."""
    media = media_of(source) or settings.input.audio
    return meanwhile(partial(picture_of, media, settings)) if isinstance(media, Path) else nullcontext()


def picture_of(video: Path, settings: Settings) -> Picture | None:
    from earmark.video.shots import read_picture

    return read_picture(video, find_cuts=settings.subtitles.shots == "auto")


def for_subtitles(transcript: Transcript, watching: "Future[Picture | None] | None", settings: Settings) -> Transcript:
    """With its recording's picture, and for --sdh its music, unless those are known."""
    if watching:
        transcript = replace(transcript, picture=watching.result())
    elif transcript.recording and transcript.lasting_audio and not (transcript.picture and transcript.picture.cuts):
        transcript = replace(transcript, picture=picture_of(transcript.lasting_audio, settings))
    if settings.subtitles.sdh and settings.input.audio and transcript.recording and not transcript.jingles:
        from earmark.audio.decoding import recording_of
        from earmark.audio.jingles import find_jingles

        transcript = replace(transcript, jingles=tuple(find_jingles(recording_of(transcript), settings.sound.jingle)))
    return transcript
