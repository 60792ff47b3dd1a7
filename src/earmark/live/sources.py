"""A live input as a series of arrivals: words, or blocks of audio."""

import io
import json
import logging
import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

from earmark.errors import InputError
from earmark.formats.asr.vosk import stream_words
from earmark.languages.tokens import split_words
from earmark.transcript import Word

if TYPE_CHECKING:
    from earmark.audio.decoding import Samples

log = logging.getLogger(__name__)
LONGEST_MESSAGE = 1 << 22  # characters
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]|^(?:RIFF|OggS|fLaC|ID3|\xff)")


class Source:
    """Standard input or a file, holding text, JSON or audio; or an address or a microphone, for audio."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.damaged = 0  # messages that were skipped

    def arrivals(self) -> "Iterator[list[Word] | Samples]":
        if "://" in self.name or self.name.partition(":")[0] == "mic":
            yield from _audio(self.name)
            return
        # Not sys.stdin itself: Python cannot exit while another thread waits on that.
        raw = io.FileIO(sys.stdin.fileno(), closefd=False) if self.name == "-" else io.FileIO(self.name)
        with io.BufferedReader(raw) as file:
            if _BINARY.search(file.peek()[:512]):
                yield from _audio(file)
            else:
                yield from self._words(io.TextIOWrapper(file, "utf-8-sig"))

    def _words(self, text: io.TextIOWrapper) -> Iterator[list[Word]]:
        lines = (line for line in iter(lambda: text.readline(LONGEST_MESSAGE), "") if line.strip())
        try:
            first = next(lines, "")
            rest = chain([first], lines)
            yield from self._messages(rest) if first.lstrip().startswith("{") else map(split_words, rest)
        except UnicodeDecodeError as error:
            raise InputError("the live input is neither UTF-8 text nor audio in a known container") from error

    def _messages(self, lines: Iterator[str]) -> Iterator[list[Word]]:
        """One object a line, or one over several indented lines as Vosk prints them. A broadcast outlives a bad one."""
        message = ""
        for line in lines:
            if message and (line.startswith("{") or len(message) > LONGEST_MESSAGE):
                self._skip(message)
                message = ""
            whole = not message or not line[0].isspace()
            message += line
            if whole and line.rstrip().endswith("}"):
                try:
                    words = stream_words(json.loads(message))
                except (ValueError, RecursionError):
                    self._skip(message)
                else:
                    yield words
                message = ""
        if message:
            self._skip(message)

    def _skip(self, message: str) -> None:
        self.damaged += 1
        log.warning("skipped a message that holds no words in a known layout: %.60s", " ".join(message[:200].split()))


def _audio(source: str | BinaryIO) -> "Iterator[Samples]":
    from earmark.audio.decoding import stream_blocks

    return stream_blocks(source)
