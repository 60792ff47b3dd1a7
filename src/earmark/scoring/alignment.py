"""Aligning two word sequences by edit distance, and carrying the reference's marks over to the hypothesis."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from earmark._base.arrays import numbered
from earmark.languages.tokens import UNSPACED, is_unspaced, split_words, word_key
from earmark.languages.zh import simplified
from earmark.transcript import Word

_UNSPACED = re.compile(f"[{UNSPACED}]")


class Alignment(NamedTuple):
    """What became of each reference word."""

    target: NDArray[np.intp]  # its hypothesis word; for a deleted word the one before the gap, or -1 at the start
    paired: NDArray[np.bool_]  # recognised or substituted, so not deleted
    equal: NDArray[np.bool_]  # recognised

    def beside(self, wanted: Sequence[int], made: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
        """The reference's labels moved to the hypothesis's words, and its own. Where two meet, the higher stays."""
        if not made:
            return wanted, [0] * len(wanted)
        carried = np.zeros(len(made), np.intp)
        np.maximum.at(carried, self.target.clip(0), np.array(wanted, np.intp))
        return carried.tolist(), made


def split_units(words: Sequence[Word]) -> tuple[list[Word], list[int]]:
    """The words with each Chinese character on its own, and the index of the word that each unit came from."""
    if not _UNSPACED.search("".join([word.text for word in words])):
        return list(words), list(range(len(words)))
    units: list[Word] = []
    owners: list[int] = []
    for index, word in enumerate(words):
        if word.text.isascii() or len(word.text) == 1 or len(parts := split_words(word.text)) == 1:
            units.append(word)
            owners.append(index)
        else:
            units += [word._replace(text=part.text, mark=part.mark) for part in parts[:-1]]
            units.append(word._replace(text=parts[-1].text))
            owners += [index] * len(parts)
    return units, owners


def align_words(reference: Sequence[Word], hypothesis: Sequence[Word]) -> Alignment:
    """An alignment with the fewest substitutions, deletions and insertions. Marks, case and script play no part."""
    spellings, texts = numbered([word.text for word in (*reference, *hypothesis)])
    ids = numbered(map(_spoken_key, texts))[0][spellings].tolist()
    source, destination = ids[: len(reference)], ids[len(reference) :]
    target = np.full(len(source), -1, np.intp)
    paired, equal = np.zeros((2, len(source)), np.bool_)
    # The hint lets the library search a band around the diagonal, which it widens as far as it must.
    for tag, first, stop, at, _ in Levenshtein.opcodes(source, destination, score_hint=len(source) // 16).as_list():
        if tag == "delete":
            target[first:stop] = at - 1
        elif tag != "insert":
            target[first:stop] = np.arange(at, at + stop - first)
            paired[first:stop] = True
            equal[first:stop] = tag == "equal"
    return Alignment(target, paired, equal)


def carry_marks(reference: Sequence[Word], hypothesis: Sequence[Word]) -> list[Word]:
    """The hypothesis with the reference's marks, and with its capitals on the words that were recognised.

    A deleted word leaves its mark to the word before, where the stronger class wins. Times and speakers stay.
    """
    truth, (units, owners) = split_units(reference)[0], split_units(hypothesis)
    carried = [word._replace(mark="", lead="") for word in hypothesis]
    for word, target in zip(truth, align_words(truth, units).target.tolist(), strict=True):
        if target < 0:
            continue
        heard = carried[owners[target]]
        if word_key(heard.text) == word_key(word.text):
            heard = heard._replace(text=word.text, lead=word.lead)
        if word.mark and word.kind >= heard.kind:
            heard = heard._replace(mark=word.mark)
        carried[owners[target]] = heard
    return carried


def _spoken_key(text: str) -> str:
    """Traditional and Simplified characters are the same word: which one a recogniser writes is chance."""
    return simplified(text) if is_unspaced(text[:1]) else word_key(text)
