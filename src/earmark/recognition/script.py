"""Tidying how recognisers write: mixed Chinese scripts, unpaired quotes, old spellings, and sounds that are no word."""

import re
from collections.abc import Sequence

from earmark.languages import language_for
from earmark.languages.tokens import is_unspaced, needs_space
from earmark.languages.zh import simplified, traditional
from earmark.transcript import Word

_STUB = re.compile("[bcdfghjklmnprstw]|[bcdfgpt]r|[bcfps]l|[cstw]h|s[ptw]")  # how English words open
_SURE = 0.95
_DAYS = ("day", "night", "morrow")
_HYPHENATED_DAY = re.compile(f"[Tt]o-(?:{'|'.join(_DAYS)})")
# After these, "to" is a word of its own: "from day to day", "dusk turned to night".
_BEFORE_TO = frozenset(
    """day days night nights morning noon afternoon evening dawn dusk twilight year
    turn turns turned turning change changes changed switch switches switched way""".split()
)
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


def with_whole_days(words: Sequence[Word]) -> list[Word]:
    """English with "tonight" for the "to night" and "to-night" that Parakeet learnt from old books.

    The two words are joined only at a clause's end, where they cannot be "to night school".
    """
    written: list[Word] = []
    for word in words:
        if word.text in _DAYS and _is_split_day(written[-2:], word):
            to = written.pop()
            confidence = min(to.confidence or 0, word.confidence or 0)
            word = to._replace(
                text=to.text + word.text, mark=word.mark, end=word.end, heard=word.heard, confidence=confidence
            )
        elif _HYPHENATED_DAY.fullmatch(word.text):
            word = word._replace(text=word.text.replace("-", ""))
        written.append(word)
    return written


def _is_split_day(before: Sequence[Word], day: Word) -> bool:
    if not before or before[-1].text.lower() != "to" or before[-1].mark:
        return False
    if day.text == "morrow":
        return True
    return bool(day.mark) and before[0].text.lower() not in _BEFORE_TO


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
