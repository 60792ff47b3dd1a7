"""Calling a recogniser directly."""

from earmark.audio.vad import SpeechDetector
from earmark.recognition.recognizer import Clip, Hints
from earmark.transcript import Transcript


def quick_pass(recognizer, samples, *, language=None, prompt=None):
    """What it makes of at most 30 s, heard as a stream's newest sound is."""
    clip = Clip(samples, SpeechDetector().feed(samples))
    [found] = recognizer.transcribe([clip], language, Hints.of(prompt, None), quick=True)
    return Transcript(tuple(found.words), language=found.language)
