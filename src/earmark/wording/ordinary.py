"""The words that a language writes without a capital. No guess replaces one, and none is taken for a fragment."""

import lzma
from functools import cache
from pathlib import Path

from earmark._base.files import SHIPPED_MODELS
from earmark.languages import language_for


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
    return listed is None or key in listed
