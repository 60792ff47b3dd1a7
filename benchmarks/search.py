"""How fast an archive is indexed and searched: python benchmarks/search.py DATA FOLDER [HOURS]

Fifty hours of real text are timed, and indexed by the command. To save twenty minutes, the rest of the archive is links
to those files, and its index is copies of their rows. FOLDER keeps both (2 GB), so a second run only searches.
"""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

from common import COMMAND, cpu_seconds, print_table, process_cost, read_corpus

from earmark.languages.tokens import split_words
from earmark.search import search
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
    ["security", "Ana"],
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

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")

    def cost(query, *options):
        return process_cost([*COMMAND, "search", query, archive, "--index", index, *options], stderr=subprocess.DEVNULL)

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

    def row(query, speaker=None):
        options = ["--speaker", speaker] if speaker else []
        command = min(cost(query, *options).cpu for _ in range(3))
        function, _ = cpu_seconds(lambda: search(query, archive, speaker=speaker, index=index), repeats=2)
        return f"`{' '.join([query, *options])}`", f"{function:.2f}", f"{command:.2f}"

    print_table(["query", "from Python", "whole command"], (row(*query) for query in QUERIES))


if __name__ == "__main__":
    main()
