"""What every way of telling speakers apart has in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from earmark.audio.decoding import Recording
from earmark.errors import OptionError
from earmark.transcript import Span, Word

MAX_SPEAKERS = 99
DOUBT = "speaker"  # the label of a doubt about who speaks


class Diarization(NamedTuple):
    turns: Sequence[Span]  # in order, labelled with their speakers
    doubts: Sequence[Span] = ()  # where another speaker is nearly as likely
    other_count: int | None = None  # a number of speakers that is nearly as likely


class Diarizer(Protocol):
    def diarize(self, recording: Recording, words: Sequence[Word] = ()) -> Diarization:
        """Who speaks when. Timed words, if there are any, tell where a turn may end."""


def speaker_count(speakers: int | str) -> int | None:
    """The number that was asked for, or None for "auto"."""
    if speakers == "auto":
        return None
    if not (str(speakers).isdecimal() and 1 <= int(speakers) <= MAX_SPEAKERS):
        raise OptionError(f"--speakers takes auto or a number from 1 to {MAX_SPEAKERS} here, not {speakers!r}")
    return int(speakers)
