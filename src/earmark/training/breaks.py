"""Learning where captioners break: python -m earmark.training.breaks CAPTIONS.jsonl.xz FOLDER

A row of the corpus is an English video's `cues`, each a list of lines.
"""

import argparse
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.model_files import write_model
from earmark.languages.tokens import split_words
from earmark.linear.ngrams import Columns, Indexes
from earmark.linear.weights import Weights
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles.breaks.features import TEMPLATES, break_columns, read_tokens
from earmark.subtitles.breaks.units import make_units
from earmark.subtitles.pace import Pacer
from earmark.subtitles.styles import style_for
from earmark.training.corpora import read_rows

_BITS, _STEP = 20, 1 / 32
_LOOSENESS = 0.1  # the inverse of the weights' penalty, chosen by cross-validation over videos


class Video(NamedTuple):
    columns: Columns
    inside: Indexes  # the units that end no sentence
    broken: NDArray[np.bool_]  # for each of those, whether a line ends with it


def read_video(cues: Sequence[Sequence[str]]) -> Video:
    style = style_for("en", SubtitleSettings())
    lines = [split_words(line) for cue in cues for line in cue]
    units = make_units(Pacer(style).place([word for line in lines for word in line]), style)
    inside = np.flatnonzero(~units.closes)
    broken = np.isin(units.edges[1:], list(accumulate(map(len, lines))))
    return Video(break_columns(units, read_tokens(units, style.language), style), inside, broken[inside])


def train_breaks(videos: Sequence[Video]) -> dict[str, Weights]:
    """A logistic model for each set of templates."""
    from scipy.sparse import csr_array
    from sklearn.linear_model import LogisticRegression

    models = {}
    for name, templates in TEMPLATES.items():
        hashes = np.concatenate([video.columns.features(templates, video.inside).T for video in videos])
        slots, columns = np.unique(hashes.ravel() >> (32 - _BITS), return_inverse=True)
        starts = np.arange(0, hashes.size + 1, len(templates), dtype=np.int32)
        features = csr_array((np.ones(hashes.size), columns.astype(np.int32), starts))
        learner = LogisticRegression(C=_LOOSENESS, fit_intercept=False, max_iter=300)
        weights = learner.fit(features, np.concatenate([video.broken for video in videos])).coef_.T
        models[name] = Weights.from_slots(_BITS, slots.astype(np.int64), np.pad(weights, ((0, 0), (1, 0))), _STEP)
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captions", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    trained = train_breaks([read_video(row["cues"]) for row in read_rows(args.captions)])
    arrays = {key: array for name, model in trained.items() for key, array in model.to_arrays(name).items()}
    write_model(args.folder, "breaks", {"corpus": "captions of the Hugging Face course (Apache-2.0)"}, arrays)


if __name__ == "__main__":
    main()
