"""Fit the probe that finds the starts of words in Parakeet's fifth layer.

python -m earmark.training.recognition DATA/speech/librispeech-en/train.jsonl.xz
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark._base.arrays import Array
from earmark.audio.decoding import open_recording
from earmark.recognition.parakeet.engine import FRAME
from earmark.recognition.parakeet.features import log_mel, normalised
from earmark.recognition.parakeet.loading import load_front
from earmark.recognition.parakeet.onsets import KIND, PLACES, PROBE
from earmark.recognition.parakeet.pace import FASTEST, hurried
from earmark.training.corpora import read_rows

_WINDOW = 18.0  # seconds
_BLUR = 0.03  # seconds: the deviation of the bell that stands for an onset
_RIDGE = 0.02  # of each input's variance


def examples(corpus: Path, windows: int) -> Iterator[tuple[Array, Array]]:
    """States and their targets. Each line has `audio`, and `words` as [text, start, end]."""
    for row in read_rows(corpus):
        recording = open_recording(corpus.parent / row["audio"])
        onsets = np.array([word[1] for word in row["words"]])
        for index, start in enumerate(np.linspace(0, recording.duration - _WINDOW, windows)):
            pace = FASTEST if index % 2 else 1.0
            states = load_front()(normalised(hurried(log_mel(recording.samples(start, start + _WINDOW)), pace)))
            places = start + (np.arange(len(states) * PLACES) + 0.5) * FRAME * pace / PLACES
            distances = np.abs(places[:, None] - onsets).min(axis=1)
            yield states, np.exp(-0.5 * (distances / _BLUR) ** 2).reshape(-1, PLACES)


def fit(states: Array, targets: Array) -> dict[str, Array]:
    """By ridge regression."""
    centred = (states - states.mean(axis=0)).astype(float)
    scatter = centred.T @ centred
    weights = np.linalg.solve(scatter + _RIDGE * np.diag(np.diag(scatter)), centred.T @ targets)
    bias = targets.mean(axis=0) - states.mean(axis=0) @ weights
    return {"weights": weights.astype(np.float32, order="C"), "bias": bias.astype(np.float32)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--windows", type=int, default=3, help="of each recording")
    parser.add_argument("--output", type=Path, default=PROBE)
    options = parser.parse_args()
    states, targets = zip(*examples(options.corpus, options.windows), strict=True)
    save_arrays(options.output, KIND, fit(np.concatenate(states), np.concatenate(targets)))


if __name__ == "__main__":
    main()
