"""Tidying how Whisper writes: it picks a Chinese script at random, window by window, and leaves quotes unpaired."""

import re
from collections.abc import Sequence

from earmark.languages import language_for
from earmark.languages.tokens import is_unspaced, needs_space
from earmark.languages.zh import simplified, traditional
from earmark.transcript import Word

_WIDE = str.maketrans(
    {",": "，", ".": "。", "?": "？", "!": "！", ";": "；", ":": "：", "﹔": "；", "﹐": "，", " ": ""}
)


def _is_traditional(tag: str) -> bool:
    parts = set(re.split("[-_]", tag.lower()))
    return "hant" in parts or ("hans" not in parts and bool(parts & {"tw", "hk", "mo"}))


def without_lone_quotes(words: Sequence[Word]) -> list[Word]:
    """Whisper often closes a quotation that it never opened, or the reverse."""
    paired, opened = set(), None
    for index, word in enumerate(words):
        opened = index if '"' in word.lead else opened
        if '"' in word.mark and opened is not None:
            paired |= {opened, index}
            opened = None
    return [
        word if index in paired else word._replace(lead=word.lead.replace('"', ""), mark=word.mark.replace('"', ""))
        for index, word in enumerate(words)
    ]


def in_script(words: Sequence[Word], tag: str) -> list[Word]:
    """Mandarin in the tag's script, Simplified unless it says otherwise, with full-width marks and no spaces."""
    if not language_for(tag).two_scripts:
        return list(words)
    text = simplified("".join(word.text for word in words))  # as running text: 发 is 發 or 髮 by its neighbours
    text = traditional(text) if _is_traditional(tag) else text
    written: list[Word] = []
    for word in words:
        spelt, text = text[: len(word.text)], text[len(word.text) :]
        wide = is_unspaced(spelt[-1]) and ".." not in word.mark
        word = word._replace(text=spelt, mark=word.mark.translate(_WIDE) if wide else word.mark)
        before = written[-1].written if written else "。"
        written.append(word._replace(space=word.space and needs_space(before, word.written)))
    return written
