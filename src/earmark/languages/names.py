"""Languages' codes and English names, by ISO 639."""

import re
from functools import lru_cache
from typing import Any

# The commonest, which spare the look-up, and those that speech tools use and the standard does not.
_CODES = {
    **{"english": "en", "eng": "en", "portuguese": "pt", "por": "pt", "chinese": "zh", "zho": "zh"},
    **{"mandarin": "zh", "cmn": "zh", "cantonese": "yue", "yue": "yue", "greek": "el", "occitan": "oc"},
    **{"nynorsk": "nn", "myanmar": "my", "farsi": "fa", "iw": "he", "jw": "jv", "ji": "yi", "und": "und"},
}
_NAMES = {"zh": "Chinese", "yue": "Cantonese", "el": "Greek", "pa": "Punjabi", "ps": "Pashto"}


@lru_cache(maxsize=256)
def code_of(tag: str) -> str:
    """The shortest code: "pt" for "pt-PT", "pt_BR", "por" or "Portuguese". What is no language comes back as it is."""
    code = re.split("[-_]", tag.strip().lower())[0]
    if code in _CODES or len(code) <= 2:
        return _CODES.get(code, code)
    entry = _entry(code) or _entry(code.title())
    if entry is None:
        return code
    macrolanguage = entry.macro()  # "arb", Standard Arabic, is written "ar"
    return str(entry.pt1 or (macrolanguage and macrolanguage.pt1) or entry.pt3 or code)


def standard_tag(tag: str) -> str:
    """As BCP 47 has it, for `xml:lang` and the like: "es" for "spanish", "pt-BR" for "por_BR"."""
    _, *subtags = re.split("[-_]", tag.strip())
    return "-".join([code_of(tag), *subtags])


def language_name(tag: str) -> str:
    """In English, or else its code."""
    code = code_of(tag)
    if code in _NAMES:
        return _NAMES[code]
    entry = _entry(code)
    return str(entry.name).partition(" (")[0] if entry else code


def _entry(code_or_name: str) -> Any:
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    try:
        return Lang(code_or_name)
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return None
