"""From a recording to timed words, with Whisper."""

from earmark.recognition.alignment import align
from earmark.recognition.registry import load_recognizer
from earmark.recognition.transcription import recognize
from earmark.recognition.whisper.recognizer import Recognizer

__all__ = ["Recognizer", "align", "load_recognizer", "recognize"]
