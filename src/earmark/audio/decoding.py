"""Any audio or video as 16 kHz samples: a file, decoded once for all stages, or a stream as it arrives."""

import logging
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO, TypeVar, cast
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from earmark import progress
from earmark.audio.store import SampleStore, keep, release
from earmark.errors import InputError, OutputError
from earmark.transcript import Transcript

RATE = 16000
MAX_HOURS = 24
Samples = NDArray[np.float32]
T = TypeVar("T")

_GAP = (0.2, 600.0)  # seconds: a shorter jump of the time stamps is jitter, a longer one a clock that was reset
# Formats whose content names other files or addresses.
_LISTS = frozenset("concat dash hls image2 imf lavfi rtp rtsp sap sdp vobsub webm_dash_manifest".split())
_PROTOCOLS = {
    "http": "http,https,tcp,tls,crypto,httpproxy",
    "https": "https,tcp,tls,crypto,httpproxy",
    "rtmp": "rtmp,tcp",
    "rtmps": "rtmps,tcp,tls",
    "rtsp": "rtsp,rtp,tcp,udp",
    "rtp": "rtp,udp",
    "srt": "srt",
    "tcp": "tcp",
    "udp": "udp",
}
_MICROPHONES = {"darwin": ("avfoundation", ":{}"), "win32": ("dshow", "audio={}")}
_LOW_DELAY = {"probesize": "32768", "max_probe_packets": "1", "analyzeduration": "500000"}

log = logging.getLogger(__name__)


class Recording:
    """A file's sound, decoded when it is first read. Safe to share between threads.

    One that has long been idle gives up its samples and analyses, and works them out again if it is asked.
    """

    def __init__(self, path: Path, channel: int | None = None) -> None:
        self.path = path.absolute()
        self.name = str(path)  # for messages
        self._channel = channel
        self._length: int | None = None
        self._decoded: Callable[[], SampleStore | None] = lambda: None
        self._decoding = Lock()
        self._analysing: dict[object, Lock] = {}
        with open_media(path) as container:
            self.channels: int = max(1, container.streams.best("audio").codec_context.channels)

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
        return self if self.channels == 1 else Recording(self.path, index)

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

    def _decode(self) -> SampleStore:
        store = SampleStore()
        with open_media(self.path) as container:
            expected = (container.duration or 0) / 1e6
            for block in _decode(container, self.name, self._channel, gather=10.0):
                if store.length > MAX_HOURS * 3600 * RATE:
                    raise InputError(f"{self.name} is longer than {MAX_HOURS} hours: cut it into parts")
                try:
                    store.append(block)
                except OSError as error:
                    advice = "set TMPDIR to a folder with free space"
                    raise OutputError(f"no room to decode {self.name}: {advice}") from error
                if expected > 600:
                    progress.report("Decoding", min(store.length / RATE, expected), expected)
        return store


def open_recording(path: str | PathLike[str]) -> Recording:
    """The file's sound, mixed to one channel."""
    return Recording(Path(path))


def recording_of(transcript: Transcript) -> Recording:
    """The recording that came with a transcript, or else its `audio`, opened."""
    if transcript.audio is None:
        raise InputError("this needs the recording: name it with --audio")
    opened = transcript.recording
    if isinstance(opened, Recording) and opened.path.resolve() == transcript.audio:
        return opened
    return open_recording(transcript.audio)


@contextmanager
def open_media(path: Path) -> Iterator[Any]:
    """A PyAV container that has sound, and that cannot open any other file or address whatever its content says."""
    with _reading(str(path)), path.open("rb") as file:
        if not file.peek(1):
            raise InputError(f"{path} is empty")
        with _open(file, str(path), _confined()) as container:
            yield container


def stream_blocks(source: str | PathLike[str] | BinaryIO) -> Iterator[Samples]:
    """Blocks of about 0.1 s as they arrive from an open file, a path, "-", an address, "mic" or "mic:DEVICE"."""
    name = str(source) if isinstance(source, str | PathLike) else "the stream"
    with _reading(name), ExitStack() as stack:
        if name == "mic" or name.startswith("mic:"):
            driver, pattern = _MICROPHONES.get(sys.platform, ("alsa", "{}"))
            container = _open(pattern.format(name[4:] or "default"), "the microphone", {}, driver)
        elif "://" in name:
            container = _open(name, name, _for_address(name))
        else:
            if isinstance(source, str | PathLike):
                source = sys.stdin.buffer if name == "-" else stack.enter_context(Path(source).open("rb"))
            container = _open(source if source.seekable() else _Pipe(source), name, _confined() | _LOW_DELAY)
        yield from map(_floats, _decode(stack.enter_context(container), name, None, gather=0.1))


