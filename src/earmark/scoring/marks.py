"""Precision, recall, F and slot error rate of marks and capitals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from earmark.languages import language_for
from earmark.languages.en import ENGLISH
from earmark.languages.tokens import word_key
from earmark.scoring.alignment import Alignment, align_words, split_units
from earmark.scoring.counts import NO_SLOTS, Counts, Slots, count_slots
from earmark.transcript import Mark, Word

_HESITATIONS = ENGLISH.fillers - {"mm-hmm", "uh-huh"}  # those two are answers


@dataclass(frozen=True)
class MarkCounts(Counts):
    comma: Slots = NO_SLOTS
    stop: Slots = NO_SLOTS
    question: Slots = NO_SLOTS
    marks: Slots = NO_SLOTS  # the three together, where one mark in place of another is a single error
    capitals: Slots = NO_SLOTS  # among the words that both sides have


def without_fillers(words: Sequence[Word]) -> list[Word]:
    """Without English hesitations and the commas around them; one that ends a sentence leaves its mark behind."""
    kept: list[Word] = []
    for word in words:
        if word_key(word.text) not in _HESITATIONS:
            kept.append(word)
        elif kept and kept[-1].kind <= Mark.COMMA:
            kept[-1] = kept[-1]._replace(mark=word.mark if word.kind > Mark.COMMA else "")
    return kept


def scored_units(words: Sequence[Word], language: str | None) -> list[Word]:
    """What is compared: Chinese by the character, and English without the fillers that only some engines write."""
    return split_units(without_fillers(words) if language_for(language) is ENGLISH else words)[0]


def count_marks(wanted: ArrayLike, made: ArrayLike) -> MarkCounts:
    """The counts for two equally long sequences of `Mark`."""
    return MarkCounts(*count_slots(wanted, made, len(Mark) - 1))


def score_aligned(reference: Sequence[Word], hypothesis: Sequence[Word], alignment: Alignment) -> MarkCounts:
    wanted, made = ([word.kind if word.mark else 0 for word in words] for words in (reference, hypothesis))
    pairs = zip(np.flatnonzero(alignment.equal).tolist(), alignment.target[alignment.equal].tolist(), strict=True)
    capitals = _count_capitals([(reference[i].text, hypothesis[j].text) for i, j in pairs])
    return count_marks(*alignment.beside(wanted, made)) + MarkCounts(capitals=capitals)


def score_marks(reference: Sequence[Word], hypothesis: Sequence[Word], language: str | None = None) -> MarkCounts:
    """Aligns the words, carries the reference's marks over, and counts."""
    truth, guess = scored_units(reference, language), scored_units(hypothesis, language)
    return score_aligned(truth, guess, align_words(truth, guess))


def _count_capitals(pairs: Sequence[tuple[str, str]]) -> Slots:
    due = given = right = confused = 0
    for wanted, made in pairs:
        is_due, is_given = wanted != wanted.lower(), made != made.lower()
        due += is_due
        given += is_given
        if is_due and is_given:
            same = list(map(str.isupper, wanted.rstrip("."))) == list(map(str.isupper, made.rstrip(".")))
            right += same
            confused += not same
    return Slots(due, given, right, confused)
