"""Words to the terms that summaries count: stems, or dictionary words in Mandarin."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from earmark._base.arrays import Array
from earmark.languages import language_for
from earmark.languages.stems import stemmer
from earmark.languages.tokens import is_unspaced, split_words, word_key
from earmark.languages.zh import dictionary_words, simplified
from earmark.linear.ngrams import hash_of
from earmark.transcript import Word

_CLITIC = re.compile("'s$|-(?:se|me|te|nos|vos|lhes?|l?[oa]s?)$")


def stem_of(key: str, code: str) -> str:
    """The stem of a word's key. A language without a stemmer keeps the word."""
    return stemmer(code)(_CLITIC.sub("", key) or key)


def is_content(key: str, code: str) -> bool:
    """Whether a word can say something of the subject: not a function word, a bare symbol or a lone letter."""
    if key in language_for(code).function_words:
        return False
    return any(map(str.isalnum, key)) and (len(key) > 1 or key.isdigit() or is_unspaced(key))


def hashes_of(terms: Iterable[str]) -> Array:
    """Stored tables know a term by its CRC-32, so that they can be searched without being loaded."""
    return np.fromiter(map(hash_of, terms), np.uint32)


def find_hashes(table: Array, hashes: Array) -> Array:
    """Each hash's place in a sorted table, or -1."""
    if not len(table):
        return np.full(len(hashes), -1)
    at = np.minimum(np.searchsorted(table, hashes), len(table) - 1)
    return np.where(table[at] == hashes, at, -1)


def tokens_of(words: Sequence[Word], code: str, breaks: Iterable[int] = ()) -> tuple[list[str], Array]:
    """Each token's text and first word. No Mandarin token runs over a mark or one of `breaks`."""
    texts = [word.text for word in words]
    if not language_for(code).segmented:
        return texts, np.arange(len(texts))
    parted = [text + "，" if word.mark else text for text, word in zip(texts, words, strict=True)]
    edges = sorted({0, *breaks, *dictionary_words(parted)})
    joined = "\n".join(["".join(texts[first:stop]) for first, stop in pairwise(edges)])
    return simplified(joined).split("\n") if texts else [], np.array(edges[:-1], np.intp)


class TermCounter:
    """Counts the terms of running text, without the cost of making each word an object."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._segmented = language_for(code).segmented
        self.ids: dict[str, int] = {}  # by term
        self._known: dict[str, list[int]] = {}  # by token as written

    def _learn(self, token: str) -> list[int]:
        keys = [word_key(token)] if self._segmented else [word_key(word.text) for word in split_words(token)]
        terms = [stem_of(key, self.code) for key in keys if is_content(key, self.code)]
        self._known[token] = [self.ids.setdefault(term, len(self.ids)) for term in terms]
        return self._known[token]

    def terms(self, text: str) -> list[int]:
        if self._segmented:
            import rjieba

            tokens = rjieba.cut(simplified(text))
        else:
            tokens = text.split()
        known = self._known
        return [term for token in tokens for term in (known[token] if token in known else self._learn(token))]

    def passages(self, text: str, longest: int) -> list[Counter[int]]:
        """The counts in equal parts of at most so many terms."""
        terms = self.terms(text)
        parts = -(-len(terms) // longest)
        return [Counter(terms[part * len(terms) // parts : (part + 1) * len(terms) // parts]) for part in range(parts)]
