"""The languages that earmark knows, and telling them apart."""

import re
from collections.abc import Sequence
from functools import lru_cache

from earmark.languages.language import Language
from earmark.languages.names import code_of, language_name, standard_tag
from earmark.languages.table import LANGUAGES
from earmark.languages.tokens import HAN, word_key
from earmark.transcript import Transcript, Word

__all__ = [
    "LANGUAGES",
    "Language",
    "code_of",
    "detect_language",
    "language_for",
    "language_name",
    "language_of",
    "spoken_language",
    "standard_tag",
]

_SCRIPT_ONLY = {
    code: Language(code, name, spaced=False, cased=False)
    for code, name in {"ja": "Japanese", "yue": "Cantonese"}.items()
}
# With more candidates, odd English is taken for a rare language.
_COMMON = "ar bg ca cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()
_NEIGHBOURS = ("es", "it", "fr")
_SAMPLE = 2000  # words
_HAN, _KANA = re.compile(f"[{HAN}]"), re.compile("[\u3041-\u30fa]")
# Shares of function words. Spanish and Italian have a third of their running words in common with Portuguese.
_SURE_SHARE = {"en": 0.3, "pt": 0.42}
_LIKELY_SHARE = 0.15


@lru_cache(maxsize=256)
def language_for(tag: str | None) -> Language:
    """An unknown language has Western marks and empty word lists."""
    code = code_of(tag or "und")
    return LANGUAGES.get(code) or _SCRIPT_ONLY.get(code) or Language(code, code)


def language_of(transcript: Transcript) -> str:
    """The tag that it states, or else that of its words."""
    return transcript.language or spoken_language(transcript.words)


def spoken_language(words: Sequence[Word]) -> str:
    """The language that a transcript's words are in, judged from its first two hours or so."""
    return detect_language([word_key(word.text) for word in words[:20000]])


def detect_language(keys: Sequence[str]) -> str:
    """The language of some words. The commonest are told cheaply, by script and function words."""
    sample = keys[:: len(keys) // _SAMPLE + 1]
    text = " ".join(sample)
    if len(_HAN.findall(text)) > len(sample) / 3:
        has_kana = len(_KANA.findall(text)) > len(sample) / 10
        return "ja" if has_kana else "zh"
    shares = {code: _function_share(sample, code) for code in _SURE_SHARE}
    best = max(shares, key=shares.__getitem__)
    distinct = len(set(sample))
    if shares[best] > _SURE_SHARE[best] or (distinct < 5 and text.isascii()):
        return best
    from py3langid import rank

    code = str(next(code for code, _ in rank(text) if code in _COMMON))
    too_few_to_tell = distinct < 12 and code not in _NEIGHBOURS
    return best if too_few_to_tell and shares[best] > _LIKELY_SHARE else code


def _function_share(keys: Sequence[str], code: str) -> float:
    function_words = LANGUAGES[code].function_words
    return sum(key in function_words for key in keys) / max(1, len(keys))
