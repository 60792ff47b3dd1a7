"""What a program hands to the public functions, as a source that the pipeline takes."""

import io
import os
import shutil
from numbers import Real
from typing import Any, BinaryIO

from earmark import formats
from earmark.errors import InputError
from earmark.pipeline import Source
from earmark.settings import Settings
from earmark.transcript import Transcript

_KINDS = "a path, a Transcript, a recogniser's result, a list of words, bytes, an open file, or (samples, rate)"


def source_of(given: Any, settings: Settings) -> Source:
    if isinstance(given, Transcript | str | os.PathLike):
        return given
    if isinstance(given, bytes | bytearray | memoryview):
        return _of_file(io.BytesIO(given), settings)
    if hasattr(given, "read") and isinstance(given.read(0), bytes):
        return _of_file(given, settings)
    if _is_samples_with_rate(given):
        from earmark.audio.memory import recording_from_samples

        samples, rate = reversed(given) if isinstance(given[0], Real) else given  # SciPy gives the rate first
        return recording_from_samples(samples, rate)
    if hasattr(given, "shape") or (isinstance(given, list) and given and isinstance(given[0], Real)):
        raise InputError("samples need their rate: give the pair (samples, 16000)")
    if given is None or isinstance(given, Real):
        raise InputError(f"the source is {given!r}: give {_KINDS}")
    return formats.read_data(given, recording=settings.input.recording)


def _is_samples_with_rate(given: object) -> bool:
    return isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], Real) != isinstance(given[1], Real)


def _of_file(file: BinaryIO, settings: Settings) -> Source:
    """A recording or a transcript, as its content tells."""
    from earmark.audio.memory import TemporarySound

    copy = TemporarySound(lambda target: shutil.copyfileobj(file, target))
    if formats.is_media(copy.path):
        return copy.opened("the sound given", settings.sound.track, settings.language)
    with copy.path.open("rb") as content:
        return formats.read_data(content, recording=settings.input.recording)
