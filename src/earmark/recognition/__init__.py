"""From a recording to timed words."""

from earmark.recognition.alignment import align, listen_to
from earmark.recognition.choice import load_recognizer, preload
from earmark.recognition.recognizer import Recognizer
from earmark.recognition.transcription import recognize

__all__ = ["Recognizer", "align", "listen_to", "load_recognizer", "preload", "recognize"]
