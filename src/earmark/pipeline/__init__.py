"""The order of the stages. Each function runs those that its source still needs."""

import os
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from earmark import formats
from earmark._base.meanwhile import meanwhile
from earmark.pipeline.loading import Source, load, load_to_mend, media_of, ready
from earmark.pipeline.picture import for_subtitles, picture_of, watching_picture
from earmark.pipeline.wording import is_raw_speech, worded
from earmark.punctuation.registry import kind_of, load_punctuator
from earmark.punctuation.restoration import restore
from earmark.result import Result
from earmark.settings import Settings
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Fault, Subtitles
    from earmark.summary import Summary

__all__ = ["Source", "check", "convert", "load", "punctuate", "run", "subtitle", "summarize"]


def convert(source: Source, settings: Settings) -> Transcript:
    """The words as they come, and shown as they were said unless the settings ask otherwise."""
    return worded(load(source, settings), settings, clean=False)


def punctuate(source: Source, settings: Settings, *, keep_cues: bool = False, tidy: bool = False) -> Transcript:
    """With `tidy`, clean wording is the default for speech that nobody has edited."""
    with _punctuator_loading(source, settings):
        loaded = ready(load(source, settings))
    restored = restore(loaded, settings.punctuation, keep_cues=keep_cues)
    return worded(restored, settings, clean=tidy and is_raw_speech(source, loaded, settings))


def subtitle(source: Source, settings: Settings, format: str | None = None, *, tidy: bool = True) -> "Subtitles":
    """Given the `format` that they are for, the cues keep to its rows and frames too."""
    from earmark.subtitles import make_subtitles
    from earmark.subtitles.styles import style_for

    style_for(settings.language, settings.subtitles)  # limits that clash must not wait for the recogniser
    with watching_picture(source, settings) as watching:
        transcript = (
            load_to_mend(source, settings) if settings.subtitles.fix else punctuate(source, settings, tidy=tidy)
        )
    return make_subtitles(for_subtitles(transcript, watching, settings), settings.subtitles, format)


def check(path: Path, settings: Settings) -> "list[Fault]":
    """The limits that a subtitle file breaks. With a video as `audio`, its rules for shot changes too."""
    from earmark.subtitles import check_cues

    cues, video = formats.read_cues(path), settings.input.audio
    return check_cues(cues, settings.language, settings.subtitles, picture_of(video, settings) if video else None)


def summarize(source: Source, settings: Settings, *, tidy: bool = True) -> "Summary":
    from earmark.summary import check_collection, make_summary

    check_collection(settings.summary)
    if settings.summary.units == "sentences":
        return make_summary(punctuate(source, settings, tidy=tidy), settings.summary)
    loaded = ready(load(source, settings))
    clean = tidy and is_raw_speech(source, loaded, settings)
    return make_summary(worded(loaded, settings, clean=clean), settings.summary)


def run(source: Source, settings: Settings) -> Result:
    from earmark.subtitles import make_subtitles
    from earmark.subtitles.styles import style_for
    from earmark.summary import check_collection, make_summary

    style_for(settings.language, settings.subtitles)
    check_collection(settings.summary)
    with watching_picture(source, settings) as watching, _punctuator_loading(source, settings):
        loaded = ready(load(source, settings, find_speakers=True))
    clean = is_raw_speech(source, loaded, settings)
    transcript = worded(restore(loaded, settings.punctuation), settings, clean=clean)
    candidates = transcript if settings.summary.units == "sentences" else worded(loaded, settings, clean=clean)
    summary = make_summary(candidates, settings.summary)
    transcript = for_subtitles(transcript, watching, settings)
    subtitles = make_subtitles(transcript, settings.subtitles)
    origin = Path(source) if isinstance(source, str | os.PathLike) else transcript.lasting_audio
    return Result(transcript, subtitles, summary, origin.stem if origin else "transcript")


def _punctuator_loading(source: Source, settings: Settings) -> AbstractContextManager[object]:
    """Load the punctuator while a recording is heard. If that fails, its first use says why."""
    name = settings.punctuation.punctuator
    kind_of(name)  # an unknown one must not wait for the recogniser
    if settings.input.text or not media_of(source):
        return nullcontext()
    return meanwhile(partial(load_punctuator, name))
