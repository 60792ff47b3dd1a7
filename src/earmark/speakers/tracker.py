"""Who is speaking on a stream: the last seconds are clustered again and again with a digest of all before them."""

from bisect import bisect
from os import PathLike

import numpy as np

from earmark.audio.decoding import RATE, Samples
from earmark.audio.pitch import contours_of
from earmark.audio.spectra import Floats
from earmark.audio.vad import STEP, SpeechDetector
from earmark.speakers.clusters import local_voices
from earmark.speakers.diarizer import MAX_SPEAKERS, speaker_count
from earmark.speakers.embeddings import choose_embedder
from earmark.speakers.linkage import join_voices, merge
from earmark.speakers.paths import Labels, moment_costs
from earmark.speakers.roster import Roster
from earmark.speakers.voiceprints import FRAME, SECONDS, as_prints, comparable, frame_times, pitch_at, totals

_CELL = 2 * FRAME  # seconds in the smallest stretch that has a speaker; pauses are left out, so counts are of speech
_CELL_SAMPLES = round(_CELL * RATE)
_SPEECH = 0.3  # the probability from which a cell is kept
_CONTEXT = 75  # cells that are embedded together: 12 s
_SETTLED = 40  # cells that go into the digest at a time
_STALE = 2  # new cells that do not yet call for embedding again
_REMEMBERED = 4000  # settled cells that can be asked about, about 10 minutes
_DIGEST = 96  # rows that stand for all the settled speech
_LEAST_DIGESTED = 3 * _CELL  # seconds: a shorter row is mostly noise


class SpeakerTracker:
    """Feed it blocks of samples, and ask who spoke when. Memory is bounded however long the stream.

    A number of `speakers` is the most that there may be, since not all have spoken yet.
    """

    def __init__(self, *, speakers: int | str = "auto", speaker_model: str | PathLike[str] | None = None) -> None:
        self._most = speaker_count(speakers)
        self._embedder = choose_embedder(speaker_model)
        self._calibration = self._embedder.calibration
        self._roster = Roster(self._most or MAX_SPEAKERS)
        self._detector = SpeechDetector()
        self._waiting = np.zeros(0, np.float32)  # too few samples for a cell
        self._passed = 0  # cells of the stream, with its pauses
        self._was_speech = False
        self._context: list[Samples] = []  # the last cells' samples
        self._starts: list[float] = []  # of the remembered cells and then the open ones
        self._labels: list[int] = []  # their speakers
        self._open = 0  # cells that may still change speaker
        self._unjudged = 0
        self._digest: list[Floats] = []
        self._credits = np.zeros((0, MAX_SPEAKERS), np.float32)  # the seconds of each of its rows that each speaker got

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
        if self._unjudged > _STALE or self._unjudged == len(self._labels):
            self._judge()
        first, stop = (bisect(self._starts, time - _CELL / 2) for time in (start, end))
        last_before = max(0, bisect(self._starts, end) - 1)
        labels = self._labels[first:stop] or [self._labels[last_before]]
        return self._roster.name(max(labels, key=labels.count))

    def _add(self, cell: Samples) -> None:
        self._context = [*self._context[1 - _CONTEXT :], cell]
        self._starts.append(self._passed * _CELL)
        self._labels.append(self._labels[-1] if self._labels else 0)
        self._open += 1
        self._unjudged += 1
        if self._open == _CONTEXT:
            self._settle(*self._judge())

    def _judge(self) -> tuple[Floats, Labels]:
        """Give the open cells their speakers. Returns the voiceprints and local voices of the context's cells."""
        samples = np.concatenate(self._context)
        vectors = self._embedder.embed(samples)
        frames = as_prints(vectors, pitch_at(contours_of(samples), frame_times(len(vectors))))
        prints = frames[::2] + frames[1::2]
        starts = np.array(self._starts[-len(prints) :])
        local = local_voices(prints, moment_costs(starts, starts + _CELL), self._calibration)
        voices = np.vstack([*self._digest, comparable(totals(prints, local), self._calibration.noise)])
        clusters = join_voices(voices, self._calibration, most=self._most).labels
        credits = np.vstack([self._credits, totals(self._open_credits(), local[-self._open :], local.max() + 1)])
        speakers = self._roster.recognise(totals(voices, clusters), totals(credits, clusters))
        of_local = speakers[clusters[len(self._digest) :]]
        self._labels[-self._open :] = of_local[local[-self._open :]].tolist()
        self._unjudged = 0
        return prints, local

    def _open_credits(self) -> Floats:
        """A row for each open cell, with its seconds under its speaker if it has been given one."""
        credits = _CELL * np.eye(MAX_SPEAKERS, dtype=np.float32)[self._labels[-self._open :]]
        credits[self._open - self._unjudged :] = 0
        return credits

    def _settle(self, prints: Floats, local: Labels) -> None:
        """The oldest cells of a context that is all open go into the digest.

        They make a row for each local voice, not each speaker, so that two who were taken for one can still be parted.
        """
        rows = totals(prints[:_SETTLED], local[:_SETTLED])
        credits = totals(self._open_credits()[:_SETTLED], local[:_SETTLED])
        is_kept = rows[:, SECONDS] > _LEAST_DIGESTED
        self._digest += list(comparable(rows[is_kept], self._calibration.noise))
        self._credits = np.vstack([self._credits, credits[is_kept]])
        if len(self._digest) > _DIGEST:
            digest = np.array(self._digest)
            labels = merge(digest, -np.inf, _DIGEST).labels
            self._digest, self._credits = list(totals(digest, labels)), totals(self._credits, labels)
        self._open -= _SETTLED
        del self._starts[: -_REMEMBERED - _CONTEXT], self._labels[: -_REMEMBERED - _CONTEXT]
