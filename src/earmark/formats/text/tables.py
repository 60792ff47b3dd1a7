"""Tables of timed text: Whisper's TSV, whisper.cpp's CSV, Audacity's labels, and spreadsheets with such columns."""

import csv
import io
import re

from earmark.errors import InputError
from earmark.formats.assembly import assemble, from_tokens, said, token
from earmark.transcript import Transcript

_HEADER = re.compile(
    r'^(?=.*\bstart\b)(?=.*\bend\b)(?=.*\b(?:text|word)\b)(?:"?[\w ]{0,30}"?([\t,;])){2,20}"?[\w ]*"?$', re.I
)
_LABEL = re.compile(r"\d+[.,]\d+\t\d+[.,]\d+\t")


def claims(head: str) -> bool:
    first = head.lstrip().partition("\n")[0]
    return bool(_LABEL.match(first) or (len(first) < 300 and _HEADER.match(first)))


def read(text: str, recording: str | None) -> Transcript:
    text = text.lstrip()
    header = _HEADER.match(text.partition("\n")[0])
    delimiter = header[1] if header else "\t"
    reader = csv.DictReader(
        io.StringIO(text),
        None if header else ["start", "end", "text"],
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if delimiter == "\t" and text[0] != '"' else csv.QUOTE_MINIMAL,  # Whisper quotes nothing
        escapechar="\\" if '\\"' in text and delimiter == "," else None,  # whisper.cpp's older releases
    )
    names = reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
    column = "text" if "text" in names else "word"
    rows = []
    try:
        for row in reader:
            if None in row or row[column] is None:
                raise InputError(f"has the wrong number of columns at line {reader.line_num}")
            if (row["start"] or row[column]) and row["start"] != "\\":  # Audacity's line for a label's frequencies
                rows.append(row)
    except csv.Error as error:
        raise ValueError(f"{error} at line {reader.line_num}") from error
    # Whisper and whisper.cpp write whole milliseconds; in seconds, no segment would last a hundred.
    whole = all(row["start"].isdigit() and row["end"].isdigit() for row in rows)
    per_second = 1000 if whole and any(int(row["end"]) - int(row["start"]) >= 100 for row in rows) else 1
    tokens = [token(r[column].strip(), r["start"], r["end"], r.get("speaker"), None, per_second) for r in rows]
    return assemble(from_tokens(tokens) if column == "word" else [said(*each[:4]) for each in tokens])
