"""What is wrong with a recogniser's words: speech that has none, and stretches that it is unsure of."""

import logging
import math
from collections.abc import Sequence

import numpy as np

from earmark.audio.decoding import Samples
from earmark.audio.vad import STEP, runs
from earmark.formats.clock import short_stamp
from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.recognition.windows import Window, steps_of
from earmark.transcript import Span, Word

UNTRANSCRIBED, UNSURE = "untranscribed", "unsure"
_RUN = 4  # words whose confidence is judged together: one odd name among sure words is no fault
_SPREAD = 0.15  # a stretch under the limit takes in its neighbours that are under it by this much more
_LISTED = 5  # times in a notice

log = logging.getLogger(__name__)


def span_of(words: Sequence[Word]) -> Span:
    return Span(words[0].start or 0.0, words[-1].end or 0.0)


def untranscribed(words: Sequence[Word], windows: Sequence[Window], speech: Samples, least: float) -> list[Span]:
    """The stretches of the windows that have no word, and over `least` seconds of speech."""
    pieces = [piece for window in windows for piece in window.pieces]
    spoken = np.zeros(len(speech), bool)
    for piece in pieces:
        spoken[steps_of(piece)] = speech[steps_of(piece)] > 0.5
    edges = [pieces[0].start, *(time or 0.0 for word in words for time in (word.start, word.end)), pieces[-1].end]
    found = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if end - start > least:
            gap = steps_of(Span(start, end))
            found += _speech_in(np.flatnonzero(spoken[gap]) + gap.start, least)
    return found


def _speech_in(steps: Samples, least: float) -> list[Span]:
    """Coughs and the like, far apart, do not add up to speech."""
    groups = np.split(steps, np.flatnonzero(np.diff(steps) * STEP > 1) + 1)
    long = [group for group in groups if len(group) * STEP > least]
    return [Span(round(int(group[0]) * STEP, 3), round(int(group[-1] + 1) * STEP, 3), UNTRANSCRIBED) for group in long]


def unsure(words: Sequence[Word], limit: float) -> list[Span]:
    """The stretches whose words have a mean confidence under `limit`. Hesitations are always unsure."""
    words = [word for word in words if word_key(word.text) not in language_for(word.language).fillers]
    if len(words) < _RUN:
        return []
    confidences = np.array([word.confidence or 0.0 for word in words])
    means = np.convolve(confidences, np.ones(_RUN) / _RUN, "valid")
    found = []
    for first, stop in runs(means < limit + _SPREAD):
        if means[first:stop].min() < limit:
            doubted = first + np.flatnonzero(confidences[first : stop + _RUN - 1] < limit + _SPREAD)
            found.append(span_of(words[doubted[0] : doubted[-1] + 1])._replace(label=UNSURE))
    return found


def report(name: str, doubts: Sequence[Span]) -> None:
    """One notice for each kind."""
    for label, what in ((UNTRANSCRIBED, "speech could not be transcribed"), (UNSURE, "the words are unsure")):
        if spans := [span for span in doubts if span.label == label]:
            times = ", ".join(
                f"{short_stamp(span.start)}-{short_stamp(math.ceil(span.end))}" for span in spans[:_LISTED]
            )
            more = f" and {len(spans) - _LISTED} more places, which the JSON lists" if len(spans) > _LISTED else ""
            log.warning("%s: %s at %s%s", name, what, times, more)
