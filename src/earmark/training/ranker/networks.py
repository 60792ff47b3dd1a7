"""From labelled transcripts to the summary's networks."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

import numpy as np

from earmark._base.arrays import Array
from earmark._base.files import cache_folder, replacing
from earmark.punctuation.neural.shipped import LOWER_LAYERS
from earmark.summary.network import neighbours, probabilities
from earmark.summary.ranker.encoder import sentence_vectors
from earmark.summary.ranker.evidence import Evidence
from earmark.summary.weights import Networks
from earmark.training.ranker.fitting import Recipe, fit_network
from earmark.training.ranker.labels import Labelled
from earmark.training.ranker.sentences import (
    PAIRS,
    SENTENCES,
    Example,
    bulletins,
    fit_sentences,
    pair_rows,
    sentence_rows,
)
from earmark.training.ranker.titles import Titled, fit_titles, titled_chapters

BULLETINS = 0.6  # for each labelled transcript
WITHOUT_SALIENCE = 4  # one transcript in so many is titled as the paper's methods must, knowing no key sentence


def encoded_examples(transcripts: Iterable[Labelled]) -> list[Example]:
    """Encoding takes most of the training's time, so its results are kept in the cache."""
    examples = []
    for labels in transcripts:
        key = f"{LOWER_LAYERS} {labels.document.sentences} {labels.document.transcript.text}"
        name = sha256(key.encode()).hexdigest()
        path = cache_folder() / "sentence-vectors" / f"{name}.npy"
        if not path.exists():
            with replacing(path) as temporary, temporary.open("wb") as file:
                np.save(file, sentence_vectors(labels.document))
        examples.append(Example(labels, np.load(path)))
    return examples


def _mean_vector(examples: Sequence[Example]) -> Array:
    means = [np.average(encoded, 0, labels.document.english_lengths) for labels, encoded in examples]
    return np.asarray(np.mean(means, 0), np.float32)


def train_networks(examples: Sequence[Example], recipe: Recipe = SENTENCES) -> Networks:
    codes = sorted({labels.document.code for labels, _ in examples})
    usual = {code: _mean_vector([each for each in examples if each.labels.document.code == code]) for code in codes}
    rows, pairs = [], []
    for labels, encoded in [*examples, *bulletins(examples, round(BULLETINS * len(examples)))]:
        evidence = Evidence(labels.document, encoded, usual)
        rows.append(sentence_rows(labels, evidence))
        if labels.points.any():
            pairs.append(pair_rows(labels, evidence))
    sentences = fit_sentences(rows, list(evidence.named_inputs()), recipe)

    chapters: list[Titled] = []
    for number, ((labels, _), own) in enumerate(zip(examples, rows, strict=False)):
        key = probabilities(sentences, own.inputs.astype(np.float32), neighbours([len(own.inputs)]))[:, 0]
        salience = key if number % WITHOUT_SALIENCE else None
        chapters += titled_chapters(labels.document, labels.edges, labels.titles, salience)
    return Networks(usual, sentences, fit_network(pairs, PAIRS), *fit_titles(chapters))
