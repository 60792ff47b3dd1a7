"""Recognising a whole recording, batch by batch."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from earmark import progress
from earmark.audio.decoding import Recording
from earmark.audio.vad import speech_probabilities, without
from earmark.recognition.journal import Journal
from earmark.recognition.recognizer import Hints, Recognizer, check_language
from earmark.recognition.registry import load_recognizer
from earmark.recognition.windows import Window, pack
from earmark.settings.recognition import DEFAULT_MODEL
from earmark.transcript import Span, Transcript, Word
from earmark.words.repair import repair_times

_TASK = "Recognising speech"
_GUESS = 0.4  # a mean confidence below which words beside missed speech are not trusted

log = logging.getLogger(__name__)


def recognize(
    recording: Recording,
    *,
    model: str | Path | Recognizer = DEFAULT_MODEL,
    language: str | None = None,
    prompt: str | None = None,
    hotwords: str | None = None,
    skip: Sequence[Span] = (),
    turns: Sequence[Span] = (),
) -> Transcript:
    """The words outside `skip`, with the recogniser's marks and capitals, their times and their confidences."""
    recognizer = load_recognizer(model)
    check_language(recognizer, language)
    hints = Hints.of(prompt, hotwords)
    speech = speech_probabilities(recording)
    windows, size = pack(speech, skip, recognizer.longest, turns), recognizer.batch
    journal = Journal(speech.tobytes(), (recognizer.name, size, language, hints, windows))
    if journal.done:
        log.warning("%s: going on where an interrupted run stopped", recording.path)
    listener = _Listener(recognizer, recording, hints, language or journal.language)
    words: list[Word] = []
    for first in range(0, len(windows), size):
        progress.report(_TASK, first, len(windows))
        if (found := journal.done.get(first)) is None:
            found = listener.listen(windows[first : first + size], recognizer.retries)
            if first + size < len(windows):
                journal.add(first, listener.language, found)
        words += found
    progress.report(_TASK, len(windows), len(windows))
    journal.finish()
    transcript = Transcript(tuple(repair_times(words)), language=listener.language, marks_by=recognizer.family)
    return transcript.with_recording(recording).with_sentences()


@dataclass
class _Listener:
    recognizer: Recognizer
    recording: Recording
    hints: Hints
    language: str | None

    def listen(self, windows: Sequence[Window], retries: Sequence[float]) -> list[Word]:
        """Whatever the recogniser missed is heard again, cut differently."""
        speech = speech_probabilities(self.recording)
        words: list[Word] = []
        missed: list[Span] = []
        for window, found in zip(windows, self._read(windows), strict=True):
            gaps = window.missed(found, speech)
            retried = len(retries) < len(self.recognizer.retries)
            if found and (gaps or retried) and fmean(word.confidence or 0 for word in found) < _GUESS:
                found, gaps = [], list(window.pieces)
            words += found
            missed += gaps
        if missed and retries:
            again = pack(speech, without([Span(0, self.recording.duration)], missed), retries[0])
            words += self.listen(again, retries[1:])
        return sorted(words, key=lambda word: word.start or 0)

    def _read(self, windows: Sequence[Window]) -> list[list[Word]]:
        size, speech = self.recognizer.batch, speech_probabilities(self.recording)
        found = []
        for first in range(0, len(windows), size):
            batch = windows[first : first + size]
            clips = [window.clip(self.recording, speech) for window in batch]
            hypotheses = self.recognizer.transcribe(clips, self.language, self.hints)
            self.language = self.language or hypotheses[0].language
            found += [window.placed(words) for window, (words, _) in zip(batch, hypotheses, strict=True)]
        return found
