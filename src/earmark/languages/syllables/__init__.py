"""A word's syllables, stress and phones, by rule from its spelling."""

import re
from collections.abc import Callable
from typing import NamedTuple

from earmark.languages import language_for
from earmark.languages.language import Words
from earmark.languages.syllables import en, pt
from earmark.languages.syllables.spelling import VOWELS, cut_syllables, plain_letters
from earmark.languages.tokens import HAN

_PIECES = re.compile(f"[{HAN}]|\\d|(?:(?![{HAN}])[^\\W\\d_]|(?<=[a-z])'(?=[a-z]))+")
_NEUTRAL_TONE = frozenset("的了吗嗎呢吧啊呀啦嘛们們么麼着著")


class Syllables(NamedTuple):
    parts: tuple[str, ...]  # as spelt; each digit and each Chinese character is one
    stress: int  # the index of the stressed one


class Spelling(NamedTuple):
    """How a language's words in the Latin alphabet are read."""

    split: Callable[[str], list[str]]
    stress: Callable[[list[str]], int]
    clitics: Words = Words()  # lean on the word before them, after a hyphen
    mute_e: bool = False  # a syllable's second vowel group is silent


def _vowel_groups(word: str) -> list[str]:
    nuclei = [found.span() for found in re.finditer(f"[{VOWELS}]+", plain_letters(word))]
    return cut_syllables(word, nuclei, pt.ONSET)


def _last_but_one(syllables: list[str]) -> int:
    return max(0, len(syllables) - 2)


_ENGLISH = Spelling(en.split, en.stress, mute_e=True)
_SPELLINGS = {
    "en": _ENGLISH,
    "pt": Spelling(pt.split, pt.stress, pt.CLITICS),
    "zh": _ENGLISH,  # Latin letters in Mandarin are nearly always English
}
_WITHOUT_RULES = Spelling(_vowel_groups, _last_but_one)


def spelling_of(language: str | None) -> Spelling:
    return _SPELLINGS.get(language_for(language).code, _WITHOUT_RULES)


def syllabify(key: str, language: str | None) -> Syllables:
    """Of a word's key. A language without rules gets one syllable a vowel group, stressed on the last but one."""
    spelling = spelling_of(language)
    parts: list[str] = []
    stress = 0
    for piece in _PIECES.findall(key) or [key]:
        found = spelling.split(piece)
        # The last part of a compound has the main stress, unless it leans on the one before.
        if piece not in _NEUTRAL_TONE and piece not in spelling.clitics:
            stress = len(parts) + spelling.stress(found)
        parts += found
    return Syllables(tuple(parts), stress)
