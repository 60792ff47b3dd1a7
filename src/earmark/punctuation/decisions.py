"""From a model's scores to marks: what the input already says, and what no text may have."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from earmark.languages.tokens import word_key
from earmark.languages.zh import dictionary_words
from earmark.punctuation.cases import Case
from earmark.punctuation.model import Scores
from earmark.transcript import Mark, Word

Then = Literal["words", "silence", "end"]  # what follows the last word

# How much likelier Whisper is to write the row's mark when the column's is right. Chosen on LibriSpeech.
_WHISPER_EVIDENCE = np.array(
    [[1, 0.35, 0.12, 0.12], [0.03, 1, 0.1, 0.1], [0.01, 0.2, 1, 0.03], [0.01, 0.015, 0.015, 1]], np.float32
)
_WHISPER_TRUST = 1.6  # a power of those odds, since Whisper has heard the voice; not in Mandarin, where it drops marks
_SILENCE_EVIDENCE = np.array([1, 6, 60, 60], np.float32)  # odds like those, for a silence of a second or more
_NEVER = 1e-12
_TURN_GOES_ON = 0.02  # the odds that a sentence runs across a change of speaker


def whisper_evidence(language: str) -> NDArray[np.float32]:
    return _WHISPER_EVIDENCE if language == "zh" else _WHISPER_EVIDENCE ** np.float32(_WHISPER_TRUST)


def weigh_marks(
    words: Sequence[Word], scores: Scores, language: str, heard: NDArray[np.bool_] | None
) -> NDArray[np.float32]:
    """Probabilities (words, 4). `heard` tells where the words' own marks are Whisper's, to be taken as evidence."""
    marks = np.maximum(scores.marks, 1e-6)
    if heard is not None:
        marks[heard] *= whisper_evidence(language)[[word.kind for word in words]][heard]
    timed = words[0].start is not None and not words[0].estimated
    for index, (word, following) in enumerate(pairwise(words)):
        if word.speaker != following.speaker:
            # Turns that come with word times were often found by a machine, and may be off by a word.
            marks[index, : Mark.STOP] *= _TURN_GOES_ON if timed else _NEVER
        elif following.text[0] in "%‰°":
            marks[index, Mark.COMMA :] *= _NEVER
        elif word.text[-1] == ".":
            marks[index, Mark.STOP] *= _NEVER
        elif following.text.istitle() and not word.mark:
            # A capital that the word would not have inside a sentence is all that is left of a stop.
            marks[index, : Mark.STOP] *= max(1 - scores.cases[index + 1, Case.LOWER], 0.01)
    if language == "zh":
        inside = np.array([a.speaker == b.speaker for a, b in zip(words, [*words[1:], words[-1]], strict=True)])
        inside[np.array(dictionary_words([word_key(word.text) for word in words])) - 1] = False
        marks[inside, Mark.COMMA :] *= _NEVER
    result: NDArray[np.float32] = marks / marks.sum(1, keepdims=True)
    return result


def choose_marks(marks: NDArray[np.float32], then: Then) -> list[int]:
    """The likeliest mark after each word."""
    if then == "silence":
        marks = np.vstack([marks[:-1], marks[-1] * _SILENCE_EVIDENCE])
    kinds = marks.argmax(1)
    # A sentence's end must not lose to "no mark" only because stop and question share its probability.
    ending = Mark.STOP + marks[:, Mark.STOP :].argmax(1)
    kinds = np.where(marks[:, Mark.STOP :].sum(1) > marks[:, : Mark.STOP].max(1), ending, kinds)
    if then == "end":
        kinds[-1] = ending[-1]
    return list(kinds.tolist())
