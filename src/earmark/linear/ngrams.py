"""Hashed n-gram features. Each distinct word is hashed once, and n-grams are combined from those hashes in numpy.

A template names its parts by column and offset: "w0 p1" is this word with the next word's part of speech.
"""

import re
import struct
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
Indexes = NDArray[np.int64]

REACH = 3  # words on each side that a template can see
_OFFSETS = np.arange(-REACH, REACH + 1)[:, None]
_UNSEEN = 1  # stands for whatever lies past the edge of a window, which need not be the edge of the speech
_MIXER = np.uint32(0x9E3779B1)
_DIGITS = re.compile(r"\d")


def hash_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def word_hasher(views: Callable[[str], Sequence[str]]) -> Callable[[Sequence[str]], Hashes]:
    """A function from keys to the hashes (keys, views) of their views, such as a suffix. All digits look alike."""
    width = len(views("a"))

    @lru_cache(maxsize=1 << 16)
    def packed(key: str) -> bytes:
        return struct.pack(f"{width}I", *map(hash_of, views(_DIGITS.sub("0", key))))

    return lambda keys: np.frombuffer(b"".join(map(packed, keys)), np.uint32).reshape(-1, width)


class Columns(NamedTuple):
    """Running words, a row each."""

    names: str  # a letter for each column
    hashes: Hashes  # (words, columns)

    def features(self, templates: Sequence[str], at: Indexes, ahead: Indexes | None = None) -> Hashes:
        """Hashes (templates, positions). `ahead` limits how many words each position sees to its right."""
        places = at + _OFFSETS
        hidden = (places < 0) | (places >= len(self.hashes))
        if ahead is not None:
            hidden |= ahead < _OFFSETS
        window = self.hashes.take(places, axis=0, mode="clip")
        window[hidden] = _UNSEEN
        window = np.ascontiguousarray(window.transpose(0, 2, 1))
        features = np.empty((len(templates), len(at)), np.uint32)
        for feature, template in zip(features, templates, strict=True):
            feature[:] = hash_of(template)
            for place in parts_of(template, self.names):
                feature ^= window[place]
                feature *= _MIXER
        return features


@cache
def parts_of(template: str, names: str) -> list[tuple[int, int]]:
    """Each part's row in the window and its column. A label before a colon only tells like templates apart."""
    offsets = range(-REACH, REACH + 1)
    return [(offsets.index(int(part[1:])), names.index(part[0])) for part in template.rpartition(":")[2].split()]
