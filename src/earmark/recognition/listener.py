"""Hearing some windows so that no speech is lost.

Speech without words and unsure stretches are heard again, cut differently, and then by another recogniser. Text in a
language that nobody spoke counts as unsure. Of two hearings of a stretch, the better one stays.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.audio.decoding import Recording, Samples
from earmark.audio.vad import STEP, without
from earmark.languages.tokens import word_key
from earmark.recognition import doubts
from earmark.recognition.choice import Ensemble
from earmark.recognition.parakeet.recognizer import BEST_KNOWN
from earmark.recognition.recognizer import Hints, Limits, Recognizer, Retry, StateObserver, model_code
from earmark.recognition.speech import speech_to_hear
from earmark.recognition.spoken_language import Probabilities, likeliest, phrases, written_language
from earmark.recognition.windows import Window, pack, steps_of
from earmark.transcript import Span, Word

_DOUBTED = Limits(1.2, 0.55)  # what another recogniser is called for, and what is reported if it stays
_SECOND = Retry(_DOUBTED, 25.0)
_GUESS = 0.4  # the confidence below which a word is worse than none
_REACH = 2.0  # seconds: how far beyond a fault a pause is sought, to cut at
_SEAM = 0.3  # seconds: alike words as near as this across a cut are one word, heard twice
_IDENTIFIED = 10.0  # seconds of a phrase by which its language is told
_RIVAL = 0.3  # a language is believed with this share of the likeliest one's probability
_SURE, _FLOOR = 0.9, 0.01  # probabilities of a language: one that needs no check, and the least that any gets
_KNOWN = 0.6  # a probability of the first recogniser's languages, over which the second keeps to the expected one


class Finding(NamedTuple):
    words: list[Word]  # each with its language
    doubts: list[Span]


@dataclass
class Listener:
    recording: Recording
    models: Ensemble
    hints: Hints
    changes: list[float]  # the times at which the voice or the sound changes; `on_states` adds to them
    on_states: StateObserver | None = None

    @property
    def _speech(self) -> Samples:
        return speech_to_hear(self.recording)

    def identify(self, window: Window, by: Recognizer | None = None) -> Probabilities:
        """By the scout, unless another model is given."""
        model = by or self.models.scout()
        return model.identify(window.clip(self.recording, self._speech)) if model else {}

    def checked_language(self, window: Window, scouted: Probabilities, judge: Recognizer) -> str:
        """The likeliest by two models. The scout is often wrong if it is unsure, and turbo leans to English."""
        if max(scouted.values(), default=0) < _SURE and judge is not self.models.scout():
            judged = self.identify(window, judge)
            scouted = {code: (scouted.get(code, 0) + _FLOOR) * (value + _FLOOR) for code, value in judged.items()}
        return likeliest(scouted)

    def written_in(self, window: Window) -> str | None:
        """The language of its words, for want of a model that tells it by the sound."""
        recognizer = self.models.recognizer(None)
        [hypothesis] = recognizer.transcribe([window.clip(self.recording, self._speech)], None, self.hints)
        return hypothesis.language or written_language(hypothesis.words, BEST_KNOWN, recognizer.languages)

    def listen(self, windows: Sequence[Window], language: str | None, *, is_sure: bool) -> Finding:
        """Unless the language `is_sure`, the words may correct it: small models confuse related languages."""
        recognizer = self.models.recognizer(language)
        heard = self._first_hearing(recognizer, windows, language)
        if not recognizer.identifies and not is_sure:
            written = written_language([word for words in heard for word in words], language, recognizer.languages)
            language = language if language and written == BEST_KNOWN else written
        words: list[Word] = []
        for new in heard:
            words = joined(words, self._labelled(new, recognizer, language, words))
        for retry in recognizer.retries:
            shortest = math.inf if retry.context else recognizer.shortest(None)  # context must not be cut off again
            again = self._windows_over(words, windows, retry, shortest)
            for window, new in zip(again, self._heard(recognizer, again, language), strict=True):
                words = _with_better(words, window, self._labelled(new, recognizer, language, words))
        faults = self._faults(words, windows, _DOUBTED)
        if faults and (second := self.models.second(recognizer)):
            for window in self._windows_over(words, windows, _SECOND, recognizer.shortest(None)):
                spoken = self._unknown_language(_worst_part(window, faults), recognizer, second) or language
                words = _with_better(words, window, self._second_opinion(second, window, spoken, words))
        return Finding(words, self._faults(words, windows, _DOUBTED))

    def _first_hearing(
        self, recognizer: Recognizer, windows: Sequence[Window], language: str | None
    ) -> list[list[Word]]:
        """A window in which the encoder's first layers find another voice goes no further, and is heard in parts."""
        parted: dict[Window, list[Window]] = {}

        def is_wanted(window: Window, wide: Window, times: Array, states: Samples) -> bool:
            changes = self.on_states(wide.in_recording(times), states) if self.on_states else ()
            self.changes.extend(changes)
            parts = window.parted(self._speech, changes, recognizer.shortest(language))
            if len(parts) > 1:
                parted[window] = parts
            return window not in parted

        heard = dict(zip(windows, self._heard(recognizer, windows, language, is_wanted=is_wanted), strict=True))
        parts = [part for window in windows for part in parted.get(window, ())]
        heard |= zip(parts, self._heard(recognizer, parts, language), strict=True)
        return [heard[part] for window in windows for part in parted.get(window, [window])]

    def _heard(
        self,
        recognizer: Recognizer,
        windows: Sequence[Window],
        language: str | None,
        *,
        quick: bool = False,
        is_wanted: Callable[[Window, Window, Array, Samples], bool] | None = None,
    ) -> list[list[Word]]:
        heard = []
        for first in range(0, len(windows), recognizer.batch):
            batch = windows[first : first + recognizer.batch]
            wider = [window.with_context(self.recording, self._speech) for window in batch]
            clips = [window.clip(self.recording, self._speech) for window in wider]
            if is_wanted:
                checks = [partial(is_wanted, *both) for both in zip(batch, wider, strict=True)]
                clips = [clip._replace(is_wanted=check) for clip, check in zip(clips, checks, strict=True)]
            hypotheses = recognizer.transcribe(clips, language, self.hints, quick=quick)
            for window, wide, (words, found) in zip(batch, wider, hypotheses, strict=True):
                heard.append([word._replace(language=found) for word in wide.placed(words) if window.holds(word)])
        return heard

    def _labelled(
        self, words: Sequence[Word], recognizer: Recognizer, language: str | None, others: Sequence[Word]
    ) -> list[Word]:
        """One that cannot be told the language may write any. Its confidence is cut unless the sound agrees."""
        if recognizer.identifies or not language or not words:
            return list(words)
        before = (word.language for word in reversed(others) if (word.start or 0) < (words[0].start or 0))
        current = model_code(next(before, None) or language)
        labelled = []
        for phrase in phrases(words):
            written = written_language(words[phrase], current, recognizer.languages) or current
            backing = 1.0 if written == current else self._backing(written, doubts.span_of(words[phrase]))
            if backing == 1:
                current = written
            tag = language if current == model_code(language) else current
            for word in words[phrase]:
                confidence = round((word.confidence or 0) * (_GUESS + (1 - _GUESS) * backing), 3)
                labelled.append(word._replace(language=tag, confidence=confidence))
        return labelled

    def _backing(self, language: str, span: Span) -> float:
        """From 0 to 1: how far the sound agrees that this language is spoken."""
        spoken = self.identify(Window((span._replace(end=min(span.end, span.start + _IDENTIFIED)),)))
        return min(1.0, spoken.get(language, 0) / (_RIVAL * max(spoken.values()))) if spoken else 1.0

    def _unknown_language(self, window: Window, first: Recognizer, second: Recognizer) -> str | None:
        """The window's language, if the first recogniser failed because it does not know it."""
        spoken = self.identify(window)
        if sum(spoken.get(code, 0) for code in first.languages) > _KNOWN:
            return None
        language = self.checked_language(window, spoken, second)
        return None if language in first.languages else language

    def _second_opinion(
        self, second: Recognizer, window: Window, language: str | None, first: Sequence[Word]
    ) -> list[Word]:
        """Whisper writes fluent text even for noise, so a word that the `first` hearing lacks is trusted less."""
        [words] = self._heard(second, [window], language, quick=True)
        agreed = {word_key(word.text) for word in first if window.holds(word)}
        return [
            word if word_key(word.text) in agreed else word._replace(confidence=round((word.confidence or 0) ** 2, 3))
            for word in words
        ]

    def _faults(self, words: Sequence[Word], windows: Sequence[Window], limits: Limits) -> list[Span]:
        missed = doubts.untranscribed(words, windows, self._speech, limits.speech)
        return sorted(missed + doubts.unsure(words, limits.confidence))

    def _windows_over(
        self, words: Sequence[Word], windows: Sequence[Window], retry: Retry, shortest: float
    ) -> list[Window]:
        """New windows over the faults, and out to the nearest pauses."""
        faults = self._faults(words, windows, retry.limits)
        if not faults:
            return []
        pieces = [piece for window in windows for piece in window.pieces]
        cost = self._speech[: steps_of(pieces[-1]).stop + 1].copy()  # of a cut at each step
        for word in words:
            cost[steps_of(Span((word.start or 0) + STEP, (word.end or 0) - STEP))] += 2
        widened = [
            Span(_cut_near(cost, start - retry.context, -1), _cut_near(cost, end + retry.context, 1))
            for start, end, _ in faults
        ]
        whole = Span(pieces[0].start, pieces[-1].end)
        unheard = without([whole], pieces)
        regions = without([whole], without([whole], widened))  # those that overlap are joined
        return [
            window
            for region in regions
            for window in pack(self._speech, region, retry.longest, unheard, self.changes, shortest)
        ]


