"""Recordings of sound that a program has in memory. It goes to a temporary file, which lives as long as they do."""

import shutil
import tempfile
import wave
import weakref
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from earmark.audio.decoding import Recording
from earmark.errors import InputError, OutputError
from earmark.transcript import COPY_SUFFIX

_RATES = (4000, 768000)  # Hz
_MOST_CHANNELS = 32


class TemporarySound:
    """A file that only its user can read, removed with this object or when the program ends."""

    def __init__(self, write: Callable[[BinaryIO], object], suffix: str = "") -> None:
        try:
            folder = tempfile.mkdtemp(COPY_SUFFIX)
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            self.path = Path(folder, "recording" + suffix)
            with self.path.open("wb") as file:
                write(file)
        except OSError as error:
            raise OutputError(f"cannot copy the sound to a temporary file: {error.strerror or error}") from error

    def opened(self, name: str, track: int | str | None = None, language: str | None = None) -> Recording:
        recording = Recording(self.path, track=track, language=language, name=name)
        recording.original = self
        return recording


def recording_from_bytes(
    data: bytes | BinaryIO, *, track: int | str | None = None, language: str | None = None
) -> Recording:
    """From what an audio or video file holds, or from such a file that is open for reading bytes."""
    if isinstance(data, bytes | bytearray | memoryview):
        return TemporarySound(lambda file: file.write(data)).opened("the sound given", track, language)
    if not isinstance(data.read(0), bytes):
        raise InputError('the sound\'s file is open as text: open it with the mode "rb"')
    return TemporarySound(lambda file: shutil.copyfileobj(data, file)).opened("the sound given", track, language)


def recording_from_samples(samples: ArrayLike, rate: float) -> Recording:
    """From floats between -1 and 1, or integers at their type's full scale. Channels may be on either axis."""
    if not isinstance(rate, Real) or not _RATES[0] <= float(rate) <= _RATES[1]:
        raise InputError(f"the sampling rate must be from {_RATES[0]} to {_RATES[1]} Hz, not {rate!r}")
    columns = _as_16_bits(_as_columns(samples))

    def write(file: BinaryIO) -> None:
        with wave.open(file, "wb") as sound:
            sound.setparams((columns.shape[1], 2, round(float(rate)), len(columns), "NONE", ""))
            sound.writeframes(columns.tobytes())

    return TemporarySound(write, ".wav").opened("the samples given")


def _as_columns(samples: ArrayLike) -> NDArray[Any]:
    """Shape (samples, channels)."""
    try:
        array = np.asarray(samples)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"the samples cannot be read as an array: {error}") from error
    if array.dtype.kind not in "fiu":
        raise InputError(f"samples must be numbers, not {array.dtype}")
    if not array.size:
        raise InputError("there are no samples")
    if array.ndim == 1:
        return array[:, None]
    if array.ndim != 2 or min(array.shape) > _MOST_CHANNELS:
        raise InputError(f"samples must be one row, or up to {_MOST_CHANNELS} channels, not of shape {array.shape}")
    return array if array.shape[0] >= array.shape[1] else array.T


def _as_16_bits(columns: NDArray[Any]) -> NDArray[np.int16]:
    """Sound beyond full scale is turned down, not clipped. That goes for lists of integers too, which have no scale."""
    if columns.dtype == np.int16:
        return columns
    values = columns.astype(np.float32)
    if columns.dtype.kind in "iu" and columns.itemsize < 8:
        half = 2.0 ** (8 * columns.itemsize - 1)
        values /= half
        values -= columns.dtype.kind == "u"
    peak = float(max(values.max(), -values.min()))
    if not np.isfinite(peak):
        raise InputError("some samples are NaN or infinite")
    values *= 32767 / max(peak, 1)
    return np.asarray(np.rint(values), np.int16)
