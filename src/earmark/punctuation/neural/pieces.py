"""Words as the neural encoder's sub-word pieces."""

from collections.abc import Container, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from earmark.languages.tokens import is_unspaced, needs_space

START, END, UNKNOWN = 0, 2, 3  # XLM-R's special pieces
_WORD_START = "▁"
_LONGEST_WORD = 40  # characters; the rest of an address says nothing about the mark after it


class Pieces(NamedTuple):
    """Piece ids, and for each word the pieces that hold its two ends."""

    ids: NDArray[np.int64]
    first: NDArray[np.int64]
    last: NDArray[np.int64]
    closed: NDArray[np.bool_]  # whether the word ends where its last piece does; a Chinese piece may run on


class Splitter:
    """A SentencePiece unigram vocabulary applied to word keys."""

    def __init__(self, vocabulary: Sequence[tuple[str, float]]) -> None:
        self._tokenizer = Tokenizer(Unigram([(piece, score) for piece, score in vocabulary], UNKNOWN, False))

    def split(self, keys: Sequence[str], breaks: Container[int] = ()) -> Pieces:
        """Chinese words are read as one run, so that pieces may span them, except after the words in `breaks`."""
        runs: list[list[str]] = []
        spelt: list[str] = []
        for index, key in enumerate(keys):
            before = keys[index - 1] if index else ""
            spaced = not is_unspaced(key[0]) and (not before or needs_space(before, key))
            spelt.append(_WORD_START * spaced + key[:_LONGEST_WORD].replace("<", "‹"))  # "<s>" stays text
            if before and is_unspaced(before[-1]) and is_unspaced(key[0]) and index - 1 not in breaks:
                runs[-1].append(spelt[-1])
            else:
                runs.append([spelt[-1]])
        texts = ["".join(run) for run in runs]
        encoding = self._tokenizer.encode(texts, is_pretokenized=True, add_special_tokens=False)
        run_starts = np.array([0, *accumulate(map(len, texts))])
        piece_ends = run_starts[np.array(encoding.word_ids)] + np.array([end for _, end in encoding.offsets])
        lengths = np.array([len(text) for text in spelt])
        ends = np.cumsum(lengths)
        last = np.searchsorted(piece_ends, ends)
        first = np.searchsorted(piece_ends, ends - lengths, side="right")
        return Pieces(np.array(encoding.ids), first, last, piece_ends[last] == ends)
