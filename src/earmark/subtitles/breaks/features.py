"""What the break model sees of each unit. No subject word is among it, so what it learns carries to other subjects."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.languages.zh import simplified
from earmark.linear.ngrams import Columns, Indexes, hash_of
from earmark.linear.tagger import TAGGED, tag
from earmark.subtitles.breaks.units import Units
from earmark.subtitles.styles import Style
from earmark.transcript import Word, mark_class

# Columns: m the mark after it, s and u the units since and until a mark, b and a the same as shares of a line,
# k its capital or digit, n its length, p its part of speech, c its word list or else p, w the function word or else p.
_PLACE = ["", "s0", "u0", "b0", "a0", "b0 a0", "k0 k1"]
_LENGTHS = ["n0", "n1"]
_CLASSES = ["c0", "c1", "c0 c1", "c-1 p1", "p-1", "p0", "p1", "p2", "p-1 p0", "p0 p1", "p1 p2", "p-1 p0 p1", "p0 p1 p2"]
_WORDS = ["w-1", "w0", "w1", "w2", "p0 w1", "w0 p1", "w1 p2"]
TEMPLATES = {  # a comma changes what everything else means, so each template has the mark
    name: [f"m0 {template}" for template in _PLACE + templates]
    for name, templates in {
        "plain": [*_LENGTHS, "n0 n1", "n2"],
        "classes": _CLASSES,
        "english": _LENGTHS + _CLASSES + _WORDS,
    }.items()
}
_LISTS = ("determiners", "prepositions", "conjunctions", "question_words", "auxiliaries", "pronouns", "fillers")
_FAR = 4  # units from a mark; further ones are alike
_SHARES = (0.19, 0.29, 0.38, 0.48, 0.62, 0.76, 1.0)


class Tokens(NamedTuple):
    """One entry a unit."""

    last: list[Word]  # its last word, which bears the mark
    keys: list[str]
    tags: list[str]
    classes: list[str]  # the name of the language's word list that holds it, or its tag
    shapes: list[str]  # "A" with a capital inside a sentence, "0" for a number, else "a"


def model_for(language: str) -> str:
    """Which of the break models can read the language."""
    return "english" if language == "en" else "classes" if language in (*TAGGED, "zh") else "plain"


@lru_cache(maxsize=8)
def _word_lists(language: str) -> dict[str, str]:
    return {key: name for name in reversed(_LISTS) for key in getattr(language_for(language), name)}


def read_tokens(units: Units, language: str) -> Tokens:
    words, edges = units.words, units.edges
    keys = [word_key(word.text) for word in words]
    tags, last = tag(keys, language), words
    if len(edges) <= len(words):
        last, tags = [words[edge - 1] for edge in edges[1:]], [tags[edge - 1] for edge in edges[1:]]
        joint = "" if language == "zh" else " "
        keys = [joint.join(keys[a:b]) for a, b in pairwise(edges)]
    if language == "zh":
        keys = simplified("\n".join(keys)).split("\n")
    opens = [True, *units.closes[:-1].tolist()]
    shapes = [_shape(words[edge].text, first) for edge, first in zip(edges, opens, strict=False)]
    return Tokens(last, keys, tags, list(map(_word_lists(language).get, keys, tags)), shapes)


def _shape(text: str, opens: bool) -> str:
    if text.islower():
        return "a"
    if text[:1].isdigit() or text[1:2].isdigit():
        return "0"
    return "A" if text[:1].isupper() and not opens and text.partition("'")[0] != "I" else "a"


def _hashes(texts: list[str]) -> Indexes:
    known = {text: hash_of(text) for text in set(texts)}
    return np.array([known[text] for text in texts], np.int64)


def break_columns(units: Units, tokens: Tokens, style: Style) -> Columns:
    marks = np.where(units.closes, 2, [min(1, mark_class(word.mark)) if word.mark else 0 for word in tokens.last])
    places, marked = np.arange(len(marks)), np.flatnonzero(marks)
    first = np.append(0, marked + 1)[np.searchsorted(marked, places)]  # of the run of units that ends here
    last = np.append(marked, places[-1])[np.searchsorted(marked, places, "right")]  # of the run that follows
    counts = np.minimum([places - first + 1, last - places], _FAR)
    widths = np.array([units.right - units.left[first], units.right[last] - units.right])
    lengths = np.minimum([len(key) for key in tokens.keys], 7)
    common = language_for(style.language).function_words
    named = [key if key in common else part for key, part in zip(tokens.keys, tokens.tags, strict=True)]
    texts = map(_hashes, (tokens.shapes, tokens.tags, tokens.classes, named))
    columns = [marks, *counts, *np.searchsorted(_SHARES, widths / style.max_line_width), lengths, *texts]
    return Columns("msubankpcw", np.stack(columns, 1).astype(np.uint32))
