"""What a punctuator is: a model that scores words. Deciding and writing the marks is done once, in `marker`."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from earmark.transcript import Word


class Scores(NamedTuple):
    """Probabilities for each word, weighted so that the largest is the one to choose."""

    marks: NDArray[np.float32]  # (words, 4) by Mark: what follows the word
    cases: NDArray[np.float32]  # (words, 4) by Case, supposing that the word does not open a sentence
    listed: NDArray[np.bool_] | None = None  # (words,) whether a Chinese comma here would part the items of a list


class Punctuator(Protocol):
    @property
    def languages(self) -> Sequence[str]:
        """The codes of the languages that it knows."""

    def score(self, words: Sequence[Word], language: str, prosody: NDArray[np.float32] | None = None) -> Scores:
        """Reads the words' keys, times and speakers, never their marks or case. The last word may not end the speech.

        `prosody` is `prosodic_features` of the same words, where there is a recording.
        """

    def spelling(self, key: str, language: str) -> str | None:
        """A word's mixed-case form, such as "iPhone", if it has one."""
