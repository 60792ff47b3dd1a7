"""Count the shipped background models: python -m earmark.training.background DATA"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark._base.files import SHIPPED_MODELS
from earmark.summary.background import KIND, UNSEEN, background_path
from earmark.summary.terms import TermCounter, hashes_of
from earmark.training.corpora import read_rows

CORPORA = {
    "en": ["en-audreytang", "en-changelog", "en-presidential", "en-whitehouse"],
    "pt": ["pt-br-senado-cpi", "pt-europarl", "pt-parlamento"],
    "zh": ["zh-audreytang-hans", "zh-audreytang-hant", "zh-dialogue", "zh-mfa"],
}
MOST_IN_A_TEXT = 30  # a term said more often than this in one text is its subject, not the language


def count_terms(path: Path, counter: TermCounter) -> Counter[int]:
    total: Counter[int] = Counter()
    for row in read_rows(path):
        counts = Counter(counter.terms(row["text"]))
        total.update({term: min(count, MOST_IN_A_TEXT) for term, count in counts.items()})
    return total


def train_background(data: Path, code: str, folder: Path) -> None:
    """Each corpus weighs as the root of its size, so that the largest does not speak for the language."""
    counter = TermCounter(code)
    corpora = [count_terms(data / "text" / name / "train.jsonl.xz", counter) for name in CORPORA[code]]
    weighted = np.zeros(len(counter.ids))
    for counts in corpora:
        weighted[list(counts)] += np.array(list(counts.values())) / counts.total() ** 0.5
    hashes, places = np.unique(hashes_of(counter.ids), return_inverse=True)
    probabilities = (np.bincount(places, weighted) / weighted.sum()).astype(np.float32)
    listed = probabilities >= UNSEEN
    save_arrays(background_path(code, folder), KIND, {"hashes": hashes[listed], "probabilities": probabilities[listed]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED_MODELS)
    args = parser.parse_args()
    for code in CORPORA:
        train_background(args.data, code, args.output)


if __name__ == "__main__":
    main()
