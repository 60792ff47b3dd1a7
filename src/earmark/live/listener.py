"""Recognising audio as it arrives, with its jingles, speakers, pitch and energy."""

import logging
import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from earmark.audio.decoding import RATE, Samples
from earmark.audio.jingles import JingleFinder, vad_voices
from earmark.audio.vad import shifted, speech_spans
from earmark.live.agreement import Agreement
from earmark.live.buffer import Buffer
from earmark.live.language import SpokenLanguage
from earmark.live.pacing import Pacing
from earmark.recognition.choice import Ensemble
from earmark.recognition.doubts import span_of, untranscribed
from earmark.recognition.recognizer import Hints
from earmark.recognition.windows import Window
from earmark.settings import Settings
from earmark.speakers.tracker import SpeakerTracker
from earmark.transcript import Span, Word, join_words
from earmark.words.tags import tag_words

log = logging.getLogger(__name__)

# In seconds.
PASS_EVERY = 0.5
SILENCE = 0.9  # ends an utterance: everything heard is committed
TRIM_FROM, LONGEST = 7.0, 14.0  # of the sound that each pass hears
CONTEXT = 2.0  # of committed speech that a trim leaves, where it can
SURE_AFTER = 2.5  # a word this old is committed, even if the passes differ on it
BLOCK = 6.0  # the most new audio for one pass
_MISSED = 1.0  # of speech without a word
_LEAD_IN = 0.3  # heard before an utterance
_PADDING = 0.3  # without silence at the end, a recogniser hurries its last words and makes up more
_PROMPT_WORDS = 24


class Update(NamedTuple):
    words: Sequence[Word] = ()  # newly committed
    guessed: Sequence[Word] = ()
    silent: bool = False  # the speech has stopped


