"""Word times, from where the decoder looked, trimmed to the pauses in the signal."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from earmark.audio.decoding import RATE, Samples
from earmark.audio.vad import STEP, runs
from earmark.languages.tokens import split_words
from earmark.recognition.whisper.engine import FRAME, Decoded
from earmark.recognition.whisper.features import HOP
from earmark.transcript import Word

Times = NDArray[np.float64]
_LAG = 0.06  # seconds by which the decoder's attention runs ahead of the sound
_REACH = 1.0  # a token lies within this many seconds of its strongest attention
_FAINT = 0.1  # attention below this share of a token's usual peak says nothing
_PAUSE = 0.06  # the shortest silence that counts
_CLOSURE = 0.12  # a silence up to this long may be a consonant inside a word
_NEAR = 0.05  # how far such a silence may lie from the boundary that takes it; a longer one reaches further
_SLACK = 0.4  # how far a word may grow towards a pause, or towards the next word
_SHORTEST = 0.02


def timed_words(
    decoded: Decoded, pieces: Sequence[tuple[str, int, int]], samples: Samples, speech: Samples
) -> list[Word]:
    """`pieces` are the tokens' texts, and `speech` is the voice activity of the samples."""
    text = "".join(piece for piece, _, _ in pieces)
    if not any(map(str.isalnum, text)):
        return []
    words = split_words(text)
    attention = decoded.attention[:, : max(1, round(len(samples) / RATE / FRAME))].copy()
    # The close takes what no token really looked at, so that missed speech shows.
    attention[-1] += _FAINT * np.median(attention.max(axis=1))
    tokens = token_times(attention) + _LAG
    letters: list[tuple[float, float, int, int]] = []  # one token may spell several Chinese characters
    for piece, first, stop in pieces:
        start, length = tokens[first, 0], tokens[stop - 1, 1] - tokens[first, 0]
        edges = [start + length * index / max(1, len(piece)) for index in range(len(piece) + 1)]
        letters += [(low, high, first, stop) for low, high in pairwise(edges)]
    times, confidences, cursor = [], [], 0
    for word in words:
        at = text.index(word.text, cursor)
        cursor = at + len(word.text)
        lead = text[at - 1 : at] == " " and letters[at - 1][2] == letters[at][2]  # a space takes no time
        times.append((letters[at - lead][0], letters[cursor - 1][1]))
        confidences.append(round(float(decoded.probabilities[letters[at][2] : letters[cursor - 1][3]].mean()), 3))
    trimmed = trim(np.array(times), pauses(samples, speech), len(samples) / RATE).tolist()
    return [
        word._replace(start=round(start, 3), end=round(end, 3), confidence=confidence)
        for word, (start, end), confidence in zip(words, trimmed, confidences, strict=True)
    ]


def token_times(attention: Samples) -> Times:
    """The start and end of each row: the frames are shared out in order, so that the rows get the most attention."""
    sums = np.pad(np.cumsum(attention, axis=1), ((0, 0), (1, 0)))
    best, entries = np.zeros(sums.shape[1]), []
    for row in sums:
        entries.append(best - row)
        best = np.maximum.accumulate(entries[-1]) + row
    edges = [attention.shape[1]]
    for entry in reversed(entries):
        edges.append(int(entry[: edges[-1] + 1].argmax()))
    spans = np.array(list(pairwise(reversed(edges))))
    peaks = [a + row[a:b].argmax() if a < b else a for row, (a, b) in zip(attention, spans, strict=True)]
    centres = np.array(peaks)[:, None] * FRAME
    return np.asarray(np.clip(spans * FRAME, centres - _REACH, centres + _REACH))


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
