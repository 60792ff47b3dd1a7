"""When the wording stage runs, and what it does by default."""

import os
from dataclasses import replace
from pathlib import Path

from earmark.pipeline.loading import Source
from earmark.settings import Settings
from earmark.transcript import Transcript

_TEXT_SUFFIXES = (".txt", ".text", ".md")  # a person may have written these, time stamps or not


def is_raw_speech(source: Source, loaded: Transcript, settings: Settings) -> bool:
    from earmark.wording import is_unedited

    is_text = isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in _TEXT_SUFFIXES
    is_untimed = not (source if isinstance(source, Transcript) else loaded).timed
    is_recognised = loaded.marks_by is not None or any(word.confidence is not None for word in loaded.words)
    return is_unedited(loaded, written=is_text or is_untimed or settings.input.text is not None or not is_recognised)


def worded(transcript: Transcript, settings: Settings, *, clean: bool) -> Transcript:
    """`clean` is the default of --wording."""
    wording = settings.wording
    if settings.punctuation.redo and any(word.shown is not None for word in transcript.words):
        wording = replace(wording, wording=wording.wording or "clean")  # what was shown has the old marks
    if not (clean or wording.wording or wording.glossary):
        return transcript
    from earmark.wording import apply_wording

    return apply_wording(transcript, wording, clean_by_default=clean)
