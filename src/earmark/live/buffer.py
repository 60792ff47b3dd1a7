"""The latest sound of a stream, with the probability of speech in each of the VAD's steps."""

import numpy as np

from earmark.audio.decoding import RATE, Samples
from earmark.audio.pitch import Contours, contours_of
from earmark.audio.vad import STEP, SpeechDetector
from earmark.recognition.recognizer import Clip
from earmark.recognition.word_times import pauses
from earmark.transcript import Span

KEPT = 25.0  # seconds
_STEP_SAMPLES = round(STEP * RATE)


class Buffer:
    """Times are seconds from the stream's start."""

    def __init__(self) -> None:
        self.last_speech = 0.0  # where the latest speech ends
        self._detector = SpeechDetector()
        self._samples = np.zeros(0, np.float32)
        self._speech = np.zeros(0, np.float32)
        self._dropped = 0  # steps that have left the buffer

    @property
    def start(self) -> float:
        return self._dropped * STEP

    @property
    def now(self) -> float:
        return self.start + len(self._samples) / RATE

    def add(self, block: Samples) -> float:
        """The seconds of speech that the block brings."""
        probabilities = self._detector.feed(block)
        spoken = np.flatnonzero(probabilities > 0.5)
        if len(spoken):
            self.last_speech = self.start + (len(self._speech) + int(spoken[-1]) + 1) * STEP
        surplus = max(0, len(self._speech) + len(probabilities) - int(KEPT / STEP))
        self._samples = np.concatenate([self._samples, block])[surplus * _STEP_SAMPLES :]
        self._speech = np.concatenate([self._speech, probabilities])[surplus:]
        self._dropped += surplus
        return len(spoken) * STEP

    def clip(self, start: float, padding: float = 0.0) -> tuple[Clip, float]:
        """The sound from about `start` until now, then `padding` seconds of silence; and exactly where it starts."""
        first = max(0, round(start / STEP) - self._dropped)
        silence = round(padding / STEP)
        samples = np.pad(self._samples[first * _STEP_SAMPLES :], (0, silence * _STEP_SAMPLES))
        return Clip(samples, np.pad(self._speech[first:], (0, silence))), self.start + first * STEP

    def pauses(self, start: float, end: float) -> list[Span]:
        """The silences that begin between these times."""
        clip, origin = self.clip(start)
        found = (Span(origin + first, origin + last) for first, last in pauses(clip.samples, clip.speech))
        return [pause for pause in found if origin < pause.start < end]

    def quietest(self, start: float, end: float) -> float:
        """Where the quietest step between these times starts, for speech that has no pause."""
        clip, origin = self.clip(start)
        count = min(max(1, round((end - origin) / STEP)), len(clip.speech))
        steps = clip.samples[: count * _STEP_SAMPLES].reshape(count, _STEP_SAMPLES)
        return origin + STEP * int(steps.std(axis=1).argmin()) if count else origin

    def contours(self) -> Contours:
        return contours_of(self._samples, self.start)
