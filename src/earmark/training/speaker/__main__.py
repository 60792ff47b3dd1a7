"""Train the light speaker model: `python -m earmark.training.speaker DATA OUTPUT [STEPS]`.

Its head goes beside the network, with "-head" after the name.
"""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark.audio.decoding import Samples
from earmark.audio.tdnn import Network
from earmark.speakers.embeddings import HEAD_KIND, light_rows
from earmark.training.speaker.network import train
from earmark.training.speaker.projection import fit_projection, segment_means
from earmark.training.speaker.scenes import scenes
from earmark.training.speaker.voices import speaker_voices

SIZE = 96
SHRINK = 0.5


def add_head(voices: Sequence[Samples], path: Path) -> None:
    """Give a trained network the matrix under which cosines tell voices apart."""
    network = Network(path)

    def rows_of(samples: Samples) -> Samples:
        return np.hstack(light_rows(network, samples))

    segments, speakers = segment_means(scenes(np.random.default_rng(0), voices), rows_of)
    spoken = segments[:, 0] > 0.3
    projection = fit_projection(segments[spoken, 1:] / segments[spoken, :1], speakers[spoken], SIZE, SHRINK)
    save_arrays(path.with_stem(path.stem + "-head"), HEAD_KIND, projection)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    training = speaker_voices(Path(sys.argv[1]))
    train(training, Path(sys.argv[2]), *map(int, sys.argv[3:]))
    add_head(training, Path(sys.argv[2]))
