"""Choosing a recogniser that keeps up with a stream on this machine, and saying so when it falls behind."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import numpy as np

from earmark._base.hub import DownloadError
from earmark.audio.decoding import RATE
from earmark.audio.vad import STEP
from earmark.recognition.choice import best_for, load_recognizer
from earmark.recognition.recognizer import Clip, Hints, Recognizer, check_language
from earmark.recognition.registry import fetch, is_at_hand, load_model
from earmark.settings.recognition import AUTO

log = logging.getLogger(__name__)

Ladder = dict[str, float]  # what `auto` may take for a stream, the best first, with costs beside the usual one's
_LADDERS: dict[str, Ladder] = {
    "parakeet": {"parakeet": 1, "base": 0.7, "tiny": 0.4},
    "turbo": {"turbo": 4, "small": 1, "base": 0.4, "tiny": 0.2},
}
# In seconds.
SLOWEST_PASS = 0.8  # a word takes two passes to be committed
BEHIND = 3.0
_TRIAL = 6.0  # of sound, as in a typical pass
_IDLE = 0.05  # a wait for sound, which shows that all before it has been heard
_PATIENCE = 4  # blocks of sound, one after another, for which it must be behind


class Pacing:
    """Holds the stream's recogniser. One that the user chose is never exchanged.

    Models are downloaded only before the stream starts, since its captions would stop meanwhile.
    """

    def __init__(self, model: str, language: str | None) -> None:
        self._model = model
        self._ladder: Ladder = {}
        self._name = model
        self._lag = 0.0  # below zero while sound comes faster than it plays, as from a file
        self._late_blocks = 0
        self._rested = -math.inf  # since when it has been waiting for sound
        self.recognizer: Recognizer
        self.choose(language, may_download=True)
        if model == AUTO and language is None:
            _fetch_for_any_language()

    def choose(self, language: str | None, *, may_download: bool = False) -> None:
        """Take the best for the language that a trial shows to be quick enough."""
        if self._model != AUTO:
            self.recognizer = load_recognizer(self._model, language)
        elif (ladder := _LADDERS[best_for(language)]) is not self._ladder:
            self._ladder = ladder
            self.recognizer = self._by_trial(language, may_download)

    def _by_trial(self, language: str | None, may_download: bool) -> Recognizer:
        ladder = self._ladder
        self._name = usual = _usual(ladder)
        if may_download:
            _fetched(usual)
        at_hand = list(filter(is_at_hand, ladder))
        if not at_hand:
            return load_recognizer(AUTO, language)  # whatever else is on the disk, with a notice
        tried = min(at_hand, key=lambda name: abs(ladder[name] - 1))
        recognizer = load_model(tried)
        check_language(recognizer.languages, language)
        affordable = ladder[tried] * SLOWEST_PASS / max(_pass_seconds(recognizer, language), 1e-9)

        def can_be_had(name: str) -> bool:
            """A model that costs more than the usual one is a large download, and is taken only if it is there."""
            return name in at_hand or (may_download and ladder[name] < 1 and _fetched(name))

        quick = [name for name, cost in ladder.items() if cost <= affordable]
        self._name = next(filter(can_be_had, [*quick, *reversed(ladder)]))
        if ladder[self._name] < 1 and affordable < 1:
            log.warning("%s is too slow for live captions on this machine: using %s", usual, self._name)
        elif ladder[self._name] < 1:
            log.warning("using %s, since %s is not on this machine; `earmark models pull %s`", self._name, usual, usual)
        return load_model(self._name)

    @contextmanager
    def working_on(self, seconds: float) -> Iterator[None]:
        """Time the work on so many seconds of sound."""
        began = monotonic()
        self._lag = 0.0 if began - self._rested > _IDLE else self._lag - seconds
        yield
        self._lag += monotonic() - began
        self._late_blocks = self._late_blocks + 1 if self._lag > BEHIND else 0
        if self._late_blocks == _PATIENCE:
            self._fall_behind()
        self._rested = monotonic()

    def _fall_behind(self) -> None:
        own = self._ladder.get(self._name, 0)
        quicker = next((name for name, cost in self._ladder.items() if cost < own and is_at_hand(name)), None)
        cure = f"going on with {quicker}" if quicker else "choose a smaller --model, or stop other work"
        log.warning("the captions have fallen %.0f s behind the sound: %s", self._lag, cure)
        if quicker:
            self._name, self.recognizer = quicker, load_model(quicker)
            self._late_blocks = -_PATIENCE  # time to catch up


def _usual(ladder: Ladder) -> str:
    return next(name for name, cost in ladder.items() if cost == 1)


def _fetched(name: str) -> bool:
    try:
        fetch(name)
    except DownloadError:
        return False
    return True


def _fetch_for_any_language() -> None:
    """The stream may turn out to be in a language that its first model does not know."""
    for ladder in _LADDERS.values():
        if not any(is_at_hand(name) for name, cost in ladder.items() if cost >= 1):
            _fetched(_usual(ladder))


def _pass_seconds(recognizer: Recognizer, language: str | None) -> float:
    """The first pass of a model is slow, so it gets a second chance."""
    noise = np.random.default_rng(0).normal(0, 1e-3, int(_TRIAL * RATE)).astype(np.float32)
    clip = Clip(noise, np.zeros(int(_TRIAL / STEP), np.float32))
    times = []
    for _ in range(2):
        began = monotonic()
        recognizer.transcribe([clip], language, Hints(), quick=True)
        times.append(monotonic() - began)
    return min(times)
