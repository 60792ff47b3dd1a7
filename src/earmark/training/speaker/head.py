"""Train the speaker head on Parakeet's states: `python -m earmark.training.speaker.head DATA OUTPUT`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark._base.arrays import Array
from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats
from earmark.recognition.parakeet.pace import FASTEST, may_hurry
from earmark.speakers.embeddings import HEAD_KIND, parakeet_states
from earmark.training.speaker.projection import Segments, deviations, fit_projection, segment_means
from earmark.training.speaker.scenes import all_scenes
from earmark.training.speaker.voices import Voices, speaker_voices

SIZE = 64
CONTEXT_SIZE = 256  # directions in which a window's mean state is read
SHRINK = 0.5
RIDGE = 0.5
TRUST = 0.65  # of the context's correction: all of it would also take out much of a voice that is alone in its window


def _with_context(rng: np.random.Generator, samples: Samples) -> Floats:
    """Each frame's state, beside the window's mean state. Half the windows are hurried, as the recogniser's are."""
    is_hurried = may_hurry(len(samples) / RATE) and rng.random() < 0.5
    states = parakeet_states(samples, FASTEST if is_hurried else 1)
    return np.hstack([states, np.broadcast_to(states.mean(axis=0), states.shape)])


def fit_head(segments: Segments, contexts: Floats, languages: Sequence[str]) -> dict[str, Array]:
    """A projection of the states, and a regression from a window's mean state to how it shifts a voice."""
    projection = fit_projection(segments, languages, CONTEXT_SIZE, SHRINK)
    wide = projection["matrix"]
    matrix = wide[:, :SIZE].copy()
    shifts = deviations(segments.rows @ matrix, segments.speakers)
    causes = deviations(contexts @ wide, segments.speakers)
    regression = np.linalg.solve(causes.T @ causes + RIDGE * len(causes) * np.eye(CONTEXT_SIZE), causes.T @ shifts)
    return {"mean": projection["mean"], "matrix": matrix, "context": (TRUST * wide @ regression).astype(np.float32)}


def train(voices: Voices, output: Path) -> None:
    rng = np.random.default_rng(0)
    segments = segment_means(all_scenes(rng, voices.sounds), partial(_with_context, rng))
    states, contexts = np.hsplit(segments.rows, 2)
    save_arrays(output, HEAD_KIND, fit_head(segments._replace(rows=states), contexts, voices.languages))


if __name__ == "__main__":
    train(speaker_voices(Path(sys.argv[1])), Path(sys.argv[2]))
