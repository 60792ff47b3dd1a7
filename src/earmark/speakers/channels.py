"""Telling speakers apart by the channels that they are on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from earmark.audio.decoding import RATE, Recording
from earmark.audio.spectra import STEP, STEP_SAMPLES, Floats
from earmark.speakers.diarizer import Diarization, Diarizer
from earmark.speakers.paths import best_path
from earmark.speakers.units import Units, units_of
from earmark.transcript import Word

MAX_CHANNELS = 32
_BLOCK = 60.0  # seconds
_CERTAIN = 12  # dB: being further behind the loudest channel counts no more
_SHARPNESS = 3.3  # nats for each dB and second

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChannelDiarizer:
    """Each word belongs to the channel on which it is loudest."""

    fallback: Diarizer  # for channels that all hold the same sound

    def diarize(self, recording: Recording, words: Sequence[Word] = ()) -> Diarization:
        units = units_of(recording, words)
        if not len(units.starts):
            return Diarization([])
        sums = np.stack([_energies(recording.channel(index), units) for index in range(recording.channels)], axis=1)
        seconds = sums[:, :1, 0]  # (units, 1): every channel has the same
        decibels = 10 * np.log10(np.maximum(sums[..., 1], 0) / (seconds + 1e-9) + 1e-10)
        # Half of a difference in level is put down to gain: undoing all of it would lift a silent channel's crosstalk.
        loud = np.sort(decibels, axis=0)[-5:].mean(axis=0)
        decibels += np.minimum((loud.max() - loud) / 2, _CERTAIN)
        decibels = np.maximum(decibels, loud.max() - 40)  # where all are silent, none is louder
        behind = np.maximum(decibels - decibels.max(axis=1, keepdims=True), -_CERTAIN)
        labels, _ = best_path(np.asarray(_SHARPNESS * behind * seconds, np.float32), units.costs)
        if labels.min() < labels.max():
            return Diarization(units.turns(labels))
        log.warning("%s: the channels do not hold separate speakers, so the voices are told apart", recording.name)
        return self.fallback.diarize(recording, words)


def _energies(channel: Recording, units: Units) -> Floats:
    """Each unit's seconds and energy. The difference of samples leaves out offsets and rumble."""
    sums = np.zeros((len(units.starts), 2), np.float32)
    for number, block in enumerate(channel.blocks(_BLOCK)):
        steps = np.pad(block, (0, -len(block) % STEP_SAMPLES)).reshape(-1, STEP_SAMPLES)
        energy = np.square(np.diff(steps)).sum(axis=1) / RATE
        times = number * _BLOCK + STEP * (np.arange(len(steps)) + 0.5)
        inside, found = units.sums(times, np.stack([np.full_like(energy, STEP), energy], axis=1))
        sums[inside] += found
    return sums
