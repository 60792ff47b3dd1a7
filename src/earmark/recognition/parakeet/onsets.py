"""Finer word times. A transducer's tokens drift by a tenth of a second or two, but its early layers show onsets.

A linear probe on the front's states scores four places in each frame as the start of a word.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from earmark._base.array_files import map_arrays
from earmark._base.arrays import Array
from earmark._base.files import SHIPPED_MODELS
from earmark.audio.decoding import Samples
from earmark.recognition.word_times import Times
from earmark.transcript import Word

PROBE, KIND = SHIPPED_MODELS / "recognition-onsets.safetensors", "onset probe"
PLACES = 4  # in a frame
_DRIFT = 0.7  # seconds from its token at which a start loses half of the best score
_A_LETTER, _A_WORD = 0.04, 0.01  # seconds that a word lasts at least
_STRETCH = 0.1  # but fast talk is not made to last more than this longer than its tokens


@cache
def _probe() -> dict[str, Array]:
    return map_arrays(PROBE, KIND)[0]


def onset_scores(states: Samples) -> Samples:
    """About 1 where a word starts and 0 elsewhere, for `PLACES` places in each frame."""
    return np.asarray(states @ _probe()["weights"] + _probe()["bias"]).ravel()


def at_onsets(times: Times, words: Sequence[Word], scores: Samples, step: float) -> Times:
    """The words' starts and ends, moved to the best onsets that keep their order. Scores are `step` seconds apart."""
    places = (np.arange(len(scores)) + 0.5) * step
    shortest = np.array([_A_WORD + _A_LETTER * len(word.text) for word in words])
    available = np.append(np.diff(times[:, 0]), np.inf) + _STRETCH
    lengths = np.maximum(1, np.rint(np.minimum(shortest, available) / step)).astype(int).tolist()
    if sum(lengths[:-1]) >= len(places):
        return times
    totals, reachable = [], np.zeros(len(places))  # the best score of the words so far, by where the last starts
    for start, length in zip(times[:, 0], lengths, strict=True):
        totals.append(reachable + scores - 0.5 * ((places - start) / _DRIFT) ** 2)
        reachable = np.append(np.full(length, -np.inf), np.maximum.accumulate(totals[-1]))[: len(places)]
    chosen = [int(totals[-1].argmax())]
    for total, length in zip(totals[-2::-1], lengths[-2::-1], strict=True):
        chosen.append(int(total[: chosen[-1] - length + 1].argmax()))
    starts = places[chosen[::-1]]
    ends = np.minimum(starts + times[:, 1] - times[:, 0], np.append(starts[1:], np.inf))
    return np.stack([starts, ends], axis=1)
