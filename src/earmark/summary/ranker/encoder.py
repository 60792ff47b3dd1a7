"""Sentence vectors from the lower layers of the shipped punctuator's encoder, which saves shipping another."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from earmark import progress
from earmark._base.arrays import Array
from earmark._base.runtime import open_session
from earmark.languages.tokens import word_key
from earmark.punctuation.neural.encoder import WINDOW
from earmark.punctuation.neural.pieces import END, START
from earmark.punctuation.neural.shipped import lower_graph, shipped_splitter
from earmark.summary.document import Document

OPENING = 2  # pieces; how a sentence opens tells whether it leans on the one before
_KEPT_WINDOWS = 256  # about two hours of speech, so that a live summary encodes only what is new


@cache
def _session() -> Any:
    return open_session(lower_graph())


def _sentence_pieces(document: Document) -> list[tuple[int, ...]]:
    """Without fillers, so that the wording changes little. A run-on sentence is known by its first window."""
    fillers = document.language.fillers
    keys: list[str] = []
    firsts = []
    for sentence in document.sentences:
        said = [key for word in document.transcript.words_of(sentence) for key in word_key(word.text).split()]
        firsts.append(len(keys))
        keys += [key for key in said if key not in fillers] or said or ["."]
    pieces = shipped_splitter().split(keys, breaks={first - 1 for first in firsts})
    return [tuple(ids[:WINDOW].tolist()) for ids in np.split(pieces.ids, pieces.first[firsts[1:]])]


def _windows(sentences: Sequence[tuple[int, ...]]) -> Iterator[tuple[tuple[int, ...], ...]]:
    """As many whole sentences as fit."""
    first = filled = 0
    for row, sentence in enumerate(sentences):
        if filled + len(sentence) > WINDOW:
            yield tuple(sentences[first:row])
            first, filled = row, 0
        filled += len(sentence)
    yield tuple(sentences[first:])


@lru_cache(_KEPT_WINDOWS)
def _encoded(window: tuple[tuple[int, ...], ...]) -> Array:
    session = _session()
    ids = [piece for sentence in window for piece in sentence]
    untimed = {each.name: np.zeros((1, len(ids), each.shape[2]), np.float32) for each in session.get_inputs()[1:]}
    states = session.run(None, {"ids": np.array([[START, *ids, END]]), **untimed})[0][0, 1:-1]
    sentences = np.split(states, np.cumsum([len(sentence) for sentence in window])[:-1])
    return np.array([(own.mean(0), own[:OPENING].mean(0)) for own in sentences], np.float16)


def sentence_vectors(document: Document) -> Array:
    """(sentences, 2, width): the mean state of each sentence's pieces, and that of its opening ones."""
    windows = list(_windows(_sentence_pieces(document)))
    vectors = []
    for done, window in enumerate(windows, 1):
        vectors.append(_encoded(window))
        progress.report("Summarising", done, len(windows))
    return np.concatenate(vectors)
