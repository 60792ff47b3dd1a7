"""Where somebody speaks, by the Silero voice activity model that faster-whisper carries."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from earmark import progress
from earmark._base.runtime import open_session
from earmark._base.store import voice_activity_model
from earmark.audio.decoding import RATE, Recording, Samples
from earmark.transcript import Span

_FRAME, _CONTEXT = 512, 64  # samples
STEP = _FRAME / RATE  # seconds that one probability stands for
_ON, _OFF = 0.5, 0.25  # speech must reach the first, and extends on both sides while above the second


@cache
def _session() -> Any:
    return open_session(str(voice_activity_model()))


class SpeechDetector:
    """Takes a stream in blocks of any size; the result does not depend on where they are cut."""

    def __init__(self) -> None:
        self._waiting = np.zeros(_CONTEXT, np.float32)
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}

    def feed(self, block: Samples) -> Samples:
        """The probability of speech in each `STEP` that this block completes."""
        samples = np.concatenate([self._waiting, block], dtype=np.float32)
        count = (len(samples) - _CONTEXT) // _FRAME
        self._waiting = samples[count * _FRAME :]
        if not count:
            return np.zeros(0, np.float32)
        frames = np.lib.stride_tricks.sliding_window_view(samples, _CONTEXT + _FRAME)[::_FRAME]
        found, self._state["h"], self._state["c"] = _session().run(None, {"input": frames.copy(), **self._state})
        return np.asarray(found, np.float32)


def speech_probabilities(recording: Recording) -> Samples:
    """One for each `STEP`. The recording keeps them."""
    return recording.analysis(_detect)


def _detect(recording: Recording) -> Samples:
    detector, parts = SpeechDetector(), [np.zeros(0, np.float32)]
    for index, block in enumerate(recording.blocks(30), 1):
        parts.append(detector.feed(block))
        if recording.duration > 600:
            progress.report("Finding speech", min(30 * index, recording.duration), recording.duration)
    return np.concatenate(parts)


def runs(mask: Any) -> list[list[int]]:
    """The first and the stop index of each run of true values."""
    return list(np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist())


def speech_spans(probabilities: Samples, *, min_pause: float = 0.2) -> list[Span]:
    """Stretches of speech, without margins; a pause under `min_pause` seconds does not part them."""
    spans: list[Span] = []
    for first, stop in runs(probabilities > _OFF):
        if probabilities[first:stop].max() > _ON:
            if spans and first * STEP - spans[-1].end < min_pause:
                spans[-1] = Span(spans[-1].start, stop * STEP)
            else:
                spans.append(Span(first * STEP, stop * STEP))
    return spans


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """What is left of `spans`, which are in order and apart, outside the `holes`, which need be neither."""
    waiting, left = sorted(holes, reverse=True), []
    for start, end, label in spans:
        while waiting and waiting[-1].start < end:
            if waiting[-1].start > start:
                left.append(Span(start, waiting[-1].start, label))
            start = max(start, waiting[-1].end)
            if start >= end:
                break
            waiting.pop()
        if start < end:
            left.append(Span(start, end, label))
    return left


def united(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap joined."""
    everything = [Span(-math.inf, math.inf)]
    return without(everything, without(everything, spans))


def shifted(spans: Iterable[Span], seconds: float) -> list[Span]:
    """So much later, and without their labels."""
    return [Span(span.start + seconds, span.end + seconds) for span in spans]
