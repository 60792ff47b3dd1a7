"""Tidying how recognisers write: Chinese scripts picked at random, unpaired quotes, and sounds that are no word."""

import re
from collections.abc import Sequence

from earmark.languages import language_for
from earmark.languages.tokens import is_unspaced, needs_space
from earmark.languages.zh import simplified, traditional
from earmark.transcript import Word

_STUB = re.compile("[bcdfghjklmnprstw]|[bcdfgpt]r|[bcfps]l|[cstw]h|s[ptw]")  # how English words open
_SURE = 0.95
_WIDE = str.maketrans(
    {",": "，", ".": "。", "?": "？", "!": "！", ";": "；", ":": "：", "﹔": "；", "﹐": "，", " ": ""}
)


def _is_traditional(tag: str) -> bool:
    parts = set(re.split("[-_]", tag.lower()))
    return "hant" in parts or ("hans" not in parts and bool(parts & {"tw", "hk", "mo"}))


def without_stubs(words: Sequence[Word]) -> list[Word]:
    """English without the consonants that Parakeet writes for a sound that broke off: "w when", "n no"."""

    def is_stub(index: int) -> bool:
        word, before, after = words[index], words[max(0, index - 1)], words[index + 1]
        is_spelt = len(after.text) == 1 and after.text.lower() not in "ai"
        is_bare = _STUB.fullmatch(word.written) and (word.confidence or 0) < _SURE
        return bool(is_bare) and not is_spelt and not before.text[-1].isdigit()

    return [word for index, word in enumerate(words) if index + 1 == len(words) or not is_stub(index)]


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
