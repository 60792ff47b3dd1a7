"""Random windows for training the encoder: timed speech, and text that is damaged as a recogniser would."""

import random
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.languages.tokens import split_words, word_key
from earmark.punctuation.cases import Case, case_of
from earmark.punctuation.neural.encoder import by_piece
from earmark.punctuation.neural.pieces import END, START, Splitter
from earmark.punctuation.timing import timing_features, untimed
from earmark.scoring.marks import without_fillers
from earmark.transcript import Mark, Word

IGNORED = -100
_CHARACTERS_A_PIECE = 7  # generous, so that one passage nearly always fills its window
_TIMED_BEYOND = 100  # words after a window that help to tell the speaker's usual rate
# The shares of windows that are changed in each way.
_SPEECH_WITHOUT_FILLERS, _TEXT_WITHOUT_FILLERS = 0.3, 0.4
_UNTIMED, _WITHOUT_SPEAKERS, _FOLDED_PAUSES, _MISHEARD = 0.2, 0.5, 0.12, 0.25
_ERROR_RATES = (0.02, 0.12)  # of a misheard window
_SWAPPED, _DROPPED = 0.5, 0.3  # shares of its errors; the rest are added words


class TextSource(NamedTuple):
    texts: Sequence[str]
    share: float  # of the training windows
    verbatim: bool = False  # English with fillers, which many recognisers leave out


class SpeechSource(NamedTuple):
    recordings: Sequence[Sequence[Word]]
    share: float
    verbatim: bool = False


Source = TextSource | SpeechSource
Timing = NDArray[np.float32]


def without_speakers(words: Sequence[Word]) -> list[Word]:
    return [word._replace(speaker=None) for word in words]


def with_folded_pauses(words: Sequence[Word]) -> list[Word]:
    """With each pause folded into the word after it, on a coarse grid, as some recognisers time their words."""
    edges = pairwise([words[0].start, *(round(word.end or 0, 1) for word in words)])
    return [word._replace(start=start, end=end) for word, (start, end) in zip(words, edges, strict=True)]


class Windows:
    """Draws batches. Columns of the labels: mark, list comma, case; IGNORED where a piece has none."""

    def __init__(self, sources: Sequence[Source], splitter: Splitter, seed: int) -> None:
        self._sources = [(source, list(accumulate(map(len, source[0])))) for source in sources]
        self._shares = [source.share for source in sources]
        self._splitter = splitter
        self._random = random.Random(seed)

    def batch(self, count: int, length: int) -> tuple[NDArray[np.int64], Timing, NDArray[np.int64]]:
        """Ids (count, length + 2), timing (count, length, TIMING_NAMES) and labels (count, length, 3)."""
        ids, timing, labels = zip(*(self._window(length) for _ in range(count)), strict=True)
        return np.array(ids), np.array(timing), np.array(labels)

    def _draws(self, share: float) -> bool:
        return self._random.random() < share

    def _window(self, length: int) -> tuple[list[int], Timing, NDArray[np.int64]]:
        source, sizes = self._random.choices(self._sources, self._shares)[0]
        words: list[Word] = []
        timings: list[Timing] = []
        while True:
            if isinstance(source, SpeechSource):
                more, timing = self._speech(source, sizes, length)
            else:
                more = self._passage(source, sizes, length * _CHARACTERS_A_PIECE, from_start=bool(words))
                timing = untimed(len(more))
            words += more
            timings.append(timing)
            pieces = self._splitter.split([word_key(word.text) for word in words]) if words else None
            if pieces and len(pieces.ids) >= length:
                break
        labels = np.full((len(pieces.ids), 3), IGNORED)
        for index, word in enumerate(words):
            if pieces.closed[index]:
                labels[pieces.last[index], 0] = word.kind
                if word.mark in ("，", "、"):
                    labels[pieces.last[index], 1] = word.mark == "、"
            case = case_of(word.text)
            opens = index == 0 or words[index - 1].kind >= Mark.STOP or word.lead
            if word.text.lower() != word.text.upper() and not (opens and case == Case.CAPITAL):
                labels[pieces.first[index], 2] = case
        return [START, *pieces.ids[:length], END], by_piece(np.vstack(timings), pieces)[:length], labels[:length]

    def _speech(self, source: SpeechSource, sizes: list[int], size: int) -> tuple[list[Word], Timing]:
        """Timed in one of the ways that inputs come in, or not at all."""
        recording = self._random.choices(source.recordings, cum_weights=sizes)[0]
        start = self._random.randrange(max(1, len(recording) - size))
        words = list(recording[start : start + size + _TIMED_BEYOND])
        if source.verbatim and self._draws(_SPEECH_WITHOUT_FILLERS):
            words = without_fillers(words)
        if not words or self._draws(_UNTIMED):
            return words, untimed(len(words))
        if self._draws(_WITHOUT_SPEAKERS):
            words = without_speakers(words)
        return words, timing_features(with_folded_pauses(words) if self._draws(_FOLDED_PAUSES) else words)

    def _passage(self, source: TextSource, sizes: list[int], size: int, from_start: bool) -> list[Word]:
        text = self._random.choices(source.texts, cum_weights=sizes)[0]
        start = 0 if from_start else max(0, self._random.randrange(len(text)) - 20)
        words = split_words(text[start : start + size])[bool(start) : -1 if start + size < len(text) else None]
        if source.verbatim and self._draws(_TEXT_WITHOUT_FILLERS):
            words = without_fillers(words)
        return self._misheard(words) if self._draws(_MISHEARD) else words

    def _misheard(self, words: list[Word]) -> list[Word]:
        """With words swapped, dropped and added; a dropped word leaves its mark to the one before."""
        rate = self._random.uniform(*_ERROR_RATES)
        heard: list[Word] = []
        for word in words:
            draw = self._random.random() / rate
            if draw < _SWAPPED:
                heard.append(word._replace(text=self._random.choice(words).text))
            elif draw < _SWAPPED + _DROPPED and heard:
                heard[-1] = heard[-1]._replace(mark=max(heard[-1], word, key=lambda w: w.kind).mark)
            elif draw < 1:
                heard += [word._replace(text=self._random.choice(words).text, mark=""), word]
            else:
                heard.append(word)
        return heard
