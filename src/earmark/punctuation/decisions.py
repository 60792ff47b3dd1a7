"""From a model's scores to marks: what the input already says, and what no text may have."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from earmark.languages.language import Language
from earmark.languages.tokens import word_key
from earmark.languages.zh import dictionary_words
from earmark.punctuation.cases import Case
from earmark.transcript import Mark, Word

Then = Literal["words", "silence", "end"]  # what follows the last word

_SILENCE_EVIDENCE = np.array([1, 6, 60, 60], np.float32)  # by Mark, the odds of a silence of a second or more
_NEVER = 1e-12
_TURN_GOES_ON = 0.02  # the odds that a sentence runs across a change of speaker


def layout_evidence(words: Sequence[Word], cases: NDArray[np.float32], language: Language) -> NDArray[np.float32]:
    """(words, 4) by Mark: the factors by which turns, capitals and spelling change the model's probabilities."""
    odds = np.ones((len(words), len(Mark)), np.float32)
    timed = words[0].start is not None and not words[0].estimated
    for index, (word, following) in enumerate(pairwise(words)):
        if word.speaker != following.speaker:
            # Turns that come with word times were often found by a machine, and may be off by a word.
            odds[index, : Mark.STOP] = _TURN_GOES_ON if timed else _NEVER
        elif following.text[0] in "%‰°":
            odds[index, Mark.COMMA :] = _NEVER
        elif word.text[-1] == ".":
            odds[index, Mark.STOP] = _NEVER
        elif following.text.istitle() and not word.mark:
            # A capital that the word would not have inside a sentence is all that is left of a stop.
            odds[index, : Mark.STOP] = max(1 - cases[index + 1, Case.LOWER], 0.01)
    if language.segmented:
        odds[_inside_dictionary_words(words), Mark.COMMA :] *= _NEVER
    return odds


def _inside_dictionary_words(words: Sequence[Word]) -> NDArray[np.bool_]:
    """Whether each character and the next are of one word, said by one speaker."""
    inside = np.array([word.speaker == following.speaker for word, following in pairwise(words)] + [False])
    word_ends = dictionary_words([word_key(word.text) for word in words])
    inside[np.array(word_ends) - 1] = False
    return inside


def choose_marks(marks: NDArray[np.float32], then: Then) -> list[int]:
    """The likeliest mark after each word."""
    if then == "silence":
        marks = np.vstack([marks[:-1], marks[-1] * _SILENCE_EVIDENCE])
    # A sentence's end must not lose to "no mark" only because stop and question share its probability.
    ends = marks[:, Mark.STOP :].sum(1) > marks[:, : Mark.STOP].max(1)
    ends[-1] |= then == "end"
    ending = Mark.STOP + marks[:, Mark.STOP :].argmax(1)
    return list(np.where(ends, ending, marks.argmax(1)).tolist())


def choose_cases(cases: NDArray[np.float32]) -> list[int]:
    """Lower case, unless the forms with capitals are together likelier."""
    with_capitals = Case.CAPITAL + cases[:, Case.CAPITAL :].argmax(1)
    return list(np.where(cases[:, Case.LOWER] > 0.5, Case.LOWER, with_capitals).tolist())
