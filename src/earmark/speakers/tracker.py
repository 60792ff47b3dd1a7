"""Who is speaking on a stream: the last seconds are clustered again and again with a digest of all before them."""

from bisect import bisect
from os import PathLike

import numpy as np

from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats
from earmark.audio.vad import STEP, SpeechDetector
from earmark.speakers.clusters import comparable, join_voices, local_voices, means, merge, totals
from earmark.speakers.diarizer import MAX_SPEAKERS, speaker_count
from earmark.speakers.embeddings import FRAME, choose_embedder
from earmark.speakers.paths import Labels, moment_costs
from earmark.speakers.voices import as_prints

_CELL = 2 * FRAME  # seconds in the smallest stretch that has a speaker; pauses are left out, so counts are of speech
_CELL_SAMPLES = round(_CELL * RATE)
_SPEECH = 0.3  # the probability from which a cell is kept
_CONTEXT = 75  # cells that are embedded together: 12 s
_SETTLED = 40  # cells that go into the digest at a time
_STALE = 2  # new cells that do not yet call for embedding again
_REMEMBERED = 4000  # settled cells that can be asked about, about 10 minutes
_DIGEST = 96  # rows that stand for all the settled speech
_DRIFT = 0.15  # how much less similar to a known speaker a cluster may be than voices are within it
_NEWCOMER = 1.2  # seconds that a new speaker must have spoken, since a name that has gone out cannot be taken back
_CONTINUITY, _NAMED = 0.3, 0.1  # what is added for the speaker that its cells had, and for one that has been named


