"""The languages that earmark knows, and telling them apart."""

import re
from collections.abc import Sequence
from functools import lru_cache

from earmark.languages.en import ENGLISH
from earmark.languages.language import Language
from earmark.languages.pt import PORTUGUESE
from earmark.languages.tokens import word_key
from earmark.languages.zh import MANDARIN
from earmark.transcript import Transcript, Word

# Those with word lists. No model's languages follow from this table: each model declares its own.
LANGUAGES = {language.code: language for language in (ENGLISH, PORTUGUESE, MANDARIN)}
_SCRIPT_ONLY = {
    code: Language(code, name, spaced=False, cased=False, subtitle_cps=9)
    for code, name in {"ja": "Japanese", "yue": "Cantonese"}.items()
}
# With more candidates, odd English is taken for a rare language.
_COMMON = "ar bg ca cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()
_NEIGHBOURS = ("es", "it", "fr")
_OTHER_NAMES = {"eng": "en", "por": "pt", "zho": "zh", "cmn": "zh", "chinese": "zh"} | {
    language.name.lower(): code for code, language in LANGUAGES.items()
}


def code_of(tag: str) -> str:
    """ "pt" for "pt-PT", "pt_BR" or "Portuguese"."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return _OTHER_NAMES.get(code, code)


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
    """The language of some words. The three that earmark knows are told cheaply, by script and function words."""
    sample = keys[:: len(keys) // 2000 + 1]
    text = " ".join(sample)
    if len(re.findall("[\u3400-\u9fff]", text)) > len(sample) / 3:
        return "ja" if len(re.findall("[\u3041-\u30fa]", text)) > len(sample) / 10 else "zh"
    shares = {
        language.code: sum(key in language.function_words for key in sample) / max(1, len(sample))
        for language in (ENGLISH, PORTUGUESE)
    }
    best = max(shares, key=shares.__getitem__)
    # Spanish and Italian share a third of their running words with Portuguese, and a few words tell little.
    if shares[best] > (0.3 if best == "en" else 0.42) or (len(set(sample)) < 5 and text.isascii()):
        return best
    from py3langid import rank

    code = str(next(code for code, _ in rank(text) if code in _COMMON))
    few = len(set(sample)) < 12 and code not in _NEIGHBOURS
    return best if few and shares[best] > 0.15 else code
