"""The house's names and spellings, and the file that holds them."""

import csv
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from earmark.errors import InputError

log = logging.getLogger(__name__)

MOST_ENTRIES = 20_000
LONGEST_FORM = 100  # characters
_LONGEST_LINE = 5000
_HEADER_ROWS = 10  # a title may stand above the header
_RIGHT_HEADING = re.compile(r"(?i)(?:right|correct|term|name|spelling|termo|nome)s?(?: forms?| spelling)?")
_WRONG_HEADING = re.compile(r"(?i)wrong|incorrect|variant|alias|(?:mis)?heard|misspel|sounds like|errad")
_DELIMITERS = {".csv": ",;\t", ".tsv": "\t"}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_QUOTED = r'"(?:[^"]|"")*"'
_RIGHT = re.compile(rf"\s*({_QUOTED}|[^=\t]*?)\s*(?:[=\t](.*))?")
_WRONG = re.compile(rf"\s*({_QUOTED}|[^,，、;\t]+)")
_AMBIGUOUS = re.compile(r"[,，、;|→]|: |：|->|^#")


class Entry(NamedTuple):
    right: str
    wrong: tuple[str, ...] = ()  # always replaced, ordinary words too


@dataclass(frozen=True)
class Glossary:
    entries: tuple[Entry, ...] = ()

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """From a text file, or from a spreadsheet's .csv or .tsv."""
        from earmark.formats import sources
        from earmark.formats.faults import naming

        path = Path(path)
        data = sources.read_bytes(path)
        with naming(str(path)):
            text = sources.decode(data) if data else ""
            delimiters = _DELIMITERS.get(path.suffix.lower())
            return cls._of(_table_entries(text, delimiters)) if delimiters else cls.parse(text)

    @classmethod
    def parse(cls, text: str) -> Self:
        """One entry a line: `Monro`, or `Monro = Munro, Mon Row`. A line that starts with # is a comment."""
        return cls._of(_line_entries(text))

    @classmethod
    def _of(cls, numbered: Iterator[tuple[int, Entry]]) -> Self:
        wrong_by_right: dict[str, dict[str, None]] = {}
        right_by_wrong: dict[str, str] = {}
        for line, (right, wrong) in numbered:
            for form in (right, *wrong):
                if len(form) > LONGEST_FORM or not any(map(str.isalnum, form)) or _CONTROL.search(form):
                    raise InputError(
                        f"line {line}: a form needs a letter or digit, and at most {LONGEST_FORM} characters"
                    )
            for form in wrong:
                if (other := right_by_wrong.setdefault(form.lower(), right)) != right:
                    raise InputError(f"line {line}: {form!r} is given as wrong for both {other!r} and {right!r}")
            wrong_by_right.setdefault(right, {}).update(dict.fromkeys(wrong))
            if len(wrong_by_right) > MOST_ENTRIES:
                raise InputError(f"has over {MOST_ENTRIES:,} entries, the limit for a glossary")
        return cls(tuple(Entry(right, tuple(wrong)) for right, wrong in wrong_by_right.items()))

    def with_entry(self, right: str, *wrong: str) -> Self:
        """With one more entry. What was wrong for another spelling, or right, is now wrong for this one."""
        added = Entry(_tidy(right), tuple(map(_tidy, wrong)))
        taken = {form.lower() for form in added.wrong}
        kept = [
            Entry(entry.right, tuple(form for form in entry.wrong if form.lower() not in taken and form != added.right))
            for entry in self.entries
            if entry.right not in added.wrong
        ]
        return self._of(enumerate([*kept, added], 1))

    @property
    def text(self) -> str:
        """As `parse` reads it."""
        lines = (
            f"{_quoted(right)} = {', '.join(map(_quoted, wrong))}" if wrong else _quoted(right)
            for right, wrong in self.entries
        )
        return "".join(line + "\n" for line in lines)

    @property
    def hotwords(self) -> str:
        """The right forms, for a recogniser to expect."""
        return ", ".join(entry.right for entry in self.entries)


def _line_entries(text: str) -> Iterator[tuple[int, Entry]]:
    for number, line in enumerate(text.replace("＝", "=").splitlines(), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        if len(line) > _LONGEST_LINE:
            raise InputError(f"line {number}: is over {_LONGEST_LINE:,} characters; write one entry a line")
        found = _RIGHT.fullmatch(line)
        right, wrong = found.groups("") if found else (line, "")
        if not right.startswith('"') and (sign := _AMBIGUOUS.search(right)):
            raise InputError(
                f"line {number}: {sign[0].strip()!r} may part two forms or belong to one; "
                'write RIGHT = WRONG, WRONG, one entry a line, or put the form in "quotes"'
            )
        forms = [_unquoted(form) for form in _WRONG.findall(wrong)]
        yield number, Entry(_unquoted(right), tuple(filter(None, forms)))


def _table_entries(text: str, delimiters: str) -> Iterator[tuple[int, Entry]]:
    """A header names the columns. Without one, the first has the right form and the others wrong ones."""
    rows = list(_rows(text, delimiters))
    headers = (at for at, (_, cells) in enumerate(rows[:_HEADER_ROWS]) if any(map(_RIGHT_HEADING.fullmatch, cells)))
    header = next(headers, None)
    if header is None:
        used = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    else:
        used = _named_columns(rows[header][1])
        rows = rows[header + 1 :]
    for line, cells in rows:
        right, *others = (cells[column] if column < len(cells) else "" for column in used)
        wrong = [_tidy(form) for cell in others for form in _WRONG.findall(cell)]
        yield line, Entry(right, tuple(filter(None, wrong)))


def _rows(text: str, delimiters: str) -> Iterator[tuple[int, list[str]]]:
    """Those that hold something, with their line numbers."""
    delimiter = max(delimiters, key=re.sub(_QUOTED, "", text).count)
    reader = csv.reader(text.splitlines(keepends=True), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [_tidy(cell) for cell in row]
            if any(cells) and not cells[0].startswith(("#", "sep=")):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from error


def _named_columns(headings: list[str]) -> list[int]:
    """That of the right forms, and then those of wrong ones."""
    right = next(column for column, heading in enumerate(headings) if _RIGHT_HEADING.fullmatch(heading))
    wrong = [column for column, heading in enumerate(headings) if _WRONG_HEADING.match(heading)]
    if unread := [heading for column, heading in enumerate(headings) if heading and column not in (right, *wrong)]:
        log.warning("the glossary's column %r is not read: call a column of wrong forms 'wrong'", unread[0])
    return [right, *wrong]


def _tidy(form: str) -> str:
    return " ".join(form.split())


def _unquoted(form: str) -> str:
    form = _tidy(form)
    return form[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, form) else form


def _quoted(form: str) -> str:
    return '"' + form.replace('"', '""') + '"' if _AMBIGUOUS.search(form) or "=" in form or '"' in form else form
