"""JSON as tools write it: one document, a list, or documents one after another."""

import json
import re
from collections.abc import Sequence
from typing import Any

from earmark.errors import InputError
from earmark.formats.assembly import choose_recording

Document = dict[str, Any]
# Text may open with "[music]" or "{laughs}", so a bracket alone is not enough.
_OPENING = re.compile(
    r"""[\s\[]*\{\s*(?:["'}]|\Z)|\s*\[\s*(?:\]?\s*\Z|\[\s*[\["\d\]]|(?:"[^"\n]*"|-?[\d.]+)\s*,\s*["\d])"""
)
_BETWEEN = re.compile(r"(?:[\s,]+|//.*|/\*(?s:.*?)\*/)*+")  # people note where a file came from in a comment
_UNSEEN = re.compile(r"(?<!\\)\\u00(?:1[bB]\[[\d;]*m|00)")  # colour codes and NULs, as JSON spells them
_KEY_PART = re.compile(r"[A-Z]?[a-z]+\d?|[A-Z]+")
_STARTS = frozenset("start begin onset offset t0".split())
_TIMES = _STARTS | frozenset("starts end ends stop from time times timing timings timestamp timestamps ts t s".split())
_TIME_VALUE = re.compile(r"(?:PT)?\[*\d[\d:.,;\[\] HM]*(?:m?s|S)?")


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text, _next_value(text, 0)))


def _next_value(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def read_documents(text: str) -> list[Any]:
    """Every top-level value, with lists opened."""
    text = _UNSEEN.sub("", text) if "\\u00" in text and ("\\u0000" in text or "\\u001" in text) else text
    decoder = json.JSONDecoder(strict=False)  # whisper.cpp leaves control characters unescaped
    documents: list[Any] = []
    position = 0
    while (position := _next_value(text, position)) < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or not re.search(r"[\]}]", text[error.pos :])
            cause = "it is cut short" if cut else error.msg.removesuffix(" at").lower()
            raise InputError(f"is not valid JSON: {cause} at line {error.lineno}, column {error.colno}") from None
        except RecursionError:
            raise InputError("is JSON nested far deeper than any transcript") from None
        documents += value if isinstance(value, list) else [value]
    return documents


def field(document: Document, *names: str) -> Any:
    """The first of several spellings of a key that has a value."""
    for name in names:
        if (value := document.get(name)) is not None:
            return value
    return None


def timing_key(value: Any, depth: int = 0, *, is_entry: bool = False) -> str | None:
    """A key that seems to hold times in a recording, among a value's first entries.

    Outside a list's entries, one number under "time" or "timestamp" says when or how fast the file was made.
    """
    if depth > 6:
        return None
    if isinstance(value, list):
        return next(filter(None, (timing_key(each, depth + 1, is_entry=True) for each in value[:5])), None)
    for key, inner in value.items() if isinstance(value, dict) else ():
        parts = {part.lower() for part in _KEY_PART.findall(key)}
        lone_names = _STARTS if depth == 0 else frozenset()
        names = _TIMES if is_entry or isinstance(inner, list) else lone_names
        if parts & names and parts.isdisjoint(("char", "index", "idx")) and _is_time(inner):
            return str(key)
        if found := timing_key(inner, depth + 1, is_entry=is_entry):
            return found
    return None


def _is_time(value: Any) -> bool:
    if isinstance(value, list):
        rows = value[0] if value and isinstance(value[0], list) else value
        return any(type(each) in (int, float) for each in rows[:3])
    return type(value) in (int, float) or (isinstance(value, str) and bool(_TIME_VALUE.fullmatch(value[:40])))


def one_document(documents: Sequence[Document], recording: str | None) -> Document:
    """For layouts in which a document is a whole recording. Several are known by their names, or else by number."""
    if len(documents) == 1:
        return documents[0]
    names = [str(field(document, "id", "jobName", "file", "name") or i) for i, document in enumerate(documents, 1)]
    if len(set(names)) < len(names):
        names = [str(i) for i in range(1, len(names) + 1)]
    return choose_recording(dict(zip(names, documents, strict=True)), recording)
