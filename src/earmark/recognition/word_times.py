"""From timed pieces of text to words, trimmed to the pauses in the signal."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio.decoding import RATE, Samples
from earmark.audio.vad import STEP, runs
from earmark.languages.tokens import split_words
from earmark.recognition.mel import HOP
from earmark.recognition.recognizer import Clip
from earmark.transcript import Heard, Word

Times = NDArray[np.float64]
_PAUSE = 0.06  # the shortest silence that counts
_CLOSURE = 0.12  # a silence up to this long may be a consonant inside a word
_NEAR = 0.05  # how far such a silence may lie from the boundary that takes it; a longer one reaches further
_SLACK = 0.4  # how far a word may grow towards a pause, or towards the next word
_SHORTEST = 0.02


class Piece(NamedTuple):
    """A token, or the few that spell one character."""

    text: str
    start: float
    end: float
    probability: float
    marks: Iterable[float] = ()  # the probabilities of a comma, a stop and a question mark after it


class _Letter(NamedTuple):
    start: float
    end: float
    piece: int


def timed_words(
    pieces: Sequence[Piece],
    clip: Clip,
    combine: Callable[[Iterable[float]], float] = fmean,
    refine: Callable[[Times, Sequence[Word]], Times] | None = None,
) -> list[Word]:
    """The words that the pieces spell, timed from the clip's start.

    `combine` makes a word's confidence of its pieces' probabilities. `refine` may better the times before the trimming.
    """
    text = "".join(piece.text for piece in pieces)
    if not any(map(str.isalnum, text)):
        return []
    words, letters = split_words(text), _letters(pieces)
    times, scored, cursor = [], [], 0
    for index, word in enumerate(words):
        at = text.index(word.text, cursor)
        cursor = at + len(word.text)
        first, last = letters[at], letters[cursor - 1]
        if text[at - 1 : at] == " " and letters[at - 1].piece == first.piece:  # a space takes no time
            first = letters[at - 1]
        times.append((first.start, last.end))
        confidence = combine(piece.probability for piece in pieces[first.piece : last.piece + 1])
        marks = tuple(round(float(probability), 4) for probability in pieces[last.piece].marks)
        heard = Heard(word.mark, marks, edge=index == len(words) - 1)
        scored.append(word._replace(confidence=round(confidence, 3), heard=heard))
    spans = refine(np.array(times), words) if refine else np.array(times)
    trimmed = trim(spans, pauses(clip.samples, clip.speech), clip.duration).round(3).tolist()
    return [word._replace(start=start, end=end) for word, (start, end) in zip(scored, trimmed, strict=True)]


def _letters(pieces: Sequence[Piece]) -> list[_Letter]:
    """A piece's time is shared among its letters, since one token may spell several Chinese characters."""
    letters = []
    for index, piece in enumerate(pieces):
        share = (piece.end - piece.start) / max(1, len(piece.text))
        edges = [piece.start + share * count for count in range(len(piece.text) + 1)]
        letters += [_Letter(start, end, index) for start, end in pairwise(edges)]
    return letters


def pauses(samples: Samples, speech: Samples) -> list[tuple[float, float]]:
    """Where the signal is 25 dB under its speech or near its floor, and where it is loud but no voice."""
    count = (len(samples) - 1) // HOP
    if not count or not len(speech):
        return []
    sharp = (samples[1:] - 0.9 * samples[:-1])[: count * HOP].reshape(count, HOP)  # lifts fricatives over hum
    level = 10 * np.log10(np.einsum("ij,ij->i", sharp, sharp) + 1e-9)
    floor, loud = np.percentile(level, [5, 90])
    seconds = np.arange(count) * HOP / RATE
    voiceless = np.interp(seconds, (np.arange(len(speech)) + 0.5) * STEP, speech) < 0.3
    quiet = (level < max(loud - 25, min(floor + 5, loud - 12))) | voiceless
    return [
        (first * HOP / RATE, stop * HOP / RATE) for first, stop in runs(quiet) if stop - first >= _PAUSE * RATE / HOP
    ]


def trim(times: Times, silences: Sequence[tuple[float, float]], duration: float) -> Times:
    """Move each silence out of the words, to the boundary nearest it. Words come out in order, each with a length."""
    before, after = np.append(0, times[:, 1]), np.append(times[:, 0], duration)  # the two sides of each boundary
    ends, starts = np.where(after - before < _SLACK, after, before), after.copy()
    taken = set()
    for start, end in silences:
        distance = np.maximum(before - end, start - after)
        index = int(distance.argmin())
        if distance[index] < _NEAR + max(0, end - start - _CLOSURE):
            if index not in taken and start < before[index] + _SLACK:
                ends[index] = start
            if end > after[index] - _SLACK:
                starts[index] = end
            taken.add(index)
    edges = np.stack([starts[:-1], ends[1:]], axis=1).ravel()
    room = (np.arange(len(edges)) + 1) // 2 * min(_SHORTEST, duration / len(times))
    edges = np.clip(np.maximum.accumulate(edges - room), 0, duration - room[-1]) + room
    return np.asarray(edges.reshape(-1, 2))
