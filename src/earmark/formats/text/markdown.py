"""Markdown: paragraphs with their speakers and times."""

import re
from collections import Counter

from earmark.formats.clock import short_stamp
from earmark.formats.labels import Label, is_clause, may_be_titles
from earmark.formats.text import plain
from earmark.formats.text.paragraphs import paragraphs
from earmark.transcript import Transcript, join_words
from earmark.words.shown import as_shown

_SIGNS = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#+=-]|#$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?!\S)")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_NAME = re.compile(r"\*\*(\S.{0,119}?):\*\*(?!\S)\s*")


def escape(text: str) -> str:
    """One line that Markdown shows as it is, wherever it stands."""
    return _LIST_NUMBER.sub(r"\1\\\2", _SIGNS.sub(r"\\\g<0>", " ".join(text.split())))


def _unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text)


def claims(text: str) -> bool:
    """Only what `write` gives: names in bold, or signs that are escaped just as it escapes them."""
    if "\\" not in text and "**" not in text:
        return False
    lines = plain.split_stamps(text)[1]
    names = [found[1] for found in map(_NAME.match, lines) if found]
    if len(names) * 2 >= len(lines):
        return not any(is_clause(name) for name, count in Counter(names).items() if count == 1)
    return "\\" in text and all(escape(_unescape(line)) == line for line in lines)


def read(text: str, recording: str | None) -> Transcript:
    times, lines = plain.split_stamps(text)
    split = list(map(_name_and_text, lines))
    labels = [Label(name, rest) for name, rest in split if name]
    is_timed = any(start is not None for start, _ in times)
    if not is_timed and len(labels) == len(lines) and may_be_titles(labels, len(lines)):
        split = [(None, f"{label.name}: {label.rest}") for label in labels]
    return plain.from_lines(times, split)


def _name_and_text(line: str) -> tuple[str | None, str]:
    found = _NAME.match(line)
    return (_unescape(found[1]), _unescape(line[found.end() :])) if found else (None, _unescape(line))


def write(transcript: Transcript) -> str:
    blocks = []
    for words in paragraphs(as_shown(transcript)):
        speaker, start = words[0].speaker, words[0].start
        time = "" if start is None else f"[{short_stamp(start)}] "
        name = f"**{escape(speaker)}:** " if speaker else ""
        blocks.append(f"{time}{name}{escape(join_words(words))}\n")
    return "\n".join(blocks)