class Listener:
    """Hears the latest seconds again and again, and commits the words on which two passes agree."""

    def __init__(self, settings: Settings, spellings: str | None = None) -> None:
        """`spellings` are hotwords besides those of the settings."""
        sound, recognition = settings.sound, settings.recognition
        self.buffer = Buffer()
        self.pacing = Pacing(recognition.model, settings.language)
        scout = None if settings.language else Ensemble(recognition.model).scout()
        self.language = SpokenLanguage(settings.language, scout)
        self._chosen_for = settings.language
        self._hints = Hints.of(recognition.prompt, ",".join(filter(None, (recognition.hotwords, spellings))))
        self._jingles = JingleFinder(sound.jingle)
        self._voices = None
        if sound.speakers != "off":
            self._voices = SpeakerTracker(speakers=sound.speakers or "auto", speaker_model=sound.speaker_model)
        self._agreement = Agreement()
        self._earlier: deque[Word] = deque(maxlen=_PROMPT_WORDS)  # what was said before `_start`
        self._start = 0.0  # of the sound that the next pass hears
        self._passed = 0.0  # how far the last pass went
        self._spoken = 0.0  # seconds of speech in the stream
        self._speaking = False  # an utterance is under way

    def feed(self, samples: Samples) -> Iterator[Update]:
        for first in range(0, len(samples), int(BLOCK * RATE)):
            block = np.asarray(samples[first : first + int(BLOCK * RATE)], np.float32)
            with self.pacing.working_on(len(block) / RATE):
                self._take(block)
                now = self.buffer.now
                silent = now - self.buffer.last_speech >= SILENCE
                if not self._speaking:
                    self._start, self._passed = max(self._start, now - _LEAD_IN), now
                elif silent or now - self._passed >= PASS_EVERY:
                    yield self._pass(silent)

    def close(self) -> Update:
        self._announce(self._jingles.close())
        if self._voices:
            self._voices.close()
        return self._pass(True)._replace(silent=False) if self._speaking else Update()

    def _take(self, block: Samples) -> None:
        spoken = self.buffer.add(block)
        self._spoken += spoken
        self._speaking |= spoken > 0
        self._announce(self._jingles.feed(block))
        if self._voices:
            self._voices.feed(block)

    def _pass(self, last: bool) -> Update:
        now = self._passed = self.buffer.now
        self.language.listen(self.buffer.clip(self._start)[0], self._spoken, last)
        if not self.language.settled and not last and now - self._start < LONGEST:
            return Update()
        if self.language.code != self._chosen_for:
            self._chosen_for = self.language.code
            self.pacing.choose(self.language.code)
        heard, missed = self._hear(self._start)
        agreed: list[Word] = []
        if missed and (cut := self._cut_before(missed[0])) > self._start:
            # A recogniser may drop a voice that follows another, and find it when it hears that one alone.
            again, still_missed = self._hear(cut)
            if again and _seconds(still_missed) < _seconds(missed):
                agreed = self._agreement.update(heard, cut + _LEAD_IN)
                self._cut(cut)
                heard, missed = again, still_missed
        overdue = now - self._start > LONGEST
        agreed += self._agreement.update(heard, math.inf if last else now - SURE_AFTER)
        for span in missed if last or overdue else ():
            log.warning("no words were found in the speech from %.1f s to %.1f s", span.start, span.end)
        self._trim(last, overdue)
        return Update(self._voiced(agreed), self._voiced(self._agreement.guessed), last)

    def _hear(self, start: float) -> tuple[list[Word], list[Span]]:
        """The words since `start`, and the stretches of speech after the committed ones that have none."""
        clip, start = self.buffer.clip(start, _PADDING)
        if not speech_spans(clip.speech):
            return [], []
        hints = self._hints
        if self.pacing.recognizer.family == "whisper":  # it goes on from a prompt, where others only take its names
            hints = hints._replace(prompt=f"{hints.prompt} {join_words(self._earlier)}".strip())
        [found] = self.pacing.recognizer.transcribe([clip], self.language.code, hints, quick=True)
        new = Window((Span(max(0.0, self._agreement.until - start), clip.duration),))
        fresh = [word for word in found.words if (word.end or 0) > new.pieces[0].start]
        gaps = untranscribed(fresh, [new], clip.speech, _MISSED)
        missed = shifted(gaps, start)
        timed = [word._replace(start=(word.start or 0) + start, end=(word.end or 0) + start) for word in found.words]
        voices = shifted(vad_voices(clip.speech), start)

        def is_music(span: Span) -> bool:
            has_voice = any(voice.start < span.end and span.start < voice.end for voice in voices)
            return not has_voice and self._jingles.is_music(span.start, span.end)

        words = [word for word in tag_words(timed) if not word.suspect and not is_music(span_of([word]))]
        return words, [span for span in missed if not is_music(span)]

    def _trim(self, last: bool, overdue: bool) -> None:
        now = self.buffer.now
        if last:
            self._cut(now - _LEAD_IN)
            self._earlier += self._agreement.forget_before(math.inf)
            self._speaking = False
        elif overdue:
            self._cut(max(self._best_cut(), self.buffer.quietest(now - TRIM_FROM - 1, now - TRIM_FROM)))
        elif now - self._start > TRIM_FROM:
            self._cut(self._best_cut())

    def _best_cut(self) -> float:
        """In a long pause among the committed words, since a split word can cost all that follows it."""
        until = self._agreement.until

        def merit(pause: Span) -> float:
            return min(pause.end - pause.start, 0.4) - 0.05 * abs(pause.start - (until - CONTEXT))

        best = max(self.buffer.pauses(self._start, until - CONTEXT / 2), key=merit, default=None)
        return self._start if best is None else _cut_in(best)

    def _cut_before(self, speech: Span) -> float:
        """In the longest pause near where the speech starts."""
        earliest = max(self._start, speech.start - CONTEXT / 2)
        if near := self.buffer.pauses(earliest, speech.start + _LEAD_IN):
            return _cut_in(max(near, key=lambda pause: pause.end - pause.start))
        return self.buffer.quietest(earliest, speech.start)

    def _cut(self, time: float) -> None:
        self._start = max(self._start, time)
        self._earlier += self._agreement.forget_before(self._start)

    def _voiced(self, words: Sequence[Word]) -> Sequence[Word]:
        if self._voices is None:
            return words
        return [word._replace(speaker=self._voices.speaker_at(word.start or 0, word.end or 0)) for word in words]

    def _announce(self, spans: Sequence[Span]) -> None:
        for span in spans:
            log.info("%s from %.1f s to %.1f s", span.label, span.start, span.end)


def _cut_in(pause: Span) -> float:
    return max(pause.end - _LEAD_IN, (pause.start + pause.end) / 2)


def _seconds(spans: Sequence[Span]) -> float:
    return sum(span.end - span.start for span in spans)