class SpeakerTracker:
    """Feed it blocks of samples, and ask who spoke when. Memory is bounded however long the stream.

    A number of `speakers` is the most that there may be, since not all have spoken yet.
    """

    def __init__(self, *, speakers: int | str = "auto", speaker_model: str | PathLike[str] | None = None) -> None:
        self._most = speaker_count(speakers)
        self._embedder = choose_embedder(speaker_model)
        self._detector = SpeechDetector()
        self._waiting = np.zeros(0, np.float32)  # too few samples for a cell
        self._passed = 0  # cells of the stream, with its pauses
        self._was_speech = False
        self._context: list[Samples] = []  # the last cells' samples
        self._starts: list[float] = []  # of the remembered cells and then the open ones
        self._labels: list[int] = []
        self._open = 0  # cells that may still change speaker
        self._unjudged = 0
        self._digest: list[Floats] = []
        self._windows = np.zeros(0, np.intp)  # for each of its rows, when it was settled
        self._speakers: list[Floats] = []  # the voice of each, as last heard
        self._names: dict[int, str] = {}

    def feed(self, block: Samples) -> None:
        samples = np.concatenate([self._waiting, np.nan_to_num(block, posinf=0, neginf=0)], dtype=np.float32)
        whole, self._waiting = np.split(samples, [len(samples) // _CELL_SAMPLES * _CELL_SAMPLES])
        speech = self._detector.feed(whole).reshape(-1, round(_CELL / STEP)).max(axis=1) > _SPEECH
        for cell, is_speech in zip(whole.reshape(-1, _CELL_SAMPLES), speech.tolist(), strict=True):
            if is_speech or self._was_speech:
                self._add(cell.copy())
            self._was_speech = is_speech
            self._passed += 1

    def close(self) -> None:
        """The stream has ended: judge its last moments too."""
        self.feed(np.zeros(_CELL_SAMPLES - 1, np.float32))
        if self._unjudged:
            self._judge()

    def speaker_at(self, start: float, end: float) -> str | None:
        """Who spoke most between these times, or last before them; None until someone has spoken.

        Speakers are named S1, S2... in the order in which they are first returned.
        """
        if not self._starts:
            return None
        if self._unjudged > _STALE or not self._speakers:
            self._judge()
        first, stop = (bisect(self._starts, time - _CELL / 2) for time in (start, end))
        labels = self._labels[first:stop] or [self._labels[max(0, bisect(self._starts, end) - 1)]]
        label = max(labels, key=labels.count)
        return self._names.setdefault(label, f"S{len(self._names) + 1}")

    def _add(self, cell: Samples) -> None:
        self._context = [*self._context[1 - _CONTEXT :], cell]
        self._starts.append(self._passed * _CELL)
        self._labels.append(self._labels[-1] if self._labels else 0)
        self._open += 1
        self._unjudged += 1
        if self._open == _CONTEXT:
            self._settle(self._judge())

    def _judge(self) -> Floats:
        """Give the open cells their speakers, and return the context's voiceprints."""
        calibration = self._embedder.calibration
        frames = as_prints(self._embedder.embed(np.concatenate(self._context)))
        prints = frames[::2] + frames[1::2]
        starts = np.array(self._starts[-len(prints) :])
        local = local_voices(prints, moment_costs(starts, starts + _CELL), calibration)
        voices = np.vstack([*self._digest, comparable(totals(prints, local), calibration.noise)])
        windows = np.pad(self._windows, (0, len(voices) - len(self._digest)), constant_values=-1)
        clusters = join_voices(voices, windows, calibration, most=self._most).labels
        of_cells = clusters[len(self._digest) :][local]
        speakers = self._recognised(totals(voices, clusters), of_cells)
        self._labels[-self._open :] = speakers[of_cells[-self._open :]].tolist()
        self._unjudged = 0
        return prints

    def _recognised(self, clusters: Floats, of_cells: Labels) -> Labels:
        """Which speaker each cluster is: the best that no better suited one has taken, or a new one.

        `of_cells` is the cluster of each cell in the context.
        """
        found = means(clusters)
        similarities = found @ np.reshape(self._speakers, (-1, found.shape[1])).T
        judged = len(of_cells) - self._unjudged
        kept = np.zeros_like(similarities)  # the cells of each cluster that each speaker had
        np.add.at(kept, (of_cells[:judged], np.array(self._labels[-len(of_cells) :][:judged], np.intp)), 1)
        similarities += _CONTINUITY * kept / np.maximum(kept.sum(axis=1, keepdims=True), 1)
        similarities[:, list(self._names)] += _NAMED
        is_full = len(self._speakers) + len(found) > (self._most or MAX_SPEAKERS)
        possible = (similarities > self._embedder.calibration.same - _DRIFT) | is_full
        speakers = np.full(len(found), -1)
        for cluster, speaker in np.argwhere(possible)[np.argsort(-similarities[possible])].tolist():
            if speakers[cluster] < 0 and speaker not in speakers:
                speakers[cluster] = speaker
                self._speakers[speaker] = found[cluster]
        for cluster in np.flatnonzero(speakers < 0):
            if clusters[cluster, 0] < _NEWCOMER and similarities.size:
                speakers[cluster] = similarities[cluster].argmax()
            else:
                speakers[cluster] = len(self._speakers)
                self._speakers.append(found[cluster])
        return speakers

    def _settle(self, prints: Floats) -> None:
        """The oldest cells of a context that is all open go into the digest, a row for each speaker."""
        rows = totals(prints[:_SETTLED], np.array(self._labels[-_CONTEXT:][:_SETTLED]))
        self._digest += list(comparable(rows[rows[:, 0] > 3 * _CELL], self._embedder.calibration.noise))
        self._windows = np.pad(self._windows, (0, len(self._digest) - len(self._windows)), constant_values=self._passed)
        if len(self._digest) > _DIGEST:
            digest = np.array(self._digest)
            labels = merge(digest, -np.inf, _DIGEST).labels
            self._digest = list(totals(digest, labels))
            self._windows = self._windows[np.unique(labels, return_index=True)[1]]
        self._open -= _SETTLED
        del self._starts[: -_REMEMBERED - _CONTEXT], self._labels[: -_REMEMBERED - _CONTEXT]
