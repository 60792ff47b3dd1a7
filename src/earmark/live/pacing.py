"""Choosing a recogniser that keeps up with a stream on this machine, and saying so when it falls behind."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

import numpy as np

from earmark._base.hub import DownloadError
from earmark.audio.decoding import RATE
from earmark.audio.vad import STEP
from earmark.recognition.choice import best_for, load_recognizer
from earmark.recognition.recognizer import Clip, Hints, Recognizer, check_language
from earmark.recognition.registry import is_at_hand, load_model
from earmark.settings.recognition import AUTO

log = logging.getLogger(__name__)

# What `auto` may take for a stream, the best first, with each one's cost beside that of the first to be tried.
_LADDERS = {"parakeet": {"parakeet": 1, "base": 0.7, "tiny": 0.4}, "turbo": {"turbo": 4, "small": 1, "base": 0.4}}

# In seconds.
SLOWEST_PASS = 0.8  # a word takes two passes to be committed
BEHIND = 3.0
_TRIAL = 6.0  # of sound, as in a typical pass
_IDLE = 0.05  # a wait for sound, which shows that all before it has been heard
_PATIENCE = 4  # blocks of sound, one after another, for which it must be behind


class Pacing:
    """Holds the stream's recogniser. One that the user chose is never exchanged."""

    def __init__(self, model: str, language: str | None) -> None:
        self._model = model
        self._ladder: dict[str, float] = {}
        self._name = model
        self._lag = 0.0  # below zero while sound comes faster than it plays, as from a file
        self._late_blocks = 0
        self._rested = -math.inf  # since when it has been waiting for sound
        self.recognizer: Recognizer
        self.choose(language)

    def choose(self, language: str | None) -> None:
        """Take the best for the language that a trial shows to be quick enough."""
        if self._model != AUTO:
            self.recognizer = load_recognizer(self._model, language)
        elif (ladder := _LADDERS[best_for(language)]) is not self._ladder:
            self._ladder = ladder
            self.recognizer = self._by_trial(language)

    def _by_trial(self, language: str | None) -> Recognizer:
        self._name = next(name for name, cost in self._ladder.items() if cost == 1)
        try:
            usual = load_model(self._name)
        except DownloadError:
            return load_recognizer(AUTO, language)  # whatever is on the disk, with a notice
        check_language(usual.languages, language)
        seconds = _pass_seconds(usual, language)
        # A model that costs more than the usual one is a large download, and is taken only if it is there.
        names = [name for name, cost in self._ladder.items() if cost <= 1 or is_at_hand(name)]
        best = next((name for name in names if seconds * self._ladder[name] <= SLOWEST_PASS), names[-1])
        with suppress(DownloadError):
            chosen = load_model(best)
            if self._ladder[best] < 1:
                log.warning("%s is too slow for live captions on this machine: using %s", self._name, best)
            self._name = best
            return chosen
        return usual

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
        """Nothing is downloaded now, since the captions would stop meanwhile."""
        own = self._ladder.get(self._name, 0)
        quicker = next((name for name, cost in self._ladder.items() if cost < own and is_at_hand(name)), None)
        cure = f"going on with {quicker}" if quicker else "choose a smaller --model, or stop other work"
        log.warning("the captions have fallen %.0f s behind the sound: %s", self._lag, cure)
        if quicker:
            self._name, self.recognizer = quicker, load_model(quicker)
            self._late_blocks = -_PATIENCE  # time to catch up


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
