"""What the break model sees of each unit. No subject word is among it, so what it learns carries to other subjects."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark.languages.language import Language
from earmark.languages.tokens import word_key
from earmark.languages.zh import simplified
from earmark.linear.ngrams import Columns, Indexes, hash_of
from earmark.linear.tagger import TAGGED, tag
from earmark.subtitles.breaks.units import Units
from earmark.subtitles.styles import Style
from earmark.transcript import Word, mark_class

# The weights are stored under hashes of templates that spell each column with this letter.
_LETTERS = {
    "mark": "m",  # after the unit: none, one inside a sentence, or a sentence's end
    "since": "s",  # units since the last mark
    "until": "u",  # units until the next
    "behind": "b",  # the width since the last mark, as a share of a line
    "ahead": "a",  # the width until the next
    "shape": "k",
    "length": "n",
    "tag": "p",  # its part of speech
    "class": "c",  # its word list, or else its tag
    "word": "w",  # the function word itself, or else its tag
}
# A template's parts are columns, each with an offset from the unit before the break.
_PLACE = ["", "since0", "until0", "behind0", "ahead0", "behind0 ahead0", "shape0 shape1"]
_LENGTHS = ["length0", "length1"]
_CLASSES = [
    *("class0", "class1", "class0 class1", "class-1 tag1"),
    *("tag-1", "tag0", "tag1", "tag2", "tag-1 tag0", "tag0 tag1", "tag1 tag2", "tag-1 tag0 tag1", "tag0 tag1 tag2"),
]
_WORDS = ["word-1", "word0", "word1", "word2", "tag0 word1", "word0 tag1", "word1 tag2"]


def _spelt(templates: list[str]) -> list[str]:
    """A comma changes what everything else means, so each template has the mark."""
    return [re.sub("[a-z]+", lambda name: _LETTERS[name[0]], f"mark0 {template}") for template in templates]


TEMPLATES = {
    "plain": _spelt([*_PLACE, *_LENGTHS, "length0 length1", "length2"]),
    "classes": _spelt(_PLACE + _CLASSES),
    "english": _spelt(_PLACE + _LENGTHS + _CLASSES + _WORDS),
}
_OWN_MODELS = {"en": "english"}  # by language, where there were captions to learn its words from
_LISTS = ("determiners", "prepositions", "conjunctions", "question_words", "auxiliaries", "pronouns", "fillers")
_FAR = 4  # units from a mark; further ones are alike
_LONG = 7  # letters; longer words are alike
_SHARES = (0.19, 0.29, 0.38, 0.48, 0.62, 0.76, 1.0)
NAME, NUMBER, PLAIN = "A", "0", "a"


class Tokens(NamedTuple):
    """One entry a unit."""

    last: list[Word]  # its last word, which bears the mark
    keys: list[str]
    tags: list[str]
    classes: list[str]  # the name of the language's word list that holds it, or its tag
    shapes: list[str]  # NAME with a capital inside a sentence, NUMBER or PLAIN


def model_for(language: Language) -> str:
    """Which of the break models can read the language."""
    has_tags = language.code in TAGGED or language.segmented
    return _OWN_MODELS.get(language.code, "classes" if has_tags else "plain")


@lru_cache(maxsize=8)
def _word_lists(language: Language) -> dict[str, str]:
    return {key: name for name in reversed(_LISTS) for key in getattr(language, name)}


def read_tokens(units: Units, language: Language) -> Tokens:
    words, edges = units.words, units.edges
    keys = [word_key(word.text) for word in words]
    tags = tag(keys, language.code)
    last = words
    if len(edges) <= len(words):  # some units have several words
        last = [words[edge - 1] for edge in edges[1:]]
        tags = [tags[edge - 1] for edge in edges[1:]]
        joint = "" if language.segmented else " "
        keys = [joint.join(keys[first:stop]) for first, stop in pairwise(edges)]
    if language.two_scripts:
        keys = simplified("\n".join(keys)).split("\n")
    lists = _word_lists(language)
    classes = [lists.get(key, part) for key, part in zip(keys, tags, strict=True)]
    opens = [True, *units.closes[:-1].tolist()]
    shapes = [_shape(words[edge].text, first) for edge, first in zip(edges, opens, strict=False)]
    return Tokens(last, keys, tags, classes, shapes)


def _shape(text: str, opens: bool) -> str:
    if text.islower():
        return PLAIN
    if text[:1].isdigit() or text[1:2].isdigit():
        return NUMBER
    is_name = text[:1].isupper() and not opens and text.partition("'")[0] != "I"
    return NAME if is_name else PLAIN


def _hashes(texts: list[str]) -> Indexes:
    known = {text: hash_of(text) for text in set(texts)}
    return np.array([known[text] for text in texts], np.int64)


def break_columns(units: Units, tokens: Tokens, style: Style) -> Columns:
    has_mark = [bool(word.mark and mark_class(word.mark)) for word in tokens.last]
    marks = np.where(units.closes, 2, has_mark)
    places = np.arange(len(marks))
    marked = np.flatnonzero(marks)
    clause_first = np.append(0, marked + 1)[np.searchsorted(marked, places)]
    next_clause_last = np.append(marked, places[-1])[np.searchsorted(marked, places, "right")]
    behind = units.right - units.left[clause_first]
    ahead = units.right[next_clause_last] - units.right
    common = style.language.function_words
    function_words = [key if key in common else part for key, part in zip(tokens.keys, tokens.tags, strict=True)]
    columns = {
        "mark": marks,
        "since": np.minimum(places - clause_first + 1, _FAR),
        "until": np.minimum(next_clause_last - places, _FAR),
        "behind": np.searchsorted(_SHARES, behind / style.max_line_width),
        "ahead": np.searchsorted(_SHARES, ahead / style.max_line_width),
        "shape": _hashes(tokens.shapes),
        "length": np.minimum([len(key) for key in tokens.keys], _LONG),
        "tag": _hashes(tokens.tags),
        "class": _hashes(tokens.classes),
        "word": _hashes(function_words),
    }
    letters = "".join(_LETTERS[name] for name in columns)
    return Columns(letters, np.stack(list(columns.values()), 1).astype(np.uint32))
