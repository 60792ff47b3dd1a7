"""A language's ordinary words, which it writes without a capital, and the names that are well known in it."""

import lzma
import re
from functools import cache
from pathlib import Path

from earmark._base.files import SHIPPED_MODELS
from earmark.languages import language_for
from earmark.languages.syllables.spelling import plain_letters

# Other forms of a listed word: its plural, and its spelling across the Atlantic.
_VARIANTS = {
    "en": (
        ("(?<=....)s$", ""),
        ("(?<=...)our", "or"),
        ("(?<=...)is(?=e|ing|ation)", "iz"),
        ("(?<=...)re(?=s?$)", "er"),
    ),
    "pt": (("(?<=....)s$", ""), ("(?<=..)[cp](?=[tç])", "")),
}
_INFLECTIONS = {"en": (("(?<=...)(?:ed|ing|ers?)$", ""), ("(?<=...)(?:ed|ing|ers?)$", "e"), ("(?<=....)ly$", ""))}


def ordinary_path(code: str, folder: Path = SHIPPED_MODELS) -> Path:
    return folder / f"ordinary-{code}.txt.xz"


def _listed(code: str) -> list[str]:
    """The words, and with their capitals the names."""
    if not (code.isalpha() and ordinary_path(code).is_file()):
        return []
    return lzma.decompress(ordinary_path(code).read_bytes()).decode().split()


@cache
def ordinary_words(code: str) -> frozenset[str] | None:
    """Their keys, or None for a language that has no list."""
    listed = _listed(code)
    return language_for(code).function_words.union(filter(str.islower, listed)) if listed else None


@cache
def known_names(code: str) -> frozenset[str]:
    """In small letters, without accents."""
    return frozenset(plain_letters(name.lower()) for name in _listed(code) if name.istitle())


def is_ordinary(key: str, code: str) -> bool:
    """Without a list, any word may be."""
    listed = ordinary_words(code)
    if listed is None or key in listed:
        return True
    return any(re.sub(ending, other, key) in listed for ending, other in _VARIANTS.get(code, ()))


def is_inflected(key: str, code: str) -> bool:
    """Whether it is an ordinary word with an ending. So is many a name, which only its capital tells apart."""
    stems = {re.sub(ending, other, key) for ending, other in _INFLECTIONS.get(code, ())}
    return any(is_ordinary(stem, code) for stem in stems - {key})
