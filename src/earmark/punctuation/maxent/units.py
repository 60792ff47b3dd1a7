"""The words as the maximum entropy models read them, and Section 3's lexical features (Batista et al. 2010)."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.languages import language_for
from earmark.languages.tokens import is_unspaced
from earmark.linear.ngrams import Columns, Indexes, word_hasher
from earmark.linear.tagger import TAGGED, mandarin_words, tag

# The word, its part of speech, its ending, its beginning, and whether a hesitation or a repetition follows.
COLUMNS = "wpsfh"

# In the paper's notation: w_i, w_i+1, 2w_i-2, 2w_i-1, 2w_i, 2w_i+1, 3w_i-2, 3w_i-1, and the same for p.
_PAPER_WORDS = ["w0", "w1", "w-2 w-1", "w-1 w0", "w0 w1", "w1 w2", "w-2 w-1 w0", "w-1 w0 w1"]
PAPER_TEMPLATES = [*_PAPER_WORDS, *(template.replace("w", "p") for template in _PAPER_WORDS)]
TEMPLATES = {
    "marks": [
        *PAPER_TEMPLATES,
        *("w-1", "w2", "w0 w1 w2", "w1 w2 w3", "p0 p1 p2", "p1 p2 p3", "w0 p1 p2", "w1 p2 p3", "p-1 p0 w1"),
        *("w0 p1", "p0 w1", "p-2 p-1 w0", "p0 w1 w2", "w-2 p-1 p0", "s0", "f1", "h0 p0", "h-1 h0 h1"),
    ],
    "cases": [
        *("w0", "again: w0", "w-1", "w1", "w-1 w0", "w0 w1", "w-2 w-1 w0", "w-1 w0 w1", "w0 w1 w2"),
        *("w-2 w-1", "s0", "f0", "p-1 p0 p1", "w0 p1", "p-1 w0"),
    ],
    "lists": ["w0", "w1", "w2", "w0 w1", "p0 p1", "p-1 p0", "p1 p2", "p-1 p0 p1 p2", "p0 p1 w2", "w-1 p0 p1", "w3"],
}


class Units(NamedTuple):
    """Mandarin is read by dictionary word, and other languages without their hesitations, which hide the context."""

    columns: Columns
    owner: Indexes  # for each word, the unit that holds it; for a hesitation the one before, or -1
    closers: Indexes  # the words that end a unit
    hesitations: NDArray[np.bool_]  # for each word


def _views(key: str) -> tuple[str, str, str, str]:
    """The last two letters stand in for the part of speech in a language without a tagger."""
    size = 1 if is_unspaced(key[:1]) else 3
    return key, key[-2:], key[-size:], key[:size]


_word_hashes = word_hasher(_views)
_tag_hashes = word_hasher(lambda name: (name,))


def units_of(keys: Sequence[str], code: str) -> Units:
    if language_for(code).segmented:
        words, tags, owner, closes = mandarin_words(keys)
        hesitations = np.zeros(len(keys), bool)
    else:
        fillers = {filler for filler in language_for(code).fillers if "-" not in filler}  # "uh-huh" is an answer
        hesitations = np.fromiter(map(fillers.__contains__, keys), bool, len(keys))
        words = list(filterfalse(fillers.__contains__, keys))
        tags = tag(words, code) if code in TAGGED else []
        closes = ~hesitations
        owner = np.cumsum(closes) - 1
    hashes = np.zeros((len(words), len(COLUMNS)), np.uint32)
    hashes[:, :-1] = _word_hashes(words)
    if tags:
        hashes[:, 1:2] = _tag_hashes(tags)
    word = hashes[:, 0]
    hashes[1:-2, -1] = 2 * ((word[:-3] == word[2:-1]) & (word[1:-2] == word[3:]))  # "we have we have"
    hashes[:-1, -1] += np.uint32(4) * (word[:-1] == word[1:])
    hashes[owner[hesitations & (owner >= 0)], -1] += 8
    return Units(Columns(COLUMNS, hashes), owner, np.flatnonzero(closes), hesitations)
