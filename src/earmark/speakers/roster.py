"""The speakers of a stream, who keep their names while the clusters are made again and again."""

import numpy as np

from earmark.audio.spectra import Floats
from earmark.speakers.paths import Labels
from earmark.speakers.voiceprints import SECONDS, means

_DRIFT = 0.15  # how much less similar to a known speaker a cluster may be than voices are within it
_NEWCOMER = 1.2  # seconds that a new speaker must have spoken, since a name that has gone out cannot be taken back
_CONTINUITY = 0.3  # added to a cluster's similarity with the speaker that its cells had
_NAMED = 0.1  # and with a speaker that has been named


class Roster:
    def __init__(self, same: float, most: int) -> None:
        """`same` is the similarity from which two clusters are one voice."""
        self._least, self._most = same - _DRIFT, most
        self.voices: list[Floats] = []  # of each speaker, as last heard
        self._names: dict[int, str] = {}

    def name(self, speaker: int) -> str:
        """S1, S2... in the order of asking."""
        return self._names.setdefault(speaker, f"S{len(self._names) + 1}")

    def recognise(self, clusters: Floats, cells: Labels, had: Labels) -> Labels:
        """Which speaker each cluster is: the best that no better suited one has taken, or a new one.

        Of some recent cells, `cells` gives the clusters, and `had` the speakers until now.
        """
        voices = means(clusters)
        suits = self._suitability(voices, cells, had)
        is_full = len(self.voices) + len(voices) > self._most
        is_possible = (suits > self._least) | is_full
        best_first = np.argwhere(is_possible)[np.argsort(-suits[is_possible])]
        speakers = np.full(len(voices), -1)
        for cluster, speaker in best_first.tolist():
            if speakers[cluster] < 0 and speaker not in speakers:
                speakers[cluster] = speaker
                self.voices[speaker] = voices[cluster]
        for cluster in np.flatnonzero(speakers < 0):
            if clusters[cluster, SECONDS] < _NEWCOMER and suits.size:
                speakers[cluster] = suits[cluster].argmax()
            else:
                speakers[cluster] = len(self.voices)
                self.voices.append(voices[cluster])
        return speakers

    def _suitability(self, voices: Floats, cells: Labels, had: Labels) -> Floats:
        """Of each cluster to each speaker."""
        suits = voices @ np.reshape(self.voices, (-1, voices.shape[1])).T
        shared_cells = np.zeros_like(suits)
        np.add.at(shared_cells, (cells, had), 1)
        suits += _CONTINUITY * shared_cells / np.maximum(shared_cells.sum(axis=1, keepdims=True), 1)
        suits[:, list(self._names)] += _NAMED
        return np.asarray(suits, np.float32)
