"""From a recording to timed words."""

from earmark.recognition.alignment import align
from earmark.recognition.recognizer import Recognizer
from earmark.recognition.registry import load_recognizer
from earmark.recognition.transcription import recognize

__all__ = ["Recognizer", "align", "load_recognizer", "recognize"]
