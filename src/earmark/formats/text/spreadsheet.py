"""CSV that a spreadsheet opens rightly: in UTF-8, and with no text that it would run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from earmark.transcript import Transcript, join_words
from earmark.words.shown import as_shown

_LONGEST_SENTENCE = 60  # words, on average, in text that has its marks
# A formula starts a cell. In the countries where semicolons part the cells, one can start after a semicolon too.
_FORMULA = re.compile(r"(?:^|(?<=;))(?='*[=+\-@\t\r])")
_GUARD = re.compile(r"(?:^|(?<=;))'(?='*[=+\-@\t\r])")

Row = Sequence[str | float | None]


def csv_text(rows: Iterable[Row]) -> str:
    """Excel takes a file for UTF-8 only by its byte order mark, and text for text after an apostrophe."""
    file = io.StringIO()
    guarded = ([_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file).writerows(guarded)
    return "\ufeff" + file.getvalue()


def unguarded(cell: str) -> str:
    """The text that `csv_text` was given."""
    return _GUARD.sub("", cell) if "'" in cell else cell


def write(transcript: Transcript) -> str:
    return csv_text([("start", "end", "speaker", "text"), *_rows(as_shown(transcript))])


def _rows(transcript: Transcript) -> Iterator[Row]:
    """One for each sentence, or in text without marks for each segment. Times are seconds."""
    if len(transcript.words) < _LONGEST_SENTENCE * sum(word.ends_sentence for word in transcript.words):
        transcript = transcript.with_sentences()
    for segment in transcript.segments:
        for speaker, group in groupby(transcript.words_of(segment), lambda word: word.speaker):
            words = list(group)
            times = (words[0].start or 0, max(word.end or 0 for word in words))
            start, end = (round(float(time), 3) if transcript.timed else None for time in times)
            yield start, end, speaker, join_words(words)
