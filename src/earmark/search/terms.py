"""Words to the terms that are indexed and sought, so that one thing written two ways has one term.

Case, accents and the Chinese script count for nothing. "$1.5 million" and "1,500,000 dollars" are both `1500000 $`.
"""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from string import digits

from earmark.languages import language_for
from earmark.languages.tokens import HAN

_UNSPACED = HAN + "\u3041-\u30fa\u0e01-\u0e5b"  # with kana and Thai
_LETTER = f"(?:(?![{_UNSPACED}])[^\\W\\d_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"  # with vowel signs
_TERM = re.compile(
    f"\\b[1-9](?:st|nd|rd|th)\\b|[0-9]{{1,24}}(?:[.,][0-9]{{1,24}})*|\\d+|[{_UNSPACED}%$€£]|{_LETTER}+(?:\\+\\+|#)?"
)
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}|\b(?:[^\W\d_]\.)+[^\W\d_]\b")  # u.s.
_SPACED_THOUSANDS = re.compile(r"(?<=[0-9]) (?=[0-9]{3}\b)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([.,])[0-9]{3})(?:\1[0-9]{3})*")
_CURRENCY_FIRST = re.compile(r"^(?:r|us)?([$€£]) ?(.*)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SCALES = {"mil": 3, "万": 4, "million": 6, "milhão": 6, "milhões": 6, "亿": 8, "billion": 9, "trillion": 12}
_SCALES |= {"bilhão": 9, "bilhões": 9}
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth", "6th": "sixth"}
_ORDINALS |= {"7th": "seventh", "8th": "eighth", "9th": "ninth"}
_EUROS = {"euro": "€", "euros": "€"}


def _counting(words: str, first: int) -> dict[str, str]:
    return {word: str(value) for value, word in enumerate(words.split(), first)}


# What the wording leaves as a word here, and writes as a figure there.
_ALIASES = {
    "en": {
        **_counting("zero one two three four five six seven eight nine ten", 0),
        **{"hundred": "100", "thousand": "1000", "dollar": "$", "dollars": "$", "percent": "%"},
        **{"pound": "£", "pounds": "£"},
        **_ORDINALS,
        **_EUROS,
    },
    "pt": {
        **_counting("dois três quatro cinco seis sete oito nove dez", 2),
        **{"duas": "2", "cem": "100", "mil": "1000", "dólar": "$", "dólares": "$"},
        **_EUROS,
    },
    "zh": {**_counting("一 二 三 四 五 六 七 八 九 十", 1), "两": "2", "著": "着"},
}


@lru_cache(maxsize=1 << 16)
def terms_of(text: str, code: str) -> tuple[str, ...]:
    """Of one displayed word, which may be a figure of several."""
    return tuple(map(folded, spellings_of(text, code)))


def spellings_of(text: str, code: str) -> list[str]:
    """Its terms, still with the accents that a stemmer needs."""
    text = unicodedata.normalize("NFKC", text).lower()
    if not text.isascii() and language_for(code).two_scripts:
        from earmark.languages.zh import simplified

        text = "".join(map(simplified, text))  # one by one, so that a part is converted as the whole is
    text = _DOTTED.sub(lambda found: found[0].replace(".", ""), text)
    text = _CURRENCY_FIRST.sub(r"\2 \1", _SPACED_THOUSANDS.sub("", text))
    aliases = _ALIASES.get(code, {})
    terms: list[str] = []
    for part in _TERM.findall(text):
        if part in _SCALES and terms and terms[-1][-1] in digits:
            terms[-1] = _plain(Decimal(terms[-1]).scaleb(_SCALES[part]))
        elif part[0] in digits and part[-1] in digits:
            terms += _numbers(part, code)
        else:
            terms.append(aliases.get(part, part))
    return terms


def _numbers(written: str, code: str) -> list[str]:
    """One, unless it is a date or a version: 1.2.3."""
    group_sign = "." if language_for(code).decimal_sign == "," else ","
    grouped = _GROUPED.match(written)
    if grouped and grouped[1] == group_sign:
        written = grouped[0].replace(group_sign, "") + written[grouped.end() :]
    parts = re.split("[.,]", written)
    return [_plain(Decimal(".".join(parts)))] if len(parts) == 2 else parts


def _plain(value: Decimal) -> str:
    text = f"{value:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def folded(term: str) -> str:
    if term.isascii():
        return term
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", term.casefold()))) or term
