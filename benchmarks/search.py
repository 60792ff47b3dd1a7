"""How fast an archive is indexed and searched: python benchmarks/search.py DATA FOLDER [HOURS]

Fifty hours of real text are timed, and indexed by the command. To save half an hour, the rest of the archive is links
to those files, and its index is copies of their rows. FOLDER keeps both (1.5 GB), so a second run only searches.
"""

import json
import os
import sqlite3
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

from common import COMMAND, print_table, process_cost, read_corpus

from earmark.languages.tokens import split_words
from earmark.search.files import digest_of, list_folder
from earmark.search.index import ROW_BITS
from earmark.transcript import Transcript

REAL_HOURS, WORDS_AN_HOUR = 50, 9000
CORPORA = ("en-changelog", "en-whitehouse", "en-audreytang")
QUERIES = [
    ["kubernetes outage"],
    ["the president said"],
    ["twenty five percent"],
    ['"at the end of the day"'],
    ['"to be or not to be"'],
    ["people think things work"],
    ["the"],
    ["security", "--speaker", "Ana"],
    ["xylophone"],
]


def write_hours(data, folder):
    texts = [[row["text"] for row in read_corpus(data / "text" / name / "train.jsonl.xz")] for name in CORPORA]
    tokens = (token for row in zip(*texts, strict=False) for text in row for token in text.split())
    step = 3600 / WORDS_AN_HOUR
    for hour in range(REAL_HOURS):
        words = split_words(" ".join(islice(tokens, WORDS_AN_HOUR)))
        timed = (
            word._replace(
                start=round(at * step, 2), end=round((at + 1) * step, 2), speaker=("Ana", "Rui")[at // 200 % 2]
            )
            for at, word in enumerate(words)
        )
        Transcript(tuple(timed), language="en").with_sentences().save(folder / f"{hour}.json")
        yield hour + 1


def multiply(archive, index, copies):
    """As if there were so many copies of each file, and they had been indexed."""
    columns = "terms, said, speaker_terms, language, speaker, sentences"
    with closing(sqlite3.connect(index)) as database, database:
        files = database.execute("SELECT * FROM files").fetchall()
        database.execute(f"CREATE TEMP TABLE real AS SELECT rowid AS id, {columns} FROM passages ORDER BY rowid")
        for copy in range(1, copies):
            (archive / str(copy)).mkdir()
            shift = copy * len(files)
            for number, _, path, *rest in files:
                name = f"{copy}/{copy}-{json.loads(path)}"
                os.link(archive / json.loads(path), archive / name)
                database.execute(
                    "INSERT INTO files VALUES (?, '', ?, ?, ?, ?)", [number + shift, json.dumps(name), *rest]
                )
            rows = f"SELECT id + {shift << ROW_BITS}, {columns} FROM real"
            database.execute(f"INSERT INTO passages (rowid, {columns}) {rows}")
        database.execute("UPDATE state SET listing = ?", [digest_of(list_folder(archive))])


def main():
    data, folder = map(Path, sys.argv[1:3])
    hours = int(sys.argv[3]) if sys.argv[3:] else 10_000
    archive, index = folder / "archive", folder / "index.sqlite"

    def cost(query, *options):
        return process_cost([*COMMAND, "search", query, archive, "--index", index, *options])

    if not index.exists():
        archive.mkdir(parents=True)
        steps = [(written, cost("word")) for written in write_hours(data, archive) if written in (10, REAL_HOURS)]
        rows = [
            (written - before, f"{each.cpu:.1f}", round(each.megabytes))
            for before, (written, each) in zip((0, 10), steps, strict=True)
        ]
        print_table(["hours indexed", "CPU s", "peak MB"], rows)
        multiply(archive, index, hours // REAL_HOURS)
    print(f"{len(list_folder(archive)):,} hours; the index has {index.stat().st_size / 1e9:.2f} GB\n")
    costs = ((query, min((cost(*query) for _ in range(3)), key=lambda each: each.cpu)) for query in QUERIES)
    print_table(
        ["query", "CPU s, whole command"], ((f"`{' '.join(query)}`", f"{each.cpu:.2f}") for query, each in costs)
    )


if __name__ == "__main__":
    main()
