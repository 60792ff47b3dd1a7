"""Writing live captions, cue by cue, so that the output is valid whenever it stops."""

import json
import shutil
from collections import deque
from collections.abc import Sequence
from typing import TextIO

from earmark.errors import printable
from earmark.formats import cue_header, render_cue
from earmark.formats.native import segment_object
from earmark.subtitles.styles import width
from earmark.transcript import Cue, Word, join_words, segment_over
from earmark.words.shown import shown_words


class CueWriter:
    """Text and JSON hold the words as the transcript has them; subtitles, as their style shows them."""

    def __init__(self, stream: TextIO, format: str, replacing: bool = False) -> None:
        """With `replacing`, what the file holds is dropped, but only once there is something to put in its place."""
        self._stream, self._format, self._replacing = stream, format, replacing
        self._words: deque[Word] = deque()
        self._owed = 0  # letters that cues have shown, beyond those of the words taken for them
        self._count = 0
        self._header = cue_header(format) if format in ("srt", "vtt") else ""

    def words(self, words: Sequence[Word]) -> None:
        self._words += words

    def cue(self, cue: Cue) -> None:
        words = self._take(cue)
        if self._format in ("txt", "json"):
            self._write_words(words)
        else:
            self._count += 1
            self._write(render_cue(cue, self._count, self._format))

    def close(self) -> None:
        if self._format in ("txt", "json"):
            self._write_words(list(self._words))
        self._write("")

    def _take(self, cue: Cue) -> list[Word]:
        """The spoken words behind a cue. Letters are counted, since a cue hides, joins and splits words."""
        self._owed += sum(_letters(word) for line in cue.lines for word in line)
        taken = []
        while self._words and (self._owed > 0 or self._words[0].absorbed):
            taken.append(self._words.popleft())
            self._owed -= _letters(taken[-1])
        if not taken and not self._owed:  # a cue of tags or signs alone
            while self._words and not _letters(self._words[0]):
                taken.append(self._words.popleft())
        return taken

    def _write_words(self, words: Sequence[Word]) -> None:
        if self._format == "json" and words:
            segment = segment_object(words, segment_over(words, 0, len(words)), self._count)
            self._count += 1
            self._write(json.dumps(segment, ensure_ascii=False) + "\n")
        elif text := join_words(shown_words(words)):
            self._write(text + "\n")

    def _write(self, text: str) -> None:
        if self._replacing:
            self._stream.truncate(0)
        self._stream.write(self._header + text)
        self._header, self._replacing = "", False
        self._stream.flush()


def _letters(word: Word) -> int:
    """Of its shown form, if it is a word."""
    return 0 if word.tag else sum(map(str.isalnum, word.text if word.shown is None else word.shown))


class RollingView(CueWriter):
    """Two lines on a terminal, as live television has them: word by word, and a word once shown stays on its line."""

    def __init__(self, stream: TextIO, columns: int) -> None:
        super().__init__(stream, "txt")
        self._columns = columns
        self._lines: deque[list[Word]] = deque([[], []], maxlen=2)
        self._write("\n")

    def words(self, words: Sequence[Word]) -> None:
        for word in shown_words(words):
            line = self._lines[-1]
            if line and (word.speaker != line[-1].speaker or not self._fits(join_words([*line, word]))):
                self._lines.append([])
            self._lines[-1].append(word)
        top, bottom = (printable(join_words(line)) for line in self._lines)
        self._write(f"\r\x1b[A\x1b[2K{top}\n\x1b[2K{bottom}")

    def _fits(self, text: str) -> bool:
        """A line that the terminal wrapped could not be drawn over. A Chinese character takes two cells."""
        from rich.cells import cell_len

        return width(text) <= self._columns and cell_len(text) < shutil.get_terminal_size().columns

    def cue(self, cue: Cue) -> None:
        pass

    def close(self) -> None:
        self._write("\n")
