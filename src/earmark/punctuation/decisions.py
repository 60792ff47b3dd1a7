"""From probabilities to one mark and one case for each word."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from earmark.punctuation.cases import Case, spelt_runs
from earmark.punctuation.speech import Speech
from earmark.transcript import Mark

Then = Literal["words", "silence", "end"]  # what follows the last word

_SILENCE_EVIDENCE = np.array([1, 6, 60, 60], np.float32)  # by Mark, the odds of a silence of a second or more


def choose_marks(marks: NDArray[np.float32], then: Then) -> list[int]:
    """The likeliest mark after each word."""
    if then == "silence":
        marks = np.vstack([marks[:-1], marks[-1] * _SILENCE_EVIDENCE])
    # A sentence's end must not lose to "no mark" only because stop and question share its probability.
    ends = marks[:, Mark.STOP :].sum(1) > marks[:, : Mark.STOP].max(1)
    ends[-1] |= then == "end"
    ending = Mark.STOP + marks[:, Mark.STOP :].argmax(1)
    return list(np.where(ends, ending, marks.argmax(1)).tolist())


def choose_cases(cases: NDArray[np.float32], speech: Speech, kinds: Sequence[int]) -> list[int]:
    """Lower case, unless the forms with capitals are together likelier. Letters that spell a word share one case."""
    with_capitals = Case.CAPITAL + cases[:, Case.CAPITAL :].argmax(1)
    chosen = np.where(cases[:, Case.LOWER] > 0.5, Case.LOWER, with_capitals)
    for run, case in spelt_runs(speech.words, speech.language):
        parted = any(kinds[run.stop - 2 : run.stop - 1])  # from its last letter, which is then a word
        chosen[run.start : run.stop - parted] = case
    return list(chosen.tolist())
