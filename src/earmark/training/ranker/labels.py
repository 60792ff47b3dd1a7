"""Labelled transcripts: the project's labels, joined to the corpus text that they index."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.errors import InputError
from earmark.summary.document import Document
from earmark.training.corpora import Row, read_rows, sentences_of


class Labelled(NamedTuple):
    """Sentences are known by their rows in the document."""

    source: str  # the corpus
    document: Document
    points: Array  # (points, rows): the point's weight where the sentence tells it, else 0
    usable: Array  # for each row
    edges: list[int]  # each chapter's first row, and the row after the last
    titles: list[str]


def labelled(sentences: Sequence[Row], labels: Row) -> Labelled:
    document = Document(sentences_of(sentences, labels["lang"]))
    points = np.array([point["weight"] * np.isin(document.indexes, point["sentences"]) for point in labels["points"]])
    usable = np.isin(document.indexes, labels["usable"]) | points.any(0)
    firsts = np.searchsorted(document.indexes, [chapter["index"] for chapter in labels["chapters"]]).tolist()
    titles = [chapter["title"] for chapter in labels["chapters"]]
    return Labelled(labels["source"], document, points, usable, [*firsts, document.size], titles)


def _sentences(row: Row, labels: Row) -> list[Row]:
    """The excerpt. Its lengths count the row's sentences, or else its words, or else its characters."""
    spans = list(pairwise(accumulate(labels["lengths"], initial=labels["start"])))
    if "sentences" in row:
        return [row["sentences"][first] for first, _ in spans]
    if "words" not in row:
        return [{"text": row["text"][first:stop]} for first, stop in spans]
    sentences = []
    for first, stop in spans:
        tokens, starts, ends, speakers, *_ = zip(*row["words"][first:stop], strict=False)
        sentences.append({"text": " ".join(tokens), "start": starts[0], "end": ends[-1], "speaker": speakers[0]})
    return sentences


def read_labelled(path: Path, data: Path) -> Iterator[Labelled]:
    """Each line of a file of labels, with its text from the train split of its corpus under `data`."""
    lines = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for source, group in groupby(lines, lambda labels: labels["source"]):
        own = list(group)
        wanted = {labels["source_id"] for labels in own}
        rows = {row["id"]: row for row in read_rows(data / source / "train.jsonl.xz") if row["id"] in wanted}
        if missing := wanted - rows.keys():
            raise InputError(f"{data / source} lacks {min(missing)}, which {path} labels")
        yield from (labelled(_sentences(rows[labels["source_id"]], labels), labels) for labels in own)
