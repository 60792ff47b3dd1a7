"""A word's phones in broad classes, from its spelling or from an aligner's labels."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from earmark.languages.syllables import spelling_of, syllabify
from earmark.languages.syllables.spelling import VOWELS, plain_letters


class Sound(IntEnum):
    """In order of loudness."""

    OBSTRUENT = 0
    SONORANT = 1
    VOWEL = 2


class Pronunciation(NamedTuple):
    sounds: tuple[Sound, ...]  # one for each phone
    sizes: tuple[int, ...]  # how many phones each syllable has
    stress: int  # the index of the stressed syllable


_GRAPHEMES = re.compile(f"[gq]u(?=[{VOWELS}])|^y(?=[aeiou])|[{VOWELS}]+(?:w|gh)?|[clnpstw]h|ck|ng$|([^h'])\\1?")
_VOWEL_LABEL = re.compile("[aeiouAEIOU@ɐɑɒæɔəɘɚɛɜɝɞɤɨɪɯɵøœɶʉʊʌʏ]|[36{&]|.\u0329")
_SONORANT_LABEL = re.compile("[lmnrwyjLMNRWYɫɭɱɲɳŋɹɻɾʎɥ](?!H)")
_STRESS_LABEL = re.compile("^[A-Z]{2}1|[ˈ\"']")
_SILENCE_LABEL = re.compile("(?i)(?:sil|sp|spn|pau|<.*>|)(?:_[BEIS])?")


@lru_cache(maxsize=1 << 16)
def pronounce(key: str, language: str | None) -> Pronunciation:
    """From the spelling. A digit or a Chinese character counts as a consonant and a vowel."""
    parts, stress = syllabify(key, language)
    mute_e = spelling_of(language).mute_e
    syllables = [_sounds_of(part, mute_e) for part in parts]
    return Pronunciation(tuple(sound for part in syllables for sound in part), tuple(map(len, syllables)), stress)


def is_silence(label: str) -> bool:
    """Whether an aligner's label stands for no phone."""
    return bool(_SILENCE_LABEL.fullmatch(label))


def read_phones(labels: Sequence[str], spelt: Pronunciation) -> Pronunciation:
    """From ARPAbet, IPA, SAMPA or pinyin labels. Unmarked stress lies as far from the end as the spelling has it."""
    sounds = tuple(map(_sound_of_label, labels))
    vowels = [index for index, sound in enumerate(sounds) if sound == Sound.VOWEL]
    cuts = [0, *(max(before + 1, vowel - 1) for before, vowel in pairwise(vowels)), len(sounds)]
    sizes = tuple(stop - first for first, stop in pairwise(cuts))
    marked = [index for index, label in enumerate(labels) if _STRESS_LABEL.search(label)]
    if marked:
        return Pronunciation(sounds, sizes, min(sum(vowel < marked[0] for vowel in vowels), len(sizes) - 1))
    return Pronunciation(sounds, sizes, max(0, spelt.stress + len(sizes) - len(spelt.sizes)))


def _sounds_of(syllable: str, mute_e: bool) -> list[Sound]:
    sounds: list[Sound] = []
    for found in _GRAPHEMES.finditer(plain_letters(syllable)):
        letters = found.group()
        if letters[0] in VOWELS and not (letters == "y" and not sounds and len(syllable) > 1):
            if not (mute_e and Sound.VOWEL in sounds):
                sounds.append(Sound.VOWEL)
        else:
            sounds.append(Sound.SONORANT if letters[0] in "lmnrwy" else Sound.OBSTRUENT)
    return sounds if Sound.VOWEL in sounds else [Sound.OBSTRUENT, Sound.VOWEL]


@lru_cache(maxsize=1024)
def _sound_of_label(label: str) -> Sound:
    name = plain_letters(label.lstrip("ˈˌ\"'%"))
    if _VOWEL_LABEL.match(name):
        return Sound.VOWEL
    return Sound.SONORANT if _SONORANT_LABEL.match(name) else Sound.OBSTRUENT
