"""Tables of timed text: Whisper's TSV, whisper.cpp's and Premiere's CSV, Audacity's labels, and spreadsheets."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from earmark.errors import InputError
from earmark.formats.assembly import assemble, from_tokens, in_order, said, token
from earmark.formats.sources import opening_lines
from earmark.formats.text.spreadsheet import unguarded
from earmark.formats.units import TIMECODE, frame_rate, thousands_sign, timecode_seconds, units_per_second
from earmark.transcript import Transcript
from earmark.words.tokens import Token

_COLUMNS = {  # each with its names in a header, in small letters and without spaces
    "start": "(?:start|begin|from|(?:tc)?in|onset|in[ií]cio|[开開]始)(?:time|tc|时间|時間)?|time(?:stamp|code)?|tmin",
    "end": "(?:end|stop|to|(?:tc)?out|fim|结束|結束)(?:time|tc|时间|時間)?|tmax",
    "duration": "duration|dur|length|duração",
    "word": "word|token|palavra",
    "text": "text|transcript(?:ion)?|sentence|utterance|content|caption|subtitle|dialogue|label|texto|文本|内容|字幕",
    "speaker": "speaker(?:name|id|label)?|spk|orador|falante|说话人|說話人",
    "confidence": "confidence|conf|probability|score",
}
_UNITS = "(?:in)?(?:(?P<ms>ms|msec|millis(?:econds)?)|(?P<s>s|secs?|seconds))"
_NAMES = {column: re.compile(f"(?:{names})(?:{_UNITS})?") for column, names in _COLUMNS.items()}
_TIMECODE = re.compile(TIMECODE)
_DELIMITERS = "\t,;|"
_MOST_TITLE_LINES = 5
_BARE_ROWS = {  # without a header: Audacity's labels, and the like with commas
    "\t": re.compile(r"\d+[.,]\d+\t\d+[.,]\d+\t|\\\t\d"),
    ",": re.compile(r"\d+\.\d+,\d+\.\d+,"),
}

Row = dict[str, str]


class _Layout(NamedTuple):
    delimiter: str
    columns: list[str]  # "" for one that is not read
    header: str = ""  # its line
    per_second: int | None = None  # where the header names a unit, or the tool has only one


def claims(text: str) -> bool:
    return _layout(text) is not None


def _layout(text: str) -> _Layout | None:
    lines = opening_lines(text)
    for place, line in enumerate(lines[: _MOST_TITLE_LINES + 1]):
        for delimiter in _DELIMITERS:
            layout = _header(line, delimiter) if delimiter in line and len(line) < 1000 else None
            if layout and _has_rows(lines[place + 1 :], layout):
                return layout
    for delimiter, row in _BARE_ROWS.items():
        rows = sum(bool(row.match(line)) for line in lines)
        if rows > len(lines) / 2 and row.match(lines[0]):
            return _Layout(delimiter, ["start", "end", "text"], per_second=1)
    return None


def _header(line: str, delimiter: str) -> _Layout | None:
    columns: list[str] = []
    per_second = None
    for cell in _cells(line, delimiter):
        name = re.sub(r"[\W_]", "", cell.lower())
        matches = ((column, pattern.fullmatch(name)) for column, pattern in _NAMES.items() if column not in columns)
        column, found = next((pair for pair in matches if pair[1]), ("", None))
        columns.append(column)
        if found and found.lastgroup and column in ("start", "end"):
            per_second = 1000 if found.lastgroup == "ms" else 1
    is_header = "start" in columns and any(name in columns for name in ("text", "word", "end"))
    return _Layout(delimiter, columns, line, per_second) if is_header else None


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _has_rows(lines: Sequence[str], layout: _Layout) -> bool:
    """Whether what looks like a header is one, and not a line of prose such as "time, content"."""
    cell = re.compile(rf'(?:^|{re.escape(layout.delimiter)})[ "]*(?:-?\d|"?{re.escape(layout.delimiter)})')
    return any(map(cell.search, lines)) if lines else "end" in layout.columns and ", " not in layout.header


def read(text: str, recording: str | None) -> Transcript:
    layout = _layout(text)
    if layout is None or not {"text", "word"} & set(layout.columns):
        raise InputError('is a table with no column of words; call that column "text" or "word"')
    numbers, rows = [], []
    for number, row in _rows(text, layout):
        numbers.append(number)
        rows.append(row)
    by_word = "word" in layout.columns
    texts = [unguarded(row["word" if by_word else "text"]) for row in rows]
    _to_numbers(rows)
    times = [(row["start"], row.get("end", ""), row.get("duration", "")) for row in rows]
    per_second = layout.per_second or units_per_second(times, texts, by_word=by_word)
    if per_second is None:
        raise InputError(
            'has times that could be seconds or milliseconds; say which in its header, as "start_s" or "start_ms"'
        )
    tokens = [_token(*each, per_second) for each in zip(numbers, rows, texts, strict=True)]
    if by_word:
        return assemble([utterance for own in in_order(tokens) for utterance in from_tokens(own)])
    return assemble([said(each.text, each.start, each.end, each.speaker) for each in tokens])


def _rows(text: str, layout: _Layout) -> Iterator[tuple[int, Row]]:
    """The rows that hold something, each with its line's number."""
    lines = text.split("\n")
    above = [line.strip() for line in lines].index(layout.header) + 1 if layout.header else 0
    body = "\n".join(lines[above:])
    # Whisper quotes nothing, so its text may open with a quote. A spreadsheet quotes a whole cell.
    unquoted = layout.delimiter == "\t" and not re.search(r'(?:^|\t)"(?:[^"]|"")*+"(?:\t|$)', body, re.M)
    reader = csv.reader(
        io.StringIO(body),
        delimiter=layout.delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        escapechar="\\" if re.search(r'\\"[^",\n]', body) and '""' not in body else None,  # older whisper.cpp
        skipinitialspace=True,
        strict=True,
    )
    width = len(layout.columns)
    header = _cells(layout.header, layout.delimiter)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            # A header comes again where files were joined, and Audacity gives a label's frequencies after a backslash.
            if not any(cells) or cells[0] == "\\" or cells == header:
                continue
            if any(cells[width:]) or any(name in ("text", "word") for name in layout.columns[len(cells) :]):
                raise InputError(f"has the wrong number of columns at line {above + reader.line_num}")
            yield above + reader.line_num, dict(zip(layout.columns, cells + [""] * width, strict=False))
    except csv.Error as error:
        raise ValueError(f"{error} at line {above + reader.line_num}") from error


