"""Snowball's stemmers."""

from collections.abc import Callable
from functools import cache


@cache
def stemmer(code: str) -> Callable[[str], str]:
    """A language that has none keeps its words."""
    import Stemmer

    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(code, 0).stemWord
    except (KeyError, UnicodeError):
        return str
    return stem
