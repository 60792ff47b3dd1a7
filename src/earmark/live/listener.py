"""Recognising audio as it arrives, with its jingles, speakers, pitch and energy."""

import logging
import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark.audio.decoding import RATE, Samples
from earmark.audio.jingles import JingleFinder
from earmark.audio.pitch import Contours, contours_of
from earmark.audio.vad import STEP, SpeechDetector
from earmark.live.agreement import Agreement
from earmark.recognition import load_recognizer
from earmark.settings import Settings
from earmark.speakers.tracker import SpeakerTracker
from earmark.transcript import Span, Word, join_words

log = logging.getLogger(__name__)

# In seconds.
PASS_EVERY = 0.7
SILENCE = 0.9  # ends an utterance: everything heard is committed
ENOUGH_FOR_LANGUAGE = 2.5  # of speech
TRIM_FROM, LONGEST = 5.0, 14.0  # of the buffer that each pass hears
BLOCK = 6.0  # the most new audio for one pass
KEPT = 25.0  # for pitch and energy


class Update(NamedTuple):
    words: Sequence[Word]  # newly committed
    guessed: Sequence[Word]
    language: str | None
    silent: bool  # the speech has stopped


class Listener:
    def __init__(self, settings: Settings) -> None:
        sound, recognition = settings.sound, settings.recognition
        speakers = sound.speakers or "auto"
        self._jingles = JingleFinder(sound.jingle)
        self._voices = (
            None if speakers == "off" else SpeakerTracker(speakers=speakers, speaker_model=sound.speaker_model)
        )
        self._recognizer, self._speech, self._agreement = (
            load_recognizer(recognition.model),
            SpeechDetector(),
            Agreement(),
        )
        self.marks_by = "whisper"
        self._language = settings.language
        self._prompt, self._hotwords = recognition.prompt or "", recognition.hotwords
        self._earlier: deque[Word] = deque(maxlen=24)  # what was said before the buffer
        self._audio = np.zeros(0, np.float32)  # the last KEPT seconds
        self._samples = self._steps = 0  # counted from the stream's start
        self._start = self._passed = 0.0  # of the buffer, and how far the last pass went
        self._spoken = 0.0  # seconds of speech in this utterance
        self._last_speech = 0.0

    def feed(self, samples: Samples) -> Iterator[Update]:
        for first in range(0, len(samples), int(BLOCK * RATE)):
            self._take(np.asarray(samples[first : first + int(BLOCK * RATE)], np.float32))
            silent = self._now - self._last_speech >= SILENCE
            if not self._spoken:
                self._start = max(self._start, self._now - 0.3)
                self._passed = self._now
            elif silent or self._now - self._passed >= PASS_EVERY:
                yield self._pass(silent)

    def close(self) -> Update:
        self._announce(self._jingles.close())
        if self._voices:
            self._voices.close()
        return self._pass(True)._replace(silent=False) if self._spoken else Update((), (), None, False)

    def contours(self) -> Contours:
        return contours_of(self._audio, self._now - len(self._audio) / RATE)

    @property
    def _now(self) -> float:
        return self._samples / RATE

    def _take(self, block: Samples) -> None:
        self._audio = np.concatenate([self._audio, block])[-int(KEPT * RATE) :]
        self._samples += len(block)
        self._announce(self._jingles.feed(block))
        if self._voices:
            self._voices.feed(block)
        probabilities = self._speech.feed(block)
        if len(speech := np.flatnonzero(probabilities > 0.5)):
            self._spoken += len(speech) * STEP
            self._last_speech = (self._steps + int(speech[-1]) + 1) * STEP
        self._steps += len(probabilities)

    def _pass(self, last: bool) -> Update:
        self._passed = self._now
        if self._language is None and self._spoken < ENOUGH_FOR_LANGUAGE and not last:
            return Update((), (), None, False)
        buffer = self._audio[-max(1, round((self._now - self._start) * RATE)) :]
        prompt = f"{self._prompt} {join_words(self._earlier)}".strip()
        result = self._recognizer.hear(buffer, language=self._language, prompt=prompt, hotwords=self._hotwords)
        if result.words and self._spoken >= ENOUGH_FOR_LANGUAGE:
            self._language = self._language or result.language
        timed = [w._replace(start=(w.start or 0) + self._start, end=(w.end or 0) + self._start) for w in result.words]
        heard = [w for w in timed if not w.suspect and not self._jingles.is_music(w.start or 0, w.end or 0)]
        overdue = self._now - self._start > LONGEST
        agreed = self._agreement.update(heard, math.inf if last else self._now - TRIM_FROM / 2 if overdue else 0)
        self._trim(last, overdue)
        language = self._language or result.language
        return Update(self._voiced(agreed), self._voiced(self._agreement.guessed), language, last)

    def _trim(self, last: bool, overdue: bool) -> None:
        """Cut the buffer where a mark or a pause shows that no word is split."""
        words = self._agreement.committed
        if last:
            self._start, self._spoken = max(self._start, self._now - 0.3), 0.0
        elif self._now - self._start > TRIM_FROM and len(words) > 2:
            gaps = [Span(a.end or 0, b.start or 0, a.mark) for a, b in pairwise(words)]
            best = max(gaps, key=lambda gap: min(gap.end - gap.start, 0.3) + 0.2 * bool(gap.label) + 0.1 * gap.start)
            self._start = (best.start + best.end) / 2 - 0.001
        if overdue:
            self._start = max(self._start, self._now - TRIM_FROM)
        self._earlier += self._agreement.forget_before(math.inf if last else self._start)

    def _voiced(self, words: Sequence[Word]) -> Sequence[Word]:
        if self._voices is None:
            return words
        return [word._replace(speaker=self._voices.speaker_at(word.start or 0, word.end or 0)) for word in words]

    def _announce(self, spans: Sequence[Span]) -> None:
        for span in spans:
            log.info("%s from %.1f s to %.1f s", span.label, span.start, span.end)
