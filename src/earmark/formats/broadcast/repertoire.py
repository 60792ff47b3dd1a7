"""Spelling text in a format that has only a few hundred characters."""

import logging
import unicodedata
from collections.abc import Container, Iterable

from earmark.errors import OptionError

log = logging.getLogger(__name__)
_STAND_INS = {
    **{"–": "-", "—": "--", "‐": "-", "−": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "„": '"'},
    **{"♫": "♪", "♪": "#", "€": "EUR", "œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "×": "x"},
}
_MOST_MISSING = 0.03  # of the characters; with more, the file would be of no use


def spelt(character: str, known: Container[str]) -> str | None:
    """The character, or what says the same in the known ones."""
    if character in known:
        return character
    stand_in = _STAND_INS.get(character) or unicodedata.normalize("NFKC", character)
    if stand_in == character:
        return "" if unicodedata.category(character) == "Cf" else None
    parts = [spelt(part, known) for part in stand_in]
    return None if None in parts else "".join(filter(None, parts))


def spellings(texts: Iterable[str], known: Container[str], format: str) -> dict[int, str]:
    """A table for `str.translate`, to be used on composed text, with a notice of what the format lacks."""
    text = unicodedata.normalize("NFC", "".join(texts))
    found = {character: spelt(character, known) for character in dict.fromkeys(text)}
    missing = [character for character, spelling in found.items() if spelling is None]
    examples = " ".join(filter(str.isprintable, missing[:8]))
    if sum(map(text.count, missing)) > max(len(text) * _MOST_MISSING, 3):
        raise OptionError(f"{format} cannot hold this script ({examples}); write ebu-tt-d or imsc instead")
    if missing:
        log.warning("%s lacks some characters (%s), so each stands as a bare letter or as ?", format, examples)
    for character in missing:
        bare = unicodedata.normalize("NFD", character)[0]
        found[character] = bare if bare in known else "?"
    return {ord(character): spelling or "" for character, spelling in found.items() if spelling != character}


def respelt(text: str, table: dict[int, str]) -> str:
    return unicodedata.normalize("NFC", text).translate(table)
