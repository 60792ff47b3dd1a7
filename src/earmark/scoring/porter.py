"""Porter's stemmer (1980) with NLTK's amendments, which published English ROUGE figures use.

Snowball's version differs on many words, and NLTK takes seconds to import. The tests hold this one to NLTK's.
"""

import re
from functools import lru_cache


def _table(rules: str) -> dict[str, str]:
    """From "ending>replacement" rules, the longest ending first."""
    pairs = (rule.partition(">") for rule in rules.split())
    return dict(sorted(((old, new) for old, _, new in pairs), key=lambda pair: -len(pair[0])))


_WHOLE = _table(
    """sky>sky skies>sky dying>die lying>lie tying>tie news>news howe>howe inning>inning innings>inning outing>outing
    outings>outing canning>canning cannings>canning proceed>proceed exceed>exceed succeed>succeed"""
)
_DOUBLE_SUFFIXES = _table(
    """ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous fulli>ful ization>ize
    ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble"""
)
_ADJECTIVAL = _table("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_LAST_SUFFIXES = _table("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")


def _shape(letters: str) -> str:
    """A "v" for each vowel and a "c" for each consonant. After a consonant, y is a vowel."""
    shape = ""
    for letter in letters:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(stem: str) -> int:
    return _shape(stem).count("vc")


def _is_short(stem: str) -> bool:
    """One closed syllable, which takes an e: "hop", "ag"."""
    shape = _shape(stem)
    return shape.count("vc") == 1 and (shape == "vc" or (shape.endswith("cvc") and stem[-1] not in "wxy"))


def _replaced(word: str, table: dict[str, str], least: int) -> str:
    """Only the longest ending is tried, and it goes only if a stem of this measure is left."""
    ending = next(filter(word.endswith, table), "")
    stem = word.removesuffix(ending)
    return stem + table[ending] if ending and _measure(stem) >= least else word


def _uninflected(word: str) -> str:
    if word.endswith(("ies", "ied")):
        return word[: -1 if len(word) == 4 else -2]
    word = re.sub("(?<=ss)es$|(?<!s)s$", "", word)
    if word.endswith("ied"):
        return _uninflected(word)
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    stem = re.sub("(?:ed|ing)$", "", word)
    if stem == word or "v" not in (shape := _shape(stem)):
        return word
    if stem[-2:] == 2 * stem[-1] and shape[-1] == "c":
        return stem if stem[-1] in "lsz" else stem[:-1]
    return stem + "e" * (stem.endswith(("at", "bl", "iz")) or _is_short(stem))


@lru_cache(maxsize=1 << 16)
def porter_stem(word: str) -> str:
    """Of a lower-case word of three letters or more."""
    if word in _WHOLE:
        return _WHOLE[word]
    word = _uninflected(word)
    if len(word) > 2 and word[-1] == "y" and _shape(word)[-2] == "c":
        word = word[:-1] + "i"
    if word.endswith("alli") and _measure(word[:-4]):
        word = word[:-2]
    if word.endswith("logi") and _measure(word[:-3]):
        word = word[:-1]
    word = _replaced(_replaced(word, _DOUBLE_SUFFIXES, 1), _ADJECTIVAL, 1)
    word = _replaced(word, {"ion": ""} if word.endswith(("sion", "tion")) else _LAST_SUFFIXES, 2)
    if word.endswith("e") and _measure(word[:-1]) and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word
