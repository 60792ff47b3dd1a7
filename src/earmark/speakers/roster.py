"""The speakers of a stream, who keep their names while the clusters are made again and again."""

import numpy as np

from earmark.audio.spectra import Floats
from earmark.speakers.paths import Labels
from earmark.speakers.voiceprints import SECONDS, means

_NEWCOMER = 1.2  # seconds that a new speaker must have spoken, since a name that has gone out cannot be taken back
_ESTABLISHED = 5.0  # seconds from which a speaker is no passing mistake


class Roster:
    def __init__(self, most: int) -> None:
        self._most = most
        self._names: dict[int, str] = {}

    def name(self, speaker: int) -> str:
        """S1, S2... in the order of asking."""
        return self._names.setdefault(speaker, f"S{len(self._names) + 1}")

    def recognise(self, clusters: Floats, credits: Floats) -> Labels:
        """Which speaker each cluster is. `credits` are the seconds of each that have gone to each speaker so far.

        A speaker stays with the cluster that has most of their speech, so that earlier captions stay right.
        """
        speakers = np.full(len(clusters), -1)
        is_credited = credits > 0
        for cluster, speaker in np.argwhere(is_credited)[np.argsort(-credits[is_credited])].tolist():
            if speakers[cluster] < 0 and speaker not in speakers:
                speakers[cluster] = speaker
        # The names of passing mistakes are used again, or they would pile up.
        is_established = credits.sum(axis=0)[: self._most] >= _ESTABLISHED
        free = [speaker for speaker in np.argsort(is_established, kind="stable").tolist() if speaker not in speakers]
        voices = means(clusters)
        for cluster in np.argsort(-clusters[:, SECONDS]).tolist():
            placed = np.flatnonzero(speakers >= 0)
            if cluster in placed:
                continue
            if free and (clusters[cluster, SECONDS] >= _NEWCOMER or not len(placed)):
                speakers[cluster] = free.pop(0)
            else:
                speakers[cluster] = speakers[placed[np.argmax(voices[placed] @ voices[cluster])]]
        return speakers