def _to_numbers(rows: Sequence[Row]) -> None:
    """Spell the rows' times as `read_time` takes them."""
    cells = [(row, name) for row in rows for name in ("start", "end", "duration") if row.get(name)]
    if timecodes := [row[name] for row, name in cells if _TIMECODE.fullmatch(row[name])]:
        rate = frame_rate(timecodes)
        for row, name in cells:
            if _TIMECODE.fullmatch(row[name]):
                row[name] = f"{timecode_seconds(row[name], rate)}s"
    elif sign := thousands_sign([row[name] for row, name in cells]):
        for row, name in cells:
            row[name] = row[name].replace(sign, "")


def _token(number: int, row: Row, text: str, per_second: int) -> Token:
    speaker = unguarded(row.get("speaker", ""))
    confidence = row.get("confidence", "").replace(",", ".")
    try:
        probability = confidence if re.fullmatch(r"[\d.]+", confidence) else None
        result = token(text, row["start"], row.get("end") or row.get("duration"), speaker, probability, per_second)
    except ValueError as error:
        raise InputError(f"has a bad time at line {number}: {error}") from None
    if result.start is None or result.end is None:
        return result if row.get("end") else result._replace(end=None)
    if not row.get("end"):
        return result._replace(end=round(result.start + result.end, 3))
    if result.end < result.start - 1:
        raise InputError(f"has an end before its start at line {number}: {row['start']:.20} to {row['end']:.20}")
    return result
