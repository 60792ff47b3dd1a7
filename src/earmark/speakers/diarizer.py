"""What every way of telling speakers apart has in common."""

from collections.abc import Sequence
from typing import Protocol

from earmark.audio.decoding import Recording
from earmark.transcript import Span, Word


class Diarizer(Protocol):
    def turns(self, recording: Recording, words: Sequence[Word]) -> list[Span]:
        """Who speaks when, in order. The timed words are evidence of where a turn may end, and need not be used."""
