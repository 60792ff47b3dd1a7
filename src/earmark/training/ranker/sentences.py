"""Fit the networks that read sentences: key, usable and opening a chapter; and telling the same point."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.document import Document
from earmark.summary.ranker.evidence import Evidence
from earmark.training.corpora import sentences_of
from earmark.training.ranker.fitting import Recipe, Rows, fit_network
from earmark.training.ranker.labels import Labelled
from earmark.transcript import join_words

SENTENCES = Recipe(width=64, blocks=3, epochs=6, members=6, decay=1.5)
PAIRS = Recipe(width=8, blocks=0, epochs=6, rate=0.02, decay=0, dropout=0)
MINOR_POINT = 0.65  # the target of a sentence that tells only a point of weight 1
TASK_WEIGHTS = (2.0, 1.0, 2.0)  # key, usable, opens
# A transcript may lack speakers, times or marks, and most that were labelled with speakers are of two genres.
OPTIONAL = ("turn", "in turn", "speaker", "rate", "pause", "own pause")
WITHOUT_OPTIONAL, VECTOR_DROPOUT = 0.4, 0.3
MOST_STORIES, STORY_WORDS = 7, (45, 260)


class Example(NamedTuple):
    labels: Labelled
    encoded: Array  # its sentence vectors


def bulletin(examples: Sequence[Example], random: np.random.Generator) -> Example:
    """The openings of chapters from unrelated transcripts, one after another, since none that is labelled is news.

    A script has little idle talk, so a share of the sentences that are not usable is left out.
    """
    texts: list[str] = []
    encoded, usable, edges = [], [], [0]
    idle_share = random.random() ** 2
    for number in random.choice(len(examples), random.integers(MOST_STORIES) + 1):
        labels, vectors = examples[number]
        document = labels.document
        rows = np.arange(*list(pairwise(labels.edges))[random.integers(len(labels.titles))])
        kept = labels.usable[rows] | (random.random(len(rows)) < idle_share)
        rows = rows[kept] if kept.any() else rows
        rows = rows[: np.searchsorted(np.cumsum(document.english_lengths[rows]), random.uniform(*STORY_WORDS)) + 1]
        texts += [join_words(document.transcript.words_of(document.sentences[row])) for row in rows]
        encoded.append(vectors[rows])
        usable.append(labels.usable[rows])
        edges.append(len(texts))
    joined = Document(sentences_of(texts, document.code))
    no_points = np.zeros((0, joined.size))
    return Example(Labelled("bulletin", joined, no_points, np.concatenate(usable), edges, []), np.concatenate(encoded))


def bulletins(examples: Sequence[Example], count: int) -> list[Example]:
    random = np.random.default_rng(0)
    codes = [example.labels.document.code for example in examples]
    by_language = {code: [each for each in examples if each.labels.document.code == code] for code in set(codes)}
    return [bulletin(by_language[code], random) for code in random.choice(codes, count)]


def sentence_rows(labels: Labelled, evidence: Evidence) -> Rows:
    """A longer sentence counts for more, as it does in a summary."""
    document = labels.document
    key = np.interp(labels.points.max(0, initial=0), [0, 1, 2], [0, MINOR_POINT, 1])
    opens = np.isin(np.arange(document.size), labels.edges[1:])
    by_length = np.sqrt(document.english_lengths / 20)
    weights = np.column_stack([by_length * labels.points.any(), by_length, np.arange(document.size) > 0])
    targets = np.column_stack([key, labels.usable, opens])
    return Rows(evidence.inputs().astype(np.float16), targets, weights * TASK_WEIGHTS)


def fit_sentences(rows: Sequence[Rows], names: Sequence[str], recipe: Recipe = SENTENCES) -> dict[str, Array]:
    """`names` are those of the inputs that come before the vectors."""
    optional = np.flatnonzero([name.startswith(OPTIONAL) for name in names])

    def noise(width: int, random: np.random.Generator) -> Array:
        factors = (random.random(width) > VECTOR_DROPOUT) / (1 - VECTOR_DROPOUT)
        factors[: len(names)] = 1
        factors[optional] = random.random() > WITHOUT_OPTIONAL
        return factors

    return fit_network(rows, recipe, noise)


def pair_rows(labels: Labelled, evidence: Evidence) -> Rows:
    """Every pair of key sentences."""
    keys = np.flatnonzero(labels.points.any(0))
    tells = labels.points[:, keys] > 0
    different = ~np.eye(len(keys), dtype=bool).ravel()
    inputs = np.vstack([evidence.likeness(row, keys) for row in keys.tolist()])[different]
    same = (tells.T @ tells).reshape(-1, 1)[different]
    return Rows(inputs, same, np.ones(same.shape))
