"""Who is speaking on a stream: the last seconds are clustered again and again with a digest of all before them."""

from collections import deque
from os import PathLike

import numpy as np

from earmark.audio.decoding import Samples
from earmark.audio.spectra import STEP, Floats
from earmark.speakers.clusters import (
    CHANCE,
    SAME,
    Labels,
    beyond_chance,
    group,
    join_loss,
    means,
    merge,
    phrases,
    scatters,
    totals,
)
from earmark.speakers.embeddings import MAX_SPEAKERS, smoothing_of, speaker_count, voiceprint_stream

_CELL = 4  # steps in the smallest stretch that has a speaker
_OPEN = 64  # cells that may still change speaker, about 10 s
_REMEMBERED = 4000  # settled cells that can be asked about, about 10 minutes
_DIGEST = 64  # rows that stand for all the settled speech
_CHANGE = (0.2, 0.4)  # the cost of a change of speaker in a pause, and within speech


class SpeakerTracker:
    """Feed it blocks of samples, and ask who spoke when. Memory is bounded however long the stream.

    A number of `speakers` is the most that there may be, since not all have spoken yet.
    """

    def __init__(self, *, speakers: int | str = "auto", speaker_model: str | PathLike[str] | None = None) -> None:
        self._most = speaker_count(speakers)
        self._stream, self._smoothing = voiceprint_stream(speaker_model), smoothing_of(speaker_model)
        nothing = np.zeros((0, self._stream.width), np.float32)
        self._steps = nothing  # too few for a cell
        self._cells = nothing  # the open ones
        self._digest = nothing
        self._voices = nothing  # each speaker, as last heard
        self._present = np.zeros(0, np.intp)  # those of them that the last clustering found
        self._labels = np.zeros(0, np.intp)  # of the remembered cells and then the open ones
        self._seconds = np.zeros(0, np.float32)  # of speech in those
        self._scatters: deque[float] = deque(maxlen=1000)
        self._unjudged = 0.0  # seconds of speech
        self._forgotten = 0
        self._names: dict[int, str] = {}

    def feed(self, block: Samples) -> None:
        self._add(self._stream.feed(block))

    def close(self) -> None:
        """The stream has ended: judge its last moments too."""
        self._add(np.pad(self._stream.close(), ((0, _CELL - 1), (0, 0))))

    def speaker_at(self, start: float, end: float) -> str | None:
        """Who spoke most between these times, or last before them; None until someone has spoken.

        Speakers are named S1, S2... in the order in which they are first returned.
        """
        if not len(self._digest) and self._seconds.sum() < 0.1:
            return None
        if self._unjudged > 2 * STEP:
            self._judge()
        first, last = (np.clip(int(t / STEP / _CELL) - self._forgotten, 0, len(self._labels) - 1) for t in (start, end))
        cells = slice(first, max(first, last) + 1)
        label = int(np.bincount(self._labels[cells], self._seconds[cells] + 1e-6).argmax())
        return self._names.setdefault(label, f"S{len(self._names) + 1}")

    def _add(self, rows: Floats) -> None:
        rows = np.concatenate([self._steps, rows])
        whole = len(rows) // _CELL * _CELL
        self._steps = rows[whole:]
        cells = rows[:whole].reshape(-1, _CELL, rows.shape[1]).sum(axis=1)
        for first in range(0, len(cells), _OPEN // 2):
            new = cells[first : first + _OPEN // 2]
            self._cells = np.concatenate([self._cells, new])
            self._seconds = np.concatenate([self._seconds, new[:, 0]])
            self._labels = np.append(self._labels, np.full(len(new), self._labels[-1] if len(self._labels) else 0))
            self._unjudged += float(new[:, 0].sum())
            if len(self._cells) > 3 * _OPEN // 2:
                self._judge()
                self._settle()

    def _stretches(self) -> tuple[Floats, Labels]:
        """The costs of a change before the open cells, and their phrases."""
        costs = np.interp(self._cells[:, 0], (0, _CELL * STEP / 2), _CHANGE).astype(np.float32)
        return costs, phrases(self._cells[:, 0], costs)

    def _judge(self) -> None:
        self._unjudged, known = 0.0, len(self._digest)
        costs, stretches = self._stretches()
        if not (estimates := [*self._scatters, *scatters(self._cells, stretches)]):
            return
        scatter = self._smoothing * float(np.median(estimates)) + 1e-9
        prints, starts = np.concatenate([self._digest, self._cells]), np.append(np.arange(known), known + stretches)
        labels = group(prints, np.pad(costs[1:], (known + 1, 0)), starts, scatter, 1, self._most)
        self._labels[-len(self._cells) :] = self._recognised(totals(prints, labels), scatter)[labels[known:]]

    def _recognised(self, found: Floats, scatter: float) -> Labels:
        """Which speaker each cluster is: the nearest that no nearer one has taken, or a new one."""
        distances = np.square(means(found)[:, None] - means(self._voices)).sum(axis=2) / scatter
        possible = beyond_chance(distances, found[:, :1], self._voices[:, 0], CHANCE) < SAME
        possible[:, self._present] = True
        possible |= len(self._voices) >= (self._most or MAX_SPEAKERS)
        speakers = np.full(len(found), -1)
        for cluster, voice in np.argwhere(possible)[np.argsort(distances[possible])].tolist():
            if speakers[cluster] < 0 and voice not in speakers:
                speakers[cluster] = voice
        new = np.flatnonzero(speakers < 0)
        speakers[new] = len(self._voices) + np.arange(len(new))
        self._voices = np.pad(self._voices, ((0, len(new)), (0, 0)))
        self._voices[speakers], self._present = found, speakers
        return speakers

    def _settle(self) -> None:
        """The oldest open cells go into the digest, a row for each phrase or each speaker's part of one."""
        stretches, count = self._stretches()[1], len(self._cells) - _OPEN
        labels = self._labels[-len(self._cells) :][:count]
        self._scatters += scatters(self._cells[:count], stretches[:count]).tolist()
        changes = np.diff(stretches[:count], prepend=0) | np.diff(labels, prepend=labels[0])
        rows = totals(self._cells[:count], np.cumsum(changes != 0))
        self._digest, self._cells = np.concatenate([self._digest, rows[rows[:, 0] > 0.2]]), self._cells[count:]
        if len(self._digest) > _DIGEST:
            self._digest = totals(self._digest, merge(self._digest, join_loss, _DIGEST))
        surplus = max(0, len(self._labels) - _OPEN - _REMEMBERED)
        self._labels, self._seconds = self._labels[surplus:], self._seconds[surplus:]
        self._forgotten += surplus
