"""Known jingles and any other music, in a recording or on a stream."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from earmark import progress
from earmark.audio.decoding import Recording, Samples
from earmark.audio.jingle_matcher import Jingle, Matcher, detail_stream, read_jingles
from earmark.audio.music import SHORTEST, MusicFinder, probability_stream, speech_in
from earmark.audio.spectra import STEP
from earmark.audio.vad import runs, without
from earmark.transcript import Span

_BLOCK = 30.0  # seconds
_REMEMBERED = 256  # spans


class JingleFinder:
    """Feed it blocks of samples; it returns each jingle and each piece of music shortly after it has ended."""

    def __init__(self, samples: Sequence[Path | Jingle] = ()) -> None:
        self._matchers = [Matcher(jingle) for jingle in read_jingles(samples)]
        self._probabilities = probability_stream()
        self._details = detail_stream()
        self._music = MusicFinder()
        self._waiting: list[Span] = []  # music that may yet turn out to be a known jingle
        self._pieces: deque[Span] = deque(maxlen=_REMEMBERED)
        self._airings: deque[Span] = deque(maxlen=_REMEMBERED)

    def feed(self, block: Samples) -> list[Span]:
        details = self._details.feed(block if self._matchers else block[:0])
        airings = [span for matcher in self._matchers for span in matcher.feed(details)]
        return self._settled(airings, self._music.feed(self._probabilities.feed(block)))

    def close(self) -> list[Span]:
        """What was still playing, or undecided, when the sound ended."""
        details = self._details.close()
        airings = [span for matcher in self._matchers for span in matcher.feed(details) + matcher.close()]
        return self._settled(airings, self._music.feed(self._probabilities.close()) + self._music.close())

    def is_music(self, start: float, end: float) -> bool:
        """Whether this stretch of what has been heard lies in music that nobody speaks over."""
        pieces = (*self._pieces, self._music.playing)
        return any(piece and piece.start <= start and end <= piece.end for piece in pieces)

    def _settled(self, airings: list[Span], pieces: list[Span]) -> list[Span]:
        known = [*self._airings, *airings]
        self._airings += airings
        self._pieces += pieces
        self._waiting += pieces
        decided = min((matcher.decided for matcher in self._matchers), default=np.inf)
        ready = [piece for piece in self._waiting if piece.end - SHORTEST <= decided]
        del self._waiting[: len(ready)]
        music = [part for part in without(ready, known) if part.end - part.start >= SHORTEST]
        return sorted(span._replace(start=max(0.0, span.start)) for span in airings + music)


def find_jingles(recording: Recording, samples: Sequence[Path | Jingle] = ()) -> list[Span]:
    """In order of time: each airing of a sample, named after its file, and "music" where nobody speaks over it."""
    finder, found = JingleFinder(samples), []
    for number, block in enumerate(recording.blocks(_BLOCK), 1):
        found += finder.feed(block)
        progress.report("Finding music", min(number * _BLOCK, recording.duration), recording.duration)
    return sorted(span._replace(end=min(span.end, recording.duration)) for span in found + finder.close())


def speechless(recording: Recording, spans: Sequence[Span], samples: Sequence[Path | Jingle] = ()) -> list[Span]:
    """What need not be recognised: the spans, less any speech over a jingle that is not part of the jingle itself."""
    own = {jingle.name: speech_in(jingle.samples) for jingle in read_jingles(samples)}
    result = []
    for span in spans:
        if span.label not in own:
            result.append(span)
            continue
        spoken, sung = speech_in(recording.samples(span.start, span.end)), own[span.label]
        shared = min(len(spoken), len(sung))
        spoken[:shared] &= ~sung[:shared]
        speech = [Span(span.start + first * STEP, span.start + stop * STEP) for first, stop in runs(spoken)]
        result += without([span], speech)
    return result
