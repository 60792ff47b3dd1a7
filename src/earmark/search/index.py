"""The index: an SQLite file, whose FTS5 table has a row for each passage of a few sentences by one speaker."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from earmark.errors import ModelError, OutputError

VERSION = 1
TAIL = 12  # terms of the next passage that a row repeats, so that a phrase is found across their edge

_APPLICATION = 0x65726D6B  # "ermk", which tells our databases from others
ROW_BITS = 24  # a passage's rowid is its file's id, and then its number in so many bits
_PATIENCE = 600  # seconds to wait for another process that is indexing
_COLUMNS = "terms, said, speaker, speaker_terms, sentences"  # of a passage
_SCHEMA = (
    "CREATE TABLE state (listing TEXT)",
    "CREATE TABLE families (family TEXT PRIMARY KEY, signature TEXT) WITHOUT ROWID",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, family TEXT, path TEXT, language TEXT, recording TEXT, sketch TEXT)",
    "CREATE INDEX files_by_family ON files (family)",
    "CREATE INDEX files_by_language ON files (language)",
    "CREATE TABLE forms (language TEXT, stem TEXT, form TEXT, PRIMARY KEY (language, stem, form)) WITHOUT ROWID",
    "CREATE INDEX forms_by_form ON forms (language, form)",
    """CREATE VIRTUAL TABLE passages USING fts5 (
        terms, said, speaker_terms, language, speaker UNINDEXED, sentences UNINDEXED,
        tokenize = "ascii tokenchars '.%$+#'", columnsize = 0
    )""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


class Source(NamedTuple):
    """An indexed file."""

    path: str  # within its folder
    language: str
    recording: str | None
    sketch: frozenset[int]


class Passage(NamedTuple):
    terms: list[str]  # for each sentence, with spaces between
    said: list[str]
    tail: str
    speaker: str | None
    speaker_terms: str
    sentences: str  # as JSON: each one's first, stop, start, end and text


class Index:
    def __init__(self, path: Path | None) -> None:
        """Open or make it; in memory if there is no path."""
        if path is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))  # it holds everything that was said
        self._db = sqlite3.connect(path or ":memory:", timeout=_PATIENCE, isolation_level=None)
        try:
            self._prepare(path)
        except BaseException:
            self._db.close()
            raise

    def _prepare(self, path: Path | None) -> None:
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute("PRAGMA secure_delete = ON")  # a deleted file's sentences are overwritten
        if self._is_blank():
            with self.writing():
                for statement in _SCHEMA if self._is_blank() else ():
                    self._db.execute(statement)
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise OutputError(f"{path} is not a search index, and would be overwritten: choose another --index")
        if (version := self._one("PRAGMA user_version")) != VERSION:
            raise ModelError(f"{path} is in format {version}, and this earmark reads {VERSION}; upgrade earmark")

    def _is_blank(self) -> bool:
        return not self._one("SELECT count(*) FROM sqlite_master")

    def _one(self, statement: str) -> object:
        row = self._db.execute(statement).fetchone()
        return row and row[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    # Writing

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def is_current(self, listing_digest: str) -> bool:
        return self._one("SELECT listing FROM state") == listing_digest

    def mark_current(self, listing_digest: str) -> None:
        with self.writing():
            self._db.execute("DELETE FROM state")
            self._db.execute("INSERT INTO state VALUES (?)", [listing_digest])

    def signatures(self) -> dict[str, str]:
        """For each family, what its files were when it was indexed."""
        rows = self._db.execute("SELECT family, signature FROM families")
        return {json.loads(family): signature for family, signature in rows}

    def add_family(self, family: str, signature: str) -> None:
        self._db.execute("INSERT INTO families VALUES (?, ?)", [_stored(family), signature])

    def remove(self, family: str) -> None:
        key = [_stored(family)]
        for (file,) in self._db.execute("SELECT id FROM files WHERE family = ?", key).fetchall():
            rows = [file << ROW_BITS, (file + 1) << ROW_BITS]
            self._db.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", rows)
        self._db.execute("DELETE FROM files WHERE family = ?", key)
        self._db.execute("DELETE FROM families WHERE family = ?", key)
        self._db.execute("DELETE FROM state")

    def add(self, family: str, source: Source, passages: Iterable[Passage]) -> None:
        row = [
            _stored(family),
            _stored(source.path),
            source.language,
            _stored(source.recording),
            _stored(sorted(source.sketch)),
        ]
        file = self._db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0
        rows = ((rowid, source.language, *_row(each)) for rowid, each in enumerate(passages, file << ROW_BITS))
        self._db.executemany(f"INSERT INTO passages (rowid, language, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def add_forms(self, language: str, stems_and_forms: Iterable[tuple[str, str]]) -> None:
        rows = ((language, stem, form) for stem, form in stems_and_forms)
        self._db.executemany("INSERT OR IGNORE INTO forms VALUES (?, ?, ?)", rows)

    # Reading

    def languages(self) -> list[str]:
        return [language for (language,) in self._db.execute("SELECT DISTINCT language FROM files")]

    def forms(self, language: str, stem: str, form: str) -> set[str]:
        """Those with this stem, or with the stem of a word that is spelt so but for its accents."""
        stems = "SELECT ?2 UNION SELECT stem FROM forms INDEXED BY forms_by_form WHERE language = ?1 AND form = ?3"
        rows = self._db.execute(
            f"SELECT form FROM forms WHERE language = ?1 AND stem IN ({stems})", [language, stem, form]
        )
        return {found for (found,) in rows}

    def matching(self, expression: str) -> Iterator[tuple[int, Passage]]:
        """The passages that an FTS5 expression finds, with their rowids, the last indexed first."""
        statement = f"SELECT rowid, {_COLUMNS} FROM passages WHERE passages MATCH ? ORDER BY rowid DESC"
        for rowid, *row in self._db.execute(statement, [expression]):
            yield rowid, _passage(*row)

    def passage(self, rowid: int) -> Passage:
        return _passage(*self._db.execute(f"SELECT {_COLUMNS} FROM passages WHERE rowid = ?", [rowid]).fetchone())

    def source_of(self, rowid: int) -> Source:
        statement = "SELECT path, language, recording, sketch FROM files WHERE id = ?"
        path, language, recording, sketch = self._db.execute(statement, [rowid >> ROW_BITS]).fetchone()
        return Source(json.loads(path), language, json.loads(recording), frozenset(json.loads(sketch)))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One view of the index, while another process may be changing it."""
        with self._db:
            self._db.execute("BEGIN")
            yield


def _row(passage: Passage) -> tuple[str | None, ...]:
    terms = "|".join([*passage.terms, passage.tail])
    return terms, "|".join(passage.said), passage.speaker, passage.speaker_terms, passage.sentences


def _passage(terms: str, said: str, speaker: str | None, speaker_terms: str, sentences: str) -> Passage:
    *own, tail = terms.split("|")
    return Passage(own, said.split("|"), tail, speaker, speaker_terms, sentences)


def _stored(value: object) -> str:
    """As JSON, since a file's name need not be valid Unicode."""
    return json.dumps(value)