def _worst_part(window: Window, faults: Sequence[Span]) -> Window:
    """Its longest fault, without the sound words around it."""
    start, end = window.pieces[0].start, window.pieces[-1].end
    parts = [Span(max(start, fault.start), min(end, fault.end)) for fault in faults]
    longest = max(parts, key=lambda part: part.end - part.start)
    return Window((longest,)) if longest.end - longest.start > 1 else window


def _cut_near(cost: Samples, time: float, direction: int) -> float:
    """The cheapest place to cut, from `time` on in the direction."""
    distances = np.arange(int(_REACH / STEP))
    steps = np.clip(round(time / STEP) + direction * distances, 1, len(cost) - 2)
    around = cost[steps - 1] + cost[steps] + cost[steps + 1]
    return float(steps[np.argmin(around + distances * STEP / _REACH)] * STEP)


def _worth(words: Sequence[Word]) -> float:
    """About how many more letters are right than wrong."""
    return sum(len(word.text.encode()) * ((word.confidence or 0) - _GUESS) for word in words)


def _with_better(words: list[Word], window: Window, new: list[Word]) -> list[Word]:
    """The words, with the new ones in place of those in the window if they are worth more."""
    middles = [word.middle for word in words]
    first, stop = np.searchsorted(middles, [window.pieces[0].start, window.pieces[-1].end]).tolist()
    before, old, after = words[:first], words[first:stop], words[stop:]
    if before and new and _is_echo(before[-1], new[0]):
        new = new[1:]
    if after and new and _is_echo(new[-1], after[0]):
        new = new[:-1]
    if not new or _worth(new) <= _worth(old):
        return words
    # The cuts add a capital and a stop. The first hearing knew what lay beyond them.
    if old and _alike(old[0], new[0]):
        new[0] = new[0]._replace(text=old[0].text)
    elif before and before[-1].heard and new[0].text[0].isupper():
        before[-1] = before[-1]._replace(heard=before[-1].heard._replace(edge=True))
    if old and _alike(old[-1], new[-1]):
        new[-1] = new[-1]._replace(mark=old[-1].mark, heard=old[-1].heard)
    return before + new + after


def _alike(one: Word, other: Word) -> bool:
    return word_key(one.text) == word_key(other.text)


def _is_echo(word: Word, following: Word) -> bool:
    """Whether the two are one sound, heard on both sides of a cut."""
    overlap = (word.end or 0) - (following.start or 0)
    shorter = min((one.end or 0) - (one.start or 0) for one in (word, following))
    return overlap > (-_SEAM if _alike(word, following) else shorter / 2)


def joined(words: list[Word], following: list[Word]) -> list[Word]:
    """The words of two windows, with one that both heard just once."""
    return words + (following[1:] if words and following and _is_echo(words[-1], following[0]) else following)
