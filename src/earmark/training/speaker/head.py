"""Train the speaker head on Parakeet's states: `python -m earmark.training.speaker.head DATA OUTPUT`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark._base.arrays import Array
from earmark.audio.decoding import Samples
from earmark.audio.spectra import Floats
from earmark.recognition.parakeet.pace import FASTEST
from earmark.speakers.embeddings import HEAD_KIND, parakeet_states
from earmark.training.speaker.projection import by_speaker, fit_projection, segment_means
from earmark.training.speaker.scenes import scenes
from earmark.training.speaker.voices import speaker_voices

SIZE = 64
CONTEXT_SIZE = 256  # directions in which a window's mean state is read
SHRINK = 2.0
RIDGE = 0.05
TRUST = 0.6  # of the context's correction: all of it would also take out much of a voice that is alone in its window


def _with_context(samples: Samples, pace: float = 1) -> Floats:
    """Each frame's state, beside the window's mean state."""
    states = parakeet_states(samples, pace)
    return np.hstack([states, np.broadcast_to(states.mean(axis=0), states.shape)])


def fit_head(segments: Floats, contexts: Floats, speakers: Array) -> dict[str, Array]:
    """A projection of the states, and a regression from a window's mean state to how it shifts a voice."""
    projection = fit_projection(segments, speakers, CONTEXT_SIZE, SHRINK)
    wide = projection["matrix"]
    matrix = wide[:, :SIZE].copy()
    _, shifts = by_speaker(segments @ matrix, speakers)
    _, causes = by_speaker(contexts @ wide, speakers)
    regression = np.linalg.solve(causes.T @ causes + RIDGE * len(causes) * np.eye(CONTEXT_SIZE), causes.T @ shifts)
    return {"mean": projection["mean"], "matrix": matrix, "context": (TRUST * wide @ regression).astype(np.float32)}


def train(voices: Sequence[Samples], output: Path) -> None:
    """Three passes: the voices, the voices slowed into new ones, and at the recogniser's pace on changing lines."""
    passes = (
        segment_means(scenes(np.random.default_rng(0), voices), _with_context),
        segment_means(scenes(np.random.default_rng(1), voices, speed=1), _with_context),
        segment_means(
            scenes(np.random.default_rng(2), voices, parts=1, shared=False), partial(_with_context, pace=FASTEST)
        ),
    )
    rows, speakers = map(np.concatenate, zip(*passes, strict=True))
    segments, contexts = np.hsplit(rows, 2)
    save_arrays(output, HEAD_KIND, fit_head(segments, contexts, speakers))


if __name__ == "__main__":
    train(speaker_voices(Path(sys.argv[1])), Path(sys.argv[2]))