class _Pipe:
    """Hands over what has arrived, where a buffered `read` would wait for all that was asked."""

    def __init__(self, file: BinaryIO) -> None:
        self.read = getattr(file, "read1", file.read)


def _confined(protocols: str = "none", allowed: tuple[str, ...] = ()) -> dict[str, str]:
    import av

    formats = av.formats_available - _LISTS.difference(allowed)
    return {"protocol_whitelist": protocols, "format_whitelist": ",".join(sorted(formats))}


def _for_address(address: str) -> dict[str, str]:
    """An address never leads to a local file, and is followed as a playlist only if it was named as one."""
    scheme = address.partition("://")[0]
    if scheme not in _PROTOCOLS:
        raise InputError(f"cannot read {address}: an address starts with one of {', '.join(_PROTOCOLS)}")
    allowed = ("hls",) if urlsplit(address).path.endswith(".m3u8") else (scheme,)
    return _confined(_PROTOCOLS[scheme], allowed) | {"rw_timeout": "30000000", "tls_verify": "1"}


def _open(source: Any, name: str, options: dict[str, str], driver: str | None = None) -> Any:
    import av

    # Old recordings have tags that are not UTF-8. Before release 19, PyAV has to be told to let them pass.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    try:
        container = av.open(source, "r", format=driver, container_options=options, **lenient)
    except (av.FFmpegError, ValueError) as error:
        if isinstance(error, OSError) or driver:
            raise InputError(f"cannot open {name}: {getattr(error, 'strerror', error)}") from error
        raise InputError(f"{name} is not audio or video that can be read (playlists are not followed)") from error
    if not container.streams.audio or container.streams.best("audio") is None:
        container.close()
        raise InputError(f"{name} has no sound track that can be read")
    return container


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OutputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from error


def _frames(container: Any, name: str) -> Iterator[Any]:
    """The frames of the main sound track, but for those that are damaged."""
    import av

    good = bad = 0
    try:
        for packet in container.demux(container.streams.best("audio")):
            try:
                for frame in packet.decode():
                    good += 1
                    yield frame
            except av.FFmpegError:
                bad += 1
    except av.FFmpegError:
        bad += 1
    if bad and not good:
        raise InputError(f"{name} is damaged: none of its sound can be decoded")
    if bad:
        log.warning("%s is damaged or cut short: the sound that could be decoded is used", name)


def timed_frames(container: Any, name: str) -> Iterator[tuple[float, Any]]:
    """Each frame and its start in seconds. Samples are counted, but for late starts and holes, as a player has them."""
    expected, clock = (container.start_time or 0) / 1e6, 0.0
    for frame in _frames(container, name):
        stamp = expected if frame.pts is None else frame.time
        if _GAP[0] < stamp - expected < _GAP[1]:
            clock += stamp - expected
        length = frame.samples / frame.sample_rate
        yield clock, frame
        expected, clock = stamp + length, clock + length


def _decode(container: Any, name: str, channel: int | None, gather: float) -> Iterator[NDArray[np.int16]]:
    """Blocks of `gather` seconds, with silence in the holes."""
    import av

    resampler: Any = None
    shape, reached = None, 0.0

    def drain(frame: Any) -> Iterator[NDArray[np.int16]]:
        for block in resampler.resample(frame) if resampler else ():
            rows = block.to_ndarray()
            yield rows[min(channel or 0, len(rows) - 1)]

    for start, frame in timed_frames(container, name):
        hole, reached = round((start - reached) * RATE), start + frame.samples / frame.sample_rate
        if hole or shape != (frame.format.name, frame.layout.name, frame.sample_rate):
            yield from drain(None)
            if hole:
                yield np.zeros(hole, np.int16)
            shape = (frame.format.name, frame.layout.name, frame.sample_rate)
            layout = "mono" if channel is None else frame.layout
            resampler = av.AudioResampler("s16p", layout, RATE, frame_size=round(gather * RATE))
        frame.pts = None
        yield from drain(frame)
    yield from drain(None)


def _floats(block: NDArray[np.int16]) -> Samples:
    return np.multiply(block, np.float32(1 / 32768), dtype=np.float32)
