"""The smallest stretches that have a speaker: words, or else moments of speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.audio.decoding import Recording
from earmark.audio.spectra import Floats
from earmark.audio.vad import speech_probabilities, speech_spans
from earmark.speakers.paths import Labels, change_costs, moment_costs
from earmark.transcript import Span, Word

_MOMENT = 0.24  # seconds
_TAIL = 0.08  # seconds: aligners end words early, so a word also gets the start of the gap after it


class Units(NamedTuple):
    starts: Array
    ends: Array
    costs: Floats  # of a change of speaker before each

    def sums(self, times: Array, rows: Floats) -> tuple[Labels, Floats]:
        """The units that hold any of these times, which are in order, and for each the sum of those times' rows."""
        ends = np.maximum(self.ends, np.minimum(self.ends + _TAIL, np.append(self.starts[1:], np.inf)))
        inside = np.flatnonzero((self.starts <= times[-1]) & (ends > times[0]))
        running = np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0, dtype=np.float64)
        sums = running[np.searchsorted(times, ends[inside])] - running[np.searchsorted(times, self.starts[inside])]
        return inside, sums.astype(np.float32)

    def turns(self, labels: Labels) -> list[Span]:
        """A turn for each run of units with one label. The speakers are S1, S2... in order of appearance."""
        names: dict[int, str] = {}
        turns: list[Span] = []
        for start, end, label in zip(self.starts.tolist(), self.ends.tolist(), labels.tolist(), strict=True):
            name = names.setdefault(label, f"S{len(names) + 1}")
            if turns and turns[-1].label == name:
                turns[-1] = turns[-1]._replace(end=max(turns[-1].end, end))
            else:
                turns.append(Span(start, end, name))
        return turns


def units_of(recording: Recording, words: Sequence[Word]) -> Units:
    if words:
        starts, ends = np.array([(word.start, word.end) for word in words], float).T
        return Units(starts, ends, change_costs(words))
    spans = speech_spans(speech_probabilities(recording))
    edges = [np.linspace(start, end, 1 + max(1, round((end - start) / _MOMENT))) for start, end, _ in spans]
    starts = np.concatenate([[], *(part[:-1] for part in edges)])
    ends = np.concatenate([[], *(part[1:] for part in edges)])
    return Units(starts, ends, moment_costs(starts, ends))
