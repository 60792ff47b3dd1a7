"""The words that a language writes without a capital. No guess replaces one, and none is taken for a fragment."""

import lzma
import re
from functools import cache
from pathlib import Path

from earmark._base.files import SHIPPED_MODELS
from earmark.languages import language_for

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


def ordinary_path(code: str, folder: Path = SHIPPED_MODELS) -> Path:
    return folder / f"ordinary-{code}.txt.xz"


@cache
def ordinary_words(code: str) -> frozenset[str] | None:
    """Their keys, or None for a language that has no list."""
    if not (code.isalpha() and ordinary_path(code).is_file()):
        return None
    listed = lzma.decompress(ordinary_path(code).read_bytes()).decode().split()
    return language_for(code).function_words.union(listed)


def is_ordinary(key: str, code: str) -> bool:
    """Without a list, any word may be."""
    listed = ordinary_words(code)
    if listed is None or key in listed:
        return True
    return any(re.sub(ending, other, key) in listed for ending, other in _VARIANTS.get(code, ()))
