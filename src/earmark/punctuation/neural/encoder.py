"""The neural punctuator's text encoder, on ONNX Runtime."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.runtime import open_session
from earmark.languages.tokens import is_unspaced, word_key
from earmark.punctuation.neural.pieces import END, START, Pieces, Splitter
from earmark.punctuation.timing import untimed
from earmark.transcript import Word

WINDOW = 126  # pieces, as in training
LEFT, RIGHT = 16, 10  # pieces at a window's edges that are context only
_PAUSE = 0.25  # seconds; no piece spans Chinese characters this far apart
_INSIDE_A_PIECE = np.array([0, -12, -12, -12], np.float32)


class Reading(NamedTuple):
    """What the encoder makes of each word."""

    marks: NDArray[np.float32]  # (words, 4) log probabilities
    cases: NDArray[np.float32]  # (words, 4) log probabilities
    listed: NDArray[np.bool_]


def normalized(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rows of scores as log probabilities."""
    result: NDArray[np.float32] = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return result


def by_piece(timing: NDArray[np.float32], pieces: Pieces) -> NDArray[np.float32]:
    """Each word's timing features on the piece that ends it, and zeros on the others."""
    spread = untimed(len(pieces.ids))
    spread[pieces.last[pieces.closed]] = timing[pieces.closed]
    return spread


class TextEncoder:
    def __init__(self, graph: bytes | str, splitter: Splitter) -> None:
        self._session = open_session(graph)
        self._splitter = splitter
        self.hears = any(each.name == "timing" for each in self._session.get_inputs())  # it learnt from timed speech

    def read(self, words: Sequence[Word], timing: NDArray[np.float32] | None = None) -> Reading:
        """`timing` is the words' `timing_features`, which only an encoder that hears makes use of."""
        pieces = self._splitter.split([word_key(word.text) for word in words], _breaks(words))
        marks, cases = self._run(pieces.ids, untimed(len(pieces.ids)) if timing is None else by_piece(timing, pieces))
        after = np.where(pieces.closed[:, None], marks[pieces.last, :4], _INSIDE_A_PIECE)
        return Reading(normalized(after), normalized(cases[pieces.first]), marks[pieces.last, 4] > 0)

    def _run(
        self, ids: NDArray[np.int64], timing: NDArray[np.float32]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """One window at a time, since a batch would share one scale for its 8-bit inputs, and is no faster."""
        marks, cases, done = [], [], 0
        while done < len(ids):
            start = max(0, min(done - LEFT, len(ids) - WINDOW))
            stop = start + WINDOW - RIGHT if start + WINDOW < len(ids) else len(ids)
            window = np.concatenate([[START], ids[start : start + WINDOW], [END]])
            heard = {"timing": timing[None, start : start + WINDOW]} if self.hears else {}
            outputs = self._session.run(["marks", "cases"], {"ids": window[None], **heard})
            marks.append(outputs[0][0, done - start : stop - start])
            cases.append(outputs[1][0, done - start : stop - start])
            done = stop
        return np.concatenate(marks), np.concatenate(cases)


def _breaks(words: Sequence[Word]) -> set[int]:
    return {
        index
        for index, (word, following) in enumerate(pairwise(words))
        if is_unspaced(word.text[-1])
        and (word.speaker != following.speaker or (following.start or 0) - (word.end or 0) >= _PAUSE)
    }
