"""Markdown: paragraphs with their speakers and times."""

import re

from earmark.formats.clock import short_stamp
from earmark.formats.text.paragraphs import paragraphs
from earmark.transcript import Transcript, join_words
from earmark.words.shown import as_shown

_SIGNS = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#+=-]|#$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?!\S)")


def escape(text: str) -> str:
    """One line that Markdown shows as it is, wherever it stands."""
    return _LIST_NUMBER.sub(r"\1\\\2", _SIGNS.sub(r"\\\g<0>", " ".join(text.split())))


def write(transcript: Transcript) -> str:
    blocks = []
    for words in paragraphs(as_shown(transcript)):
        speaker, start = words[0].speaker, words[0].start
        time = "" if start is None else f"[{short_stamp(start)}] "
        name = f"**{escape(speaker)}:** " if speaker else ""
        blocks.append(f"{time}{name}{escape(join_words(words))}\n")
    return "\n".join(blocks)
