"""Where the sound itself changes: another microphone, room or level. Parakeet drops speech across such a change."""

from itertools import pairwise

import numpy as np

from earmark.audio.decoding import Recording, Samples
from earmark.audio.spectra import SILENCE, mel_bank, power_spectra
from earmark.audio.vad import speech_probabilities, speech_spans
from earmark.transcript import Span

_PAUSE, _SHORTEST = 0.3, 0.8  # seconds: what parts two stretches of speech, and the least that can be judged
_MARGIN, _SAMPLE = 0.15, 6.0  # seconds: of the pause that goes with a stretch, and the most of it that is measured
_SIZE, _BANDS = 512, 16
_CHANGE = 4.5  # dB, the mean over the bands. One reader's sentences differ by 1 to 3, two people's by 4 to 12


def sound_changes(recording: Recording) -> list[float]:
    """The times of the pauses after which the sound is another."""
    spans = speech_spans(speech_probabilities(recording), min_pause=_PAUSE)
    profiles = ((span, _band_levels(recording, span)) for span in spans if span.end - span.start >= _SHORTEST)
    return [
        span.start - _MARGIN
        for (_, before), (span, after) in pairwise(profiles)
        if np.abs(after - before).mean() > _CHANGE
    ]


def _band_levels(recording: Recording, span: Span) -> Samples:
    """(2, bands): the levels of the background and of the voice, in dB."""
    samples = recording.samples(span.start - _MARGIN, min(span.end, span.start + _SAMPLE) + _MARGIN)
    levels = np.sort(power_spectra(samples, _SIZE) @ mel_bank(_SIZE, _BANDS), axis=0)
    return np.asarray(10 * np.log10(levels[[len(levels) // 10, len(levels) * 85 // 100]] + SILENCE))
