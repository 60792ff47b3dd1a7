"""Known jingles and any other music, in a recording or on a stream."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from earmark import progress
from earmark.audio.decoding import RATE, Recording, Samples
from earmark.audio.jingle_matcher import Jingle, Matcher, detail_stream, read_jingles
from earmark.audio.music import BINS, MARGIN, SHORTEST, WINDOW, MusicFinder, probability_stream, speech_in
from earmark.audio.spectra import SILENCE, STEP, moving_mean, power_spectra
from earmark.audio.vad import SpeechDetector, runs, shifted, speech_probabilities, speech_spans, united, without
from earmark.transcript import Span

_BLOCK = 30.0  # seconds
_REMEMBERED = 256  # spans
_SHORTEST_VOICE = 0.3  # seconds: the VAD takes some single notes for speech
_FAR_ABOVE = 8  # times the power: more than a codec or a room adds
_TALKED_OVER = 0.06  # a share of added power. Codecs give none, a room up to 0.07, and a voice 5 dB under about 0.1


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
    """What need not be recognised: the spans, less any speech that is not a jingle's own voice.

    The music detector and the VAD each miss some speech over loud music, so either is believed.
    """
    jingles = {jingle.name: jingle.samples for jingle in read_jingles(samples)}
    voices = vad_voices(speech_probabilities(recording))
    result = []
    for span in spans:
        spoken = voices
        if span.label in jingles:
            aired = recording.samples(span.start, span.end)
            own = shifted(_own_voice(jingles[span.label], aired), span.start)
            spoken = without(united(voices + shifted(_detected_voices(aired), span.start)), own)
        result += without([span], spoken)
    return result


def vad_voices(probabilities: Samples) -> list[Span]:
    """The speech for which the VAD overrules the music detector."""
    spans = speech_spans(probabilities)
    return [Span(start - MARGIN, end + MARGIN) for start, end, _ in spans if end - start > _SHORTEST_VOICE]


def _detected_voices(samples: Samples) -> list[Span]:
    return [Span(first * STEP, stop * STEP) for first, stop in runs(speech_in(samples))]


def _own_voice(jingle: Samples, aired: Samples) -> list[Span]:
    """Where the jingle speaks or sings, and its airing adds nothing: no presenter, and no other sound in its place."""
    length = min(len(jingle), len(aired))
    own = []
    for voice in united(_detected_voices(jingle) + vad_voices(SpeechDetector().feed(jingle))):
        part = slice(max(0, round(voice.start * RATE)), min(length, round(voice.end * RATE)))
        if part.stop - part.start < WINDOW or _added_share(aired[part], jingle[part]) < _TALKED_OVER:
            own.append(Span(voice.start - MARGIN, voice.end + MARGIN))
    return own


def _added_share(aired: Samples, original: Samples) -> float:
    """Of the power of `aired`, what stands far above the `original`, whatever the gain and the loudspeaker."""
    power, expected = (moving_mean(power_spectra(sound, WINDOW)[:, :BINS], 2) + SILENCE for sound in (aired, original))
    gains = np.quantile(power / expected, 0.3, axis=0)  # a low quantile, which another voice seldom reaches
    return float(np.maximum(0, power - _FAR_ABOVE * gains * expected).sum() / power.sum())
