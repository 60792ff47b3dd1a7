"""List each language's ordinary words and known names: python -m earmark.training.ordinary_words DATA"""

import argparse
import lzma
import re
from collections import Counter
from pathlib import Path

from earmark._base.files import SHIPPED_MODELS, write_bytes
from earmark.languages.ordinary import ordinary_path
from earmark.training.corpora import read_rows

CORPORA = {
    "en": ["en-audreytang", "en-changelog", "en-presidential", "en-whitehouse"],
    "pt": ["pt-br-senado-cpi", "pt-europarl", "pt-parlamento"],
}
_LEAST_COUNTS = {2: 40, 3: 40, 4: 2}  # by length, and else 1: the corpora's own cut-off words are short
_LEAST_SHARE = 0.005  # of a word's uses inside a sentence that have no capital
_LEAST_NAME_COUNT = 3
_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+(?=[ ,.?!;:])")


def count_ordinary(corpora: list[Path]) -> list[str]:
    """The ordinary words, and with their capitals the names."""
    counts: Counter[str] = Counter()
    for path in corpora:
        for row in read_rows(path):
            counts.update(_INSIDE_SENTENCE.findall(row["text"]))
    ordinary = {word for word in counts if word.islower() and _is_ordinary(word, counts)}
    names = {word for word, count in counts.items() if word.istitle() and count >= _LEAST_NAME_COUNT}
    return sorted(ordinary | {name for name in names if name.lower() not in ordinary})


def _is_ordinary(word: str, counts: Counter[str]) -> bool:
    uses = counts[word] + counts[word.title()] + counts[word.upper()]
    return len(word) > 1 and counts[word] >= max(_LEAST_COUNTS.get(len(word), 1), _LEAST_SHARE * uses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED_MODELS)
    args = parser.parse_args()
    for code, names in CORPORA.items():
        listed = count_ordinary([args.data / "text" / name / "train.jsonl.xz" for name in names])
        write_bytes(ordinary_path(code, args.output), lzma.compress("\n".join(listed).encode()))


if __name__ == "__main__":
    main()
