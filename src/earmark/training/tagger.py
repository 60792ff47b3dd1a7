"""Training a part-of-speech tagger on a treebank: python -m earmark.training.tagger TREEBANK.jsonl.xz FOLDER"""

import argparse
from pathlib import Path

import numpy as np

from earmark._base.model_files import write_model
from earmark.languages.tokens import word_key
from earmark.linear.tagger import TAGS, TEMPLATES, tagger_columns
from earmark.linear.weights import Weights
from earmark.training.corpora import read_rows, written_tokens
from earmark.training.learner import Learner, even_batch

_PASSES = 3
_BITS, _SLOTS = 20, 45_000


def read_tagged(path: Path) -> tuple[list[str], list[str]]:
    """Keys and tags as a recogniser's words come: no punctuation, no capitals, no edges between sentences."""
    pairs = [(word_key(form), row["upos"][at]) for row in read_rows(path) for form, at in written_tokens(row)]
    return [key for key, tag in pairs if tag in TAGS], [tag for _, tag in pairs if tag in TAGS]


def train_tagger(keys: list[str], tags: list[str]) -> Weights:
    columns, labels = tagger_columns(keys), np.array([TAGS.index(tag) for tag in tags])
    learner = Learner(len(TAGS), _BITS, rate=0.5)
    for _ in range(_PASSES):
        learner.fit(np.arange(len(keys)), lambda at: even_batch(columns.features(TEMPLATES, at), labels[at]))
    return learner.weights(_SLOTS, step=1 / 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    write_model(args.folder, "tagger", {}, train_tagger(*read_tagged(args.treebank)).to_arrays("tags"))


if __name__ == "__main__":
    main()
