"""Any audio or video as 16 kHz samples: a file, decoded once for all stages, or a stream as it arrives."""

import logging
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import BinaryIO, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from earmark import progress
from earmark.audio.frames import Block, Track, averaged
from earmark.audio.media import open_media, open_stream
from earmark.audio.store import SampleStore, keep, release
from earmark.audio.tracks import LEVEL_STEP, Levels, asked_tracks, choose_tracks, describe_tracks, stream_track
from earmark.audio.truncation import is_cut_short
from earmark.errors import InputError, OutputError
from earmark.transcript import Transcript

RATE = 16000
MAX_HOURS = 24
Samples = NDArray[np.float32]
T = TypeVar("T")

_BLOCK = 10.0  # seconds that are decoded at a time
_DAMAGED = "%s is damaged or cut short: the sound that could be decoded is used"

log = logging.getLogger(__name__)


class Recording:
    """A file's sound, decoded when it is first read. Safe to share between threads.

    One that has long been idle gives up its samples and analyses, and works them out again if it is asked.
    `track` counts from 1, or is "all". Left out, it is chosen by `language` and by what the tracks hold.
    """

    def __init__(
        self, path: Path, *, track: int | str | None = None, language: str | None = None, name: str | None = None
    ) -> None:
        self.path = path.absolute()
        self.name = name or str(path)  # for messages
        self.original: object = None  # what must live as long as this does: the owner of a temporary file
        self._language = language
        self._channel: int | None = None
        self._length: int | None = None
        self._decoded: Callable[[], SampleStore | None] = lambda: None
        self._decoding = Lock()
        self._analysing: dict[object, Lock] = {}
        with open_media(self.path, self.name) as container:
            self._tracks = describe_tracks(container)
            self._stated = (container.duration or 0) / 1e6  # seconds
        self._asked = None if track is None else asked_tracks(self._tracks, track, self.name)

    @cached_property
    def _chosen(self) -> list[int]:
        return self._asked or choose_tracks(self._tracks, self._language, self._levels, self.name)

    @property
    def track(self) -> int | str | None:
        """What opens the same sound again."""
        if len(self._tracks) == 1:
            return None
        if len(self._chosen) == 1:
            return self._chosen[0] + 1
        return "all" if self._asked or len(self._chosen) == len(self._tracks) else None

    @property
    def channels(self) -> int:
        """Where several tracks are mixed, each counts as a channel."""
        return len(self._chosen) if len(self._chosen) > 1 else self._tracks[self._chosen[0]].channels

    @property
    def own_rate(self) -> int:
        """The file's sampling rate."""
        return max(self._tracks[index].rate for index in self._chosen)

    @property
    def length(self) -> int:
        """In samples."""
        return self._store().length if self._length is None else self._length

    @property
    def duration(self) -> float:
        return self.length / RATE

    def samples(self, start: float = 0, end: float | None = None) -> Samples:
        """From `start` to `end` seconds, cut to the recording, between -1 and 1."""
        store = self._store()
        first = min(max(0, round(start * RATE)), store.length)
        stop = store.length if end is None else min(max(first, round(end * RATE)), store.length)
        return _floats(store.read(first, stop))

    def blocks(self, seconds: float) -> Iterator[Samples]:
        """The whole recording in order; the last block may be shorter."""
        size = round(seconds * RATE)
        return (self.samples(first / RATE, (first + size) / RATE) for first in range(0, self.length, size))

    def channel(self, index: int) -> "Recording":
        """One channel alone, counted from 0. It is decoded anew, so keep the result."""
        if not 0 <= index < self.channels:
            raise InputError(f"{self.name} has no channel {index + 1}, only {self.channels}")
        if self.channels == 1:
            return self
        is_track = len(self._chosen) > 1
        part = Recording(self.path, track=self._chosen[index if is_track else 0] + 1, name=self.name)
        part._channel = None if is_track else index
        part.original = self
        return part

    def stream(self, rate: int) -> Iterator[Block]:
        """The same sound at another rate, as 16-bit blocks of any size. It is decoded anew, and not kept."""
        with ExitStack() as stack:
            yield from self._mixed(self._open_tracks(self._chosen, stack), rate)

    def analysis(self, analyse: Callable[["Recording"], T]) -> T:
        """What `analyse` makes of this recording, such as its pitch: worked out once, whichever stage asks first."""
        store = self._store()
        with self._analysing.setdefault(analyse, Lock()):
            if analyse not in store.analyses:
                store.analyses[analyse] = analyse(self)
            return cast(T, store.analyses[analyse])

    def _store(self) -> SampleStore:
        with self._decoding:
            store = self._decoded()
            if store is None:
                store = self._decode()
                keep(store)
                self._decoded, self._length = weakref.ref(store), store.length
                weakref.finalize(self, release, self._decoded)
            store.touch()
            return store

    def _open_tracks(self, indexes: list[int], stack: ExitStack) -> list[Track]:
        containers = {index: stack.enter_context(open_media(self.path, self.name)) for index in indexes}
        return [Track(container, container.streams.audio[index], self.name) for index, container in containers.items()]

    def _mixed(self, tracks: list[Track], rate: int) -> Iterator[Block]:
        length = 0
        for block in averaged([track.blocks(rate, _BLOCK, self._channel) for track in tracks], rate):
            length += len(block)
            if length > MAX_HOURS * 3600 * rate:
                raise InputError(f"{self.name} is longer than {MAX_HOURS} hours: cut it into parts")
            yield block

    def _decode(self) -> SampleStore:
        store = SampleStore()
        with ExitStack() as stack:
            tracks = self._open_tracks(self._chosen, stack)
            for block in self._mixed(tracks, RATE):
                try:
                    store.append(block)
                except OSError as error:
                    advice = "set TMPDIR to a folder with free space"
                    raise OutputError(f"no room to decode {self.name}: {advice}") from error
                self._report("Decoding", store.length / RATE)
            is_damaged = any(track.damaged or is_cut_short(self.path, track) for track in tracks)
        if is_damaged and not store.length:
            raise InputError(f"{self.name} is damaged or cut short: none of its sound can be decoded")
        was_reported = self._length is not None or isinstance(self.original, Recording)  # decoded before, or a channel
        if is_damaged and not was_reported:
            log.warning(_DAMAGED, self.name)
        return store

    def _levels(self, index: int) -> Levels:
        """One track's loudness over time. One that cannot be decoded has none, and leaves the choice to the others."""
        step = round(LEVEL_STEP * RATE)
        powers, rest = [np.zeros(0)], np.zeros(0, np.float32)
        with suppress(InputError), ExitStack() as stack:
            for block in self._mixed(self._open_tracks([index], stack), RATE):
                samples = np.concatenate([rest, _floats(block)])
                whole, rest = np.split(samples, [len(samples) // step * step])
                powers.append(whole.reshape(-1, step).var(axis=1))
                self._report(f"Checking track {index + 1}", len(powers) * _BLOCK)
        return np.asarray(10 * np.log10(np.concatenate(powers) + 1e-10))

    def _report(self, task: str, seconds: float) -> None:
        if self._stated > 600:
            progress.report(task, min(seconds, self._stated), self._stated)


def open_recording(
    path: str | PathLike[str], *, track: int | str | None = None, language: str | None = None
) -> Recording:
    """The file's sound, mixed to one channel."""
    return Recording(Path(path), track=track, language=language)


def recording_of(transcript: Transcript) -> Recording:
    """The recording that came with a transcript, or else its `audio`, opened."""
    if transcript.audio is None:
        raise InputError("this needs the recording: name it with --audio")
    opened = transcript.recording
    if isinstance(opened, Recording) and opened.path.resolve() == transcript.audio:
        return opened
    return open_recording(transcript.audio, track=transcript.track, language=transcript.language)


def stream_blocks(source: str | PathLike[str] | BinaryIO, track: int | str | None = None) -> Iterator[Samples]:
    """Blocks of about 0.1 s as they arrive from an open file, a path, "-", an address, "mic" or "mic:DEVICE"."""
    name = str(source) if isinstance(source, str | PathLike) else "the stream"
    with open_stream(source, name) as container:
        index = stream_track(describe_tracks(container), track, name)
        reader = Track(container, container.streams.audio[index], name)
        yield from map(_floats, reader.blocks(RATE, 0.1))
        if reader.damaged:
            log.warning(_DAMAGED, name)


def _floats(block: NDArray[np.int16]) -> Samples:
    return np.multiply(block, np.float32(1 / 32768), dtype=np.float32)
