"""Opening media with PyAV, so that what a file holds can never lead to another file or an address."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from earmark.errors import InputError, OutputError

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
_HEAD = 4096  # bytes
_TRIED = 12  # packets that are decoded to see whether a file is sound
# These have no signature, so the decoder takes other data for them, such as text in UTF-16.
_UNSIGNED = frozenset({"mp3", "aac", "ac3", "eac3", "amrnb", "amrwb", "gsm", "g722", "g729", "loas"})
_MOVIE_BRANDS = (b"M4A ", b"M4B ", b"M4V ", b"isom", b"iso2", b"mp41", b"mp42", b"qt  ", b"3gp", b"dash")


def is_recording(path: str | PathLike[str]) -> bool:
    """Whether the file is audio or video, even if damaged or silent. A pipe is not: a look would use it up."""
    path = Path(path)
    if not path.is_file():
        return False
    with _reading(str(path)), path.open("rb") as file:
        head = file.read(_HEAD)
        if _is_plain_text(head):  # spares text commands the import of PyAV
            return False
        file.seek(0)
        return _starts_movie(head) or _decodes(file)


def _is_plain_text(head: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False
    return b"\0" not in head


def _starts_movie(head: bytes) -> bool:
    """MP4 and its like have their index at the end, so one that was cut short does not open at all."""
    return head[4:8] == b"ftyp" and head[8:].startswith(_MOVIE_BRANDS)


def _decodes(file: BinaryIO) -> bool:
    import av

    try:
        with _container(file, _confined()) as container:
            if not container.streams.audio:
                is_picture = container.format.name.endswith(("_pipe", "gif", "apng", "ico", "tty"))
                return not is_picture and bool(container.streams.video) and bool(container.duration)
            if container.format.name not in _UNSIGNED:
                return True
            packets = [packet for packet in islice(container.demux(audio=0), _TRIED) if packet.size]
            return sum(map(_is_sound, packets)) > max(2, 0.75 * len(packets))
    except (av.FFmpegError, ValueError):
        return False


def _is_sound(packet: Any) -> bool:
    import av

    try:
        return bool(packet.decode())
    except av.FFmpegError:
        return False


@contextmanager
def open_media(path: Path, name: str | None = None, *, needs_sound: bool = True) -> Iterator[Any]:
    """A PyAV container. `name` stands for the file in messages."""
    name = name or str(path)
    with _reading(name), path.open("rb") as file:
        head = file.peek(_HEAD)
        if not head:
            raise InputError(f"{name} is empty")
        with _open(file, name, _confined(), damaged=_starts_movie(head)) as container:
            yield _with_sound(container, name) if needs_sound else container


@contextmanager
def open_stream(source: str | PathLike[str] | BinaryIO, name: str) -> Iterator[Any]:
    """A container that reads an open file, a path, "-", an address, "mic" or "mic:DEVICE" with little delay."""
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
        yield _with_sound(stack.enter_context(container), name)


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


def _container(source: Any, options: dict[str, str], driver: str | None = None) -> Any:
    import av

    # Old recordings have tags that are not UTF-8. Before release 19, PyAV has to be told to let them pass.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    return av.open(source, "r", format=driver, container_options=options, **lenient)


def _open(source: Any, name: str, options: dict[str, str], driver: str | None = None, damaged: bool = False) -> Any:
    """`damaged` says that the source is known to be media, so that only damage can keep it from opening."""
    import av

    try:
        return _container(source, options, driver)
    except (av.FFmpegError, ValueError) as error:
        if damaged:
            raise InputError(f"{name} is damaged or cut short, and has lost its index: copy it again") from error
        if isinstance(error, OSError) or driver:
            raise InputError(f"cannot open {name}: {getattr(error, 'strerror', error)}") from error
        raise InputError(f"{name} is not audio or video that can be read (playlists are not followed)") from error


def _with_sound(container: Any, name: str) -> Any:
    has_decoder = any(stream.codec_context for stream in container.streams.audio)
    if not has_decoder or container.streams.best("audio") is None:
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
