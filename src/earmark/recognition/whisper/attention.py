"""Times for Whisper's tokens, from the decoder's cross-attention."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from earmark.audio.decoding import Samples
from earmark.recognition.whisper.engine import FRAME, Decoded
from earmark.recognition.word_times import Piece, Times

_LAG = 0.06  # seconds by which the decoder's attention runs ahead of the sound
_REACH = 1.0  # a token lies within this many seconds of its strongest attention
_FAINT = 0.1  # attention below this share of a token's usual peak says nothing


def timed_pieces(decoded: Decoded, texts: Sequence[tuple[str, int, int]], duration: float) -> list[Piece]:
    """`texts` are what the runs `tokens[first:stop]` spell, with both indexes."""
    attention = decoded.attention[:, : max(1, round(duration / FRAME))].copy()
    # The closing token takes the frames that no other attended to, so that missed speech shows.
    attention[-1] += _FAINT * np.median(attention.max(axis=1))
    times = token_times(attention) + _LAG
    return [
        Piece(text, times[first, 0], times[stop - 1, 1], float(decoded.probabilities[first:stop].mean()))
        for text, first, stop in texts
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
