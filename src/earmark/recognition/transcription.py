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
from earmark.recognition.registry import load_recognizer
from earmark.recognition.whisper.recognizer import Recognizer
from earmark.recognition.windows import Window, pack
from earmark.settings.recognition import DEFAULT_MODEL
from earmark.transcript import Span, Transcript, Word
from earmark.words.repair import repair_times

_TASK = "Recognising speech"
_RETRIES = (20.0, 10.0)  # the longest window of each further try, in seconds
_GUESS = 0.4  # a mean confidence below which words beside missed speech are not trusted

log = logging.getLogger(__name__)


def recognize(
    recording: Recording,
    *,
    model: str | Path = DEFAULT_MODEL,
    language: str | None = None,
    prompt: str | None = None,
    hotwords: str | None = None,
    skip: Sequence[Span] = (),
) -> Transcript:
    """The words outside `skip`, with Whisper's marks and capitals, their times and their confidences."""
    recognizer = load_recognizer(model)
    if language:
        recognizer.vocabulary.code(language)
    hint = recognizer.vocabulary.hint(prompt, hotwords)
    speech = speech_probabilities(recording)
    windows, size = pack(speech, skip), recognizer.engine.batch
    journal = Journal(speech.tobytes(), (recognizer.name, size, language, hint, windows))
    if journal.done:
        log.warning("%s: going on where an interrupted run stopped", recording.path)
    listener = _Listener(recognizer, recording, hint, language or journal.language)
    words: list[Word] = []
    for first in range(0, len(windows), size):
        progress.report(_TASK, first, len(windows))
        if (found := journal.done.get(first)) is None:
            found = listener.listen(windows[first : first + size])
            if first + size < len(windows):
                journal.add(first, listener.language, found)
        words += found
    progress.report(_TASK, len(windows), len(windows))
    journal.finish()
    transcript = Transcript(tuple(repair_times(words)), language=listener.language, marks_by="whisper")
    return transcript.with_recording(recording).with_sentences()


@dataclass
class _Listener:
    recognizer: Recognizer
    recording: Recording
    hint: str
    language: str | None

    def listen(self, windows: Sequence[Window], retries: Sequence[float] = _RETRIES) -> list[Word]:
        """Greedy decoding sometimes stops early, skips or loops. Whatever it missed is heard again, cut differently."""
        speech = speech_probabilities(self.recording)
        words: list[Word] = []
        missed: list[Span] = []
        for window, found in zip(windows, self._read(windows), strict=True):
            gaps = window.missed(found, speech)
            retried = len(retries) < len(_RETRIES)
            if found and (gaps or retried) and fmean(word.confidence or 0 for word in found) < _GUESS:
                found, gaps = [], list(window.pieces)
            words += found
            missed += gaps
        if missed and retries:
            again = pack(speech, without([Span(0, self.recording.duration)], missed), retries[0])
            words += self.listen(again, retries[1:])
        return sorted(words, key=lambda word: word.start or 0)

    def _read(self, windows: Sequence[Window]) -> list[list[Word]]:
        engine, speech = self.recognizer.engine, speech_probabilities(self.recording)
        found = []
        for first in range(0, len(windows), engine.batch):
            batch = windows[first : first + engine.batch]
            clips = [window.samples(self.recording) for window in batch]
            encoded = [engine.encode(clip) for clip in clips]
            self.language = self.language or self.recognizer.detect(encoded[:: len(encoded) // 3 + 1])
            texts = engine.decode(encoded, self.recognizer.vocabulary.prompt(self.language, self.hint))
            for window, clip, text in zip(batch, clips, texts, strict=True):
                found.append(window.placed(self.recognizer.words(text, clip, window.speech(speech), self.language)))
        return found
