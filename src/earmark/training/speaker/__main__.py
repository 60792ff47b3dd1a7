"""Train the light speaker model: `python -m earmark.training.speaker DATA OUTPUT [STEPS]`.

Its head goes beside the network, with "-head" after the name.
"""

import logging
import sys
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark.audio.decoding import Samples
from earmark.audio.tdnn import Network
from earmark.speakers.embeddings import HEAD_KIND, light_rows
from earmark.training.speaker.network import train
from earmark.training.speaker.projection import Segments, fit_projection, segment_means
from earmark.training.speaker.scenes import all_scenes
from earmark.training.speaker.voices import Voices, speaker_voices

SIZE = 40
SHRINK = 0.2
_SPOKEN = 0.3  # the share of speech from which a segment is learnt from


def add_head(voices: Voices, path: Path) -> None:
    """Give a trained network the matrix under which cosines tell voices apart."""
    network = Network(path)

    def rows_of(samples: Samples) -> Samples:
        return np.hstack(light_rows(network, samples))

    rows, speakers, turns = segment_means(all_scenes(np.random.default_rng(0), voices.sounds), rows_of)
    spoken = rows[:, 0] > _SPOKEN
    segments = Segments(rows[spoken, 1:] / rows[spoken, :1], speakers[spoken], turns[spoken])
    projection = fit_projection(segments, voices.languages, SIZE, SHRINK)
    save_arrays(path.with_stem(path.stem + "-head"), HEAD_KIND, projection)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    training = speaker_voices(Path(sys.argv[1]))
    train(training.sounds, Path(sys.argv[2]), *map(int, sys.argv[3:]))
    add_head(training, Path(sys.argv[2]))
