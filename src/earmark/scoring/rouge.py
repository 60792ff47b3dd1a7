"""ROUGE-1, ROUGE-2 and ROUGE-L (Lin, 2004) of a summary against one reference or several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from earmark._base.arrays import numbered
from earmark.errors import InputError
from earmark.languages import language_for
from earmark.languages.en import ENGLISH
from earmark.languages.tokens import HAN, is_unspaced
from earmark.languages.zh import simplified
from earmark.scoring.porter import porter_stem

_HAN = re.compile(f"[{HAN}]")


class Score(NamedTuple):
    """Each from 0 to 1."""

    precision: float
    recall: float
    f: float


@lru_cache(maxsize=1 << 14)
def _spelt(character: str) -> str:
    if is_unspaced(character):
        return f" {character} "
    return character if unicodedata.category(character)[0] in "LMN" else " "


def rouge_tokens(text: str, language: str | None) -> list[str]:
    """Lower-cased runs of letters and digits. A Chinese character is one token; only English is stemmed."""
    text = unicodedata.normalize("NFC", text).lower()
    if _HAN.search(text):
        text = simplified(unicodedata.normalize("NFKC", text))
    tokens = "".join(map(_spelt, text)).split()
    if language_for(language) is not ENGLISH:
        return tokens
    return [porter_stem(token) if len(token) > 3 else token for token in tokens]


def _score(shared: int, ours: int, theirs: int) -> Score:
    return Score(shared / max(ours, 1), shared / max(theirs, 1), 2 * shared / max(ours + theirs, 1))


def rouge_n(summary: Sequence[str], reference: Sequence[str], n: int) -> Score:
    ours, theirs = (Counter(zip(*(tokens[i:] for i in range(n)), strict=False)) for tokens in (summary, reference))
    return _score((ours & theirs).total(), ours.total(), theirs.total())


def rouge_l(summary: Sequence[str], reference: Sequence[str]) -> Score:
    """By the longest common subsequence of the two whole texts."""
    ids = numbered([*summary, *reference])[0].tolist()
    ours, theirs = ids[: len(summary)], ids[len(summary) :]
    return _score(LCSseq.similarity(ours, theirs), len(ours), len(theirs))


def rouge_scores(summary: Sequence[str], reference: Sequence[str]) -> dict[str, Score]:
    return {
        "rouge1": rouge_n(summary, reference, 1),
        "rouge2": rouge_n(summary, reference, 2),
        "rougeL": rouge_l(summary, reference),
    }


def score_rouge(summary: str, references: Sequence[str], language: str | None) -> dict[str, Score]:
    """ "rouge1", "rouge2" and "rougeL", each the mean over the references."""
    if not references:
        raise InputError("ROUGE needs at least one reference summary")
    ours = rouge_tokens(summary, language)
    theirs = [rouge_tokens(text, language) for text in ([references] if isinstance(references, str) else references)]
    return mean_scores([rouge_scores(ours, tokens) for tokens in theirs])


def mean_scores(scores: Sequence[Mapping[str, Score]]) -> dict[str, Score]:
    means = {}
    for name in scores[0]:
        precisions, recalls, fs = zip(*(each[name] for each in scores), strict=True)
        means[name] = Score(fmean(precisions), fmean(recalls), fmean(fs))
    return means
