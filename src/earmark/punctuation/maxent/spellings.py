"""Words that are mostly written in mixed case, such as "iPhone" and "McDonald's": a text file, a word to a line."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from earmark._base.files import write_text
from earmark.languages import code_of
from earmark.punctuation.maxent.shipped import shipped_folders

_FILE = "spellings.txt"


def read_spellings(folder: Path) -> dict[str, str]:
    """By key."""
    return {form.lower(): form for form in (folder / _FILE).read_text(encoding="utf-8").split()}


def write_spellings(folder: Path, spellings: Mapping[str, str]) -> None:
    write_text(folder / _FILE, "".join(f"{form}\n" for _, form in sorted(spellings.items())))


@cache
def _shipped(language: str) -> dict[str, str]:
    folder = shipped_folders().get(code_of(language))
    return read_spellings(folder) if folder else {}


def spelling(key: str, language: str) -> str | None:
    """A word's mixed-case form in the shipped tables, if it has one."""
    return _shipped(language).get(key)
