"""Writing live captions, cue by cue, so that the output is valid whenever it stops."""

import json
from collections import deque
from collections.abc import Sequence
from typing import TextIO

from earmark.errors import printable
from earmark.formats import cue_header, render_cue
from earmark.formats.native import segment_object
from earmark.subtitles.styles import width
from earmark.transcript import Cue, Word, join_words, segment_over


class CueWriter:
    """Text and JSON hold the words as the transcript has them; subtitles, as their style shows them."""

    def __init__(self, stream: TextIO, format: str, replacing: bool = False) -> None:
        """With `replacing`, what the file holds is dropped, but only once there is something to put in its place."""
        self._stream, self._format, self._replacing = stream, format, replacing
        self._words: deque[Word] = deque()
        self._count = 0
        self._header = cue_header(format) if format in ("srt", "vtt") else ""

    def words(self, words: Sequence[Word]) -> None:
        self._words += words

    def cue(self, cue: Cue) -> None:
        words = [self._words.popleft() for line in cue.lines for _ in line]
        if self._format == "txt":
            self._write(join_words(words) + "\n")
        elif self._format == "json":
            segment = segment_object(words, segment_over(words, 0, len(words)), self._count)
            self._write(json.dumps(segment, ensure_ascii=False) + "\n")
        else:
            self._write(render_cue(cue, self._count + 1, self._format))
        self._count += 1

    def close(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        if self._replacing:
            self._stream.truncate(0)
        self._stream.write(self._header + text)
        self._header, self._replacing = "", False
        self._stream.flush()


class RollingView(CueWriter):
    """Two lines on a terminal, as live television has them: word by word, and a word once shown stays on its line."""

    def __init__(self, stream: TextIO, columns: int) -> None:
        super().__init__(stream, "txt")
        self._columns = columns
        self._lines: deque[list[Word]] = deque([[], []], maxlen=2)
        self._write("\n")

    def words(self, words: Sequence[Word]) -> None:
        for word in words:
            line = self._lines[-1]
            if line and (word.speaker != line[-1].speaker or width(join_words([*line, word])) > self._columns):
                self._lines.append([])
            self._lines[-1].append(word)
        top, bottom = (printable(join_words(line)) for line in self._lines)
        self._write(f"\r\x1b[A\x1b[2K{top}\n\x1b[2K{bottom}")

    def cue(self, cue: Cue) -> None:
        pass

    def close(self) -> None:
        self._write("\n")
