"""Noticing that a file was cut short. Decoders mostly stop at such an end without a word."""

import re
from pathlib import Path
from typing import BinaryIO

from earmark.audio.frames import Track

_SLACK = 1.0  # seconds by which sound may end before its stated end
# FFmpeg guesses these formats' duration from their size, so it proves nothing.
_GUESSED = frozenset({"aac", "ac3", "eac3", "amr", "mpeg", "mpegts"})
_OPEN_SIZE = 0x7FFF0000  # a writer that could not go back leaves 0 or about the largest size in the header
_OGG_PAGE = 65307  # bytes at most
_MP3_RATES = {  # kbit/s for each index of a frame's header, by whether it is MPEG-1 and by its layer bits
    (True, 1): (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    (True, 2): (0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 0),
    (False, 1): (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
    (False, 2): (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}


def is_cut_short(path: Path, track: Track) -> bool:
    """For a track that has been read to its end."""
    container, stream, decoded = track.container, track.stream, track.reached
    kind, size = container.format.name, path.stat().st_size
    with path.open("rb") as file:
        if kind in ("wav", "avi", "aiff"):
            return _is_chunk_cut(file.read(8), size)
        if kind == "ogg":
            return _is_page_cut(file, size)
    if kind == "mp3":
        return _is_frame_cut(bytes(track.last_packet or b""), stream.codec_context.sample_rate)
    if kind in _GUESSED:
        return False
    if stream.duration:
        return bool(decoded < stream.duration * stream.time_base - _SLACK)
    return len(container.streams) == 1 and decoded < (container.duration or 0) / 1e6 - _SLACK


def _is_chunk_cut(head: bytes, size: int) -> bool:
    """RIFF and AIFF files start with their own size. Careless writers are a few bytes out."""
    stated = int.from_bytes(head[4:8], "little" if head.startswith(b"RIFF") else "big")
    return size + 1024 < stated < _OPEN_SIZE


def _is_page_cut(file: BinaryIO, size: int) -> bool:
    """An Ogg page's header gives the sizes of its segments."""
    file.seek(max(0, size - _OGG_PAGE))
    tail = file.read()
    starts = [found.start() for found in re.finditer(b"OggS\0", tail)]
    page = tail[starts[-1] :] if starts else b""
    if len(page) < 27:
        return True
    segments = page[26]
    return len(page) < 27 + segments + sum(page[27 : 27 + segments])


def _is_frame_cut(frame: bytes, rate: int) -> bool:
    """An MPEG audio frame's header gives its bit rate, and so its size."""
    if len(frame) < 4 or frame[0] != 0xFF:
        return False
    is_mpeg1, layer = bool(frame[1] & 8), frame[1] >> 1 & 3
    if (is_mpeg1, layer) not in _MP3_RATES:
        return False
    samples = 576 if layer == 1 and not is_mpeg1 else 1152
    return len(frame) < samples * _MP3_RATES[is_mpeg1, layer][frame[2] >> 4] * 125 // rate
