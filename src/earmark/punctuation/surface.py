"""Putting chosen marks and capitals on words, which otherwise stay as they are."""

import re
from collections.abc import Callable, Sequence

from earmark.languages.language import Language
from earmark.languages.tokens import needs_space, word_key
from earmark.punctuation.cases import Case
from earmark.transcript import Mark, Word

_MARK_SIGNS = re.compile(r" ?[,.;:!?…—–，。？！、；：]+| -+|--+")
_ADDRESS = re.compile(r"\w@\w|://|\w\w\.[a-z]{2}")


def with_mark(word: Word, kind: int, sign: str) -> str:
    """The signs after the word once its mark is `sign`. Quotes and brackets stay."""
    rest = _MARK_SIGNS.sub("", word.mark) if word.mark else ""
    return rest if kind == Mark.STOP and word.text[-1] == "." else rest + sign


def with_case(text: str, case: int, opens: bool, language: Language, spelling: Callable[[str, str], str | None]) -> str:
    """A lower-case word in the chosen case; `opens` if it starts a sentence."""
    key = word_key(text)
    if key in language.always_capital:
        opens, case = True, Case.LOWER
    if (not case and not opens) or _ADDRESS.search(text):
        return text
    spelt = spelling(key, language.code) if case else None
    if spelt and spelt.lower() == text[: len(spelt)].replace("’", "'"):
        letters = [ours.upper() if theirs.isupper() else ours for ours, theirs in zip(text, spelt, strict=False)]
        return "".join(letters) + text[len(spelt) :]
    if case == Case.UPPER:
        stem, apostrophe, ending = text.partition("'")
        cased = stem.upper() + apostrophe + ending
    else:
        cased = text[0].upper() + text[1:]
    return cased if cased.lower() == text else text  # "ß" has no capital that leaves the word the same


def is_shouted(words: Sequence[Word]) -> bool:
    """Whether the words are all in capitals, as some recognisers write, so that their case says nothing."""
    sample = [word.text for word in words[:500]]
    upper = sum(map(str.isupper, sample))
    return upper > max(2, 0.7 * len(sample)) and not any(map(str.islower, sample))


def with_spacing(before: Word | None, word: Word) -> Word:
    """No space beside Chinese characters and full-width marks."""
    if before is None or not word.space or needs_space(before.written, word.written):
        return word
    return word._replace(space=False)
