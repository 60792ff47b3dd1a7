"""A live input as a series of arrivals: words, or blocks of audio."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

from earmark.formats.stream import LONGEST_MESSAGE, StreamReader
from earmark.transcript import Word

if TYPE_CHECKING:
    from earmark.audio.decoding import Samples

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]|^(?:RIFF|OggS|fLaC|ID3|\xff)")


class Source:
    """Standard input or a file, holding text, JSON or audio; or an address or a microphone, for audio."""

    def __init__(self, name: str, track: int | str | None = None) -> None:
        self.name = name
        self._track = track
        self._reader = StreamReader()

    @property
    def damaged(self) -> int:
        """How many lines and messages were skipped."""
        return self._reader.damaged

    def arrivals(self) -> "Iterator[list[Word] | Samples]":
        if "://" in self.name or self.name.partition(":")[0] == "mic":
            yield from self._audio(self.name)
            return
        # Not sys.stdin itself: Python cannot exit while another thread waits on that.
        raw = io.FileIO(sys.stdin.fileno(), closefd=False) if self.name == "-" else io.FileIO(self.name)
        with io.BufferedReader(raw) as file:
            opening = file.peek()[:512]
            if opening.startswith(_UTF16_MARKS):  # as Windows PowerShell writes; its lines do not end at a byte
                text = io.TextIOWrapper(file, "utf-16", errors="replace")
                yield from self._words(line.encode() for line in iter(lambda: text.readline(LONGEST_MESSAGE), ""))
            elif _BINARY.search(opening):
                yield from self._audio(file)
            else:
                yield from self._words(iter(lambda: file.readline(LONGEST_MESSAGE), b""))

    def _words(self, lines: Iterator[bytes]) -> Iterator[list[Word]]:
        yield from map(self._reader.feed, lines)
        yield self._reader.close()

    def _audio(self, source: str | BinaryIO) -> "Iterator[Samples]":
        from earmark.audio.decoding import stream_blocks

        return stream_blocks(source, self._track)
