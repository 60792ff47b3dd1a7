"""Parts of speech for bare lower-case words: a small tagger for English and Portuguese, and rjieba's for Mandarin."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.files import SHIPPED_MODELS
from earmark._base.model_files import reading_model
from earmark.languages import code_of, language_for
from earmark.languages.tokens import is_unspaced
from earmark.languages.zh import simplified
from earmark.linear.ngrams import Columns, Indexes, word_hasher
from earmark.linear.weights import Weights

TAGS = "NOUN VERB PRON ADP DET PROPN ADJ AUX ADV CCONJ PART NUM SCONJ INTJ SYM X".split()  # Universal Dependencies
TAGGED = ("en", "pt")
TEMPLATES = [
    *("w0", "a0", "b0", "c0", "d0", "f0", "x0", "w-1", "w1", "w-2", "w2", "b-1", "b1", "c1"),
    *("w-1 w0", "w0 w1", "w-1 b0", "w0 b1"),
]
# By rjieba's whole tag, or else by its first letter.
_JIEBA_TAGS = {
    "PROPN": "nr nrt nrfg ns nt nz",
    "NOUN": "n s t f q j l i g",
    "VERB": "v",
    "ADJ": "a b z",
    "ADV": "d",
    "PRON": "r",
    "ADP": "p",
    "CCONJ": "c",
    "PART": "u y h k",
    "NUM": "m",
    "INTJ": "e o",
}
_FROM_JIEBA = {theirs: ours for ours, listed in _JIEBA_TAGS.items() for theirs in listed.split()}


def _views(key: str) -> tuple[str, ...]:
    shape = f"{min(len(key), 8)} {'0' in key} {'-' in key} {key.isalnum()}"
    return key, key[-1:], key[-2:], key[-3:], key[-4:], key[:3], shape


_hashes = word_hasher(_views)


def tagger_columns(keys: Sequence[str]) -> Columns:
    """The word, its last one to four letters, its first three, and its shape."""
    return Columns("wabcdfx", _hashes(keys))


@cache
def _tagger(code: str) -> Weights:
    with reading_model(SHIPPED_MODELS / f"tagger-{code}", "tagger") as (_, arrays):
        return Weights.from_arrays(arrays, "tags")


def tag(keys: Sequence[str], language: str) -> list[str]:
    """One of TAGS for each key; "X" throughout in a language without a tagger.

    A contraction has the tag of its first part, and a Chinese character that of the word it stands in.
    """
    code = code_of(language)
    if language_for(code).segmented:
        cut = mandarin_words(keys)
        tags = [_FROM_JIEBA.get(theirs) or _FROM_JIEBA.get(theirs[0], "X") for theirs in cut.tags]
        return [tags[index] for index in cut.owner.tolist()]
    if code not in TAGGED:
        return ["X"] * len(keys)
    return [TAGS[index] for index in _tagger(code).logits(tagger_columns(keys), TEMPLATES).argmax(1).tolist()]


class Cut(NamedTuple):
    """Mandarin tokens cut into dictionary words."""

    words: list[str]  # in Simplified characters
    tags: list[str]  # rjieba's own
    owner: Indexes  # for each token, the word that holds its last character
    closes: NDArray[np.bool_]  # whether that word ends with the token


def mandarin_words(keys: Sequence[str]) -> Cut:
    import rjieba

    # A word in another script goes in as one space, which rjieba neither splits nor joins to a neighbour.
    spelt = [key if is_unspaced(key[:1]) and key.isalnum() else " " for key in keys]
    pairs = rjieba.tag(simplified("".join(spelt)))
    word_ends = np.cumsum([len(word) for word, _ in pairs], dtype=np.int64)
    token_ends = np.cumsum(list(map(len, spelt)), dtype=np.int64)
    owner = np.searchsorted(word_ends, token_ends)
    words, tags = [word for word, _ in pairs], [tag for _, tag in pairs]
    for key, text, index in zip(keys, spelt, owner.tolist(), strict=True):
        if text == " ":
            words[index], tags[index] = key, "m" if key[:1].isdigit() else "x"
    return Cut(words, tags, owner, word_ends[owner] == token_ends)
