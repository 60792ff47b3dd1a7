"""Telling speakers apart by their voices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from earmark import progress
from earmark._base.arrays import Array
from earmark._base.meanwhile import each_at_once
from earmark.audio.decoding import Recording
from earmark.audio.pitch import Contours, recording_contours
from earmark.audio.spectra import Floats
from earmark.audio.vad import STEP, runs
from earmark.recognition.parakeet.loading import PARAKEET
from earmark.recognition.registry import source_of
from earmark.recognition.windows import Window, pack, steps_of
from earmark.settings.recognition import AUTO
from earmark.speakers.clusters import cluster, local_voices
from earmark.speakers.diarizer import DOUBT, Diarization
from earmark.speakers.embeddings import Embedder, ParakeetEmbedder
from earmark.speakers.paths import Labels, moment_costs
from earmark.speakers.units import Units, units_of
from earmark.speakers.voiceprints import FRAME, SECONDS, VOICE, as_prints, frame_times, pitch_at
from earmark.transcript import Span, Word

_WINDOW = 20.0  # seconds of speech that are embedded together
_LEAST_SHARED = 12.0  # seconds. The recogniser's shorter windows make one voice look like several
_BATCH = 8  # windows between two reports of progress
_MOMENT = 3  # frames
_NEAR_TIE = 1.0  # nats


class Embedded(NamedTuple):
    """One window."""

    times: Array  # of each frame's middle, in the recording
    vectors: Array  # in half precision, since hours of them are kept


@dataclass(frozen=True)
class VoiceDiarizer:
    embedder: Embedder
    count: int | None = None

    def diarize(self, recording: Recording, words: Sequence[Word] = ()) -> Diarization:
        units = units_of(recording, words)
        windows = [] if self.count == 1 else self._windows(recording, units)
        if not windows:
            return Diarization(units.turns(np.zeros(len(units.starts), np.intp)))
        prints, numbers = _voiceprints(units, windows, recording_contours(recording))
        found = cluster(prints, units.costs, numbers, self.embedder.calibration, self.count)
        return Diarization(units.turns(found.labels), _doubts(units, found.margins), found.other_count)

    def _windows(self, recording: Recording, units: Units) -> list[Embedded]:
        """The long ones that the recogniser has encoded, and new ones for whatever they leave out."""
        windows = list(recording.analysis(_shared)) if isinstance(self.embedder, ParakeetEmbedder) else []
        spoken = np.zeros(int(recording.duration / STEP), np.float32)
        for span in map(Span, units.starts.tolist(), units.ends.tolist()):
            spoken[steps_of(span)] = 1
        known = [Span(window.times[0] - FRAME, window.times[-1] + FRAME) for window in windows]
        missing = pack(spoken, Span(0, recording.duration), _WINDOW, known)
        for first in range(0, len(missing), _BATCH):
            progress.report("Telling speakers apart", first, len(missing))
            windows += each_at_once(partial(self._embed, recording, spoken), missing[first : first + _BATCH])
        if missing:
            progress.report("Telling speakers apart", len(missing), len(missing))
        return sorted((window for window in windows if len(window.times)), key=lambda window: window.times[0])

    def _embed(self, recording: Recording, spoken: Floats, window: Window) -> Embedded:
        clip = window.clip(recording, spoken)
        if clip.duration < 2 * FRAME:
            return Embedded(np.zeros(0), np.zeros((0, 0)))
        vectors = self.embedder.embed(clip.samples)
        times = window.in_recording(frame_times(len(vectors)))
        return Embedded(times, vectors.astype(np.float16))


def _shared(_: Recording) -> list[Embedded]:
    """An analysis that `share_states` fills."""
    return []


def suits_head(model: str | Path) -> bool:
    """Whether this recogniser's states, if it gives any, are those that the head was trained on."""
    return model == AUTO or source_of(model) == PARAKEET


def share_states(recording: Recording) -> Callable[[Array, Floats], list[float]]:
    """For Parakeet to call with each window's times and states, which spares encoding them a second time.

    In return it learns when the voice changes in that window.
    """
    embedder, windows = ParakeetEmbedder(), recording.analysis(_shared)
    windows.clear()

    def take(times: Array, states: Floats) -> list[float]:
        if len(times) < _MOMENT:
            return []
        vectors = embedder.project(states)
        if len(times) * np.median(np.diff(times)) >= _LEAST_SHARED:
            windows.append(Embedded(times, vectors.astype(np.float16)))
        firsts = np.arange(0, len(times), _MOMENT)
        starts = times[firsts] - FRAME / 2
        prints = np.add.reduceat(as_prints(vectors), firsts)
        labels = local_voices(prints, moment_costs(starts, starts + _MOMENT * FRAME), embedder.calibration)
        return list(starts[1:][np.diff(labels) != 0].tolist())

    return take


def _voiceprints(units: Units, windows: Sequence[Embedded], contours: Contours) -> tuple[Floats, Labels]:
    """Each unit's voiceprint, and the number of its window."""
    prints = np.zeros((len(units.starts), VOICE.start + windows[0].vectors.shape[1]), np.float32)
    numbers = np.zeros(len(prints), np.intp)
    for number, window in enumerate(windows):
        inside, sums = units.sums(window.times, as_prints(window.vectors, pitch_at(contours, window.times)))
        numbers[inside[sums[:, SECONDS] > prints[inside, SECONDS]]] = number
        prints[inside] += sums
    last_voiced = np.maximum.accumulate(np.arange(len(prints)) * (prints[:, SECONDS] > 0))
    return prints, numbers[last_voiced]


def _doubts(units: Units, margins: Floats) -> list[Span]:
    doubts = []
    for first, stop in runs(margins < _NEAR_TIE):
        start, end = float(units.starts[first]), float(units.ends[first:stop].max())
        doubts.append(Span(round(start, 3), round(end, 3), DOUBT))
    return doubts
