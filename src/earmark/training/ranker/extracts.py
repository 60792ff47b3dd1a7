"""Fit the logistic models of people's long extracts."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import vstack
from scipy.special import expit

from earmark._base.arrays import Array
from earmark.summary.background import background_of
from earmark.summary.chapters.cohesion import cohesive_edges
from earmark.summary.document import Document
from earmark.summary.ranker.extracts import Ranker, conversation_inputs, general_inputs, word_inputs
from earmark.summary.ranker.features import Features, sentence_features
from earmark.summary.terms import hashes_of, is_content
from earmark.training.corpora import read_rows, sentences_of

GENERAL_PENALTY, CONVERSATION_PENALTY, WORD_PENALTY = 0.03, 0.003, 1e-4  # L2, beside the mean loss of a word
MANDARIN_SHARE = 0.6  # of the general model
RECOGNISED_WEIGHT = 0.5  # of the recogniser's text beside the manual one
LEAST_COUNT, LEAST_PROBABILITY, MOST_KEYNESS = 15, 5e-5, 4  # of a word that may have a weight


class Example(NamedTuple):
    document: Document
    features: Features
    chosen: Array  # the share of people who chose each sentence
    weights: Array


def read_examples(path: Path, key: str = "sentences", weight: float = 1) -> list[Example]:
    examples = []
    for row in read_rows(path):
        document = Document(sentences_of(row[key], row["lang"]))
        if document.terms:
            chosen = np.mean([np.isin(document.indexes, extract) for extract in row["extracts"]], 0)
            features = sentence_features(document, cohesive_edges(document))
            examples.append(Example(document, features, chosen, weight * document.lengths))
    return examples


def fit(inputs: Any, examples: Sequence[Example], penalty: float, offsets: Array | float = 0) -> Array:
    """Logistic regression in which a sentence counts by its words, as it does in a summary."""
    chosen = np.concatenate([example.chosen for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    weights /= weights.mean()

    def loss(model: Array) -> tuple[float, Array]:
        odds, shrink = inputs @ model + offsets, penalty * len(chosen) * model
        value = weights @ (np.logaddexp(0, odds) - chosen * odds) + shrink @ model / 2
        return value, inputs.T @ (weights * (expit(odds) - chosen)) + shrink

    found = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 60})
    return np.asarray(found.x, np.float32)


def _with_bias(inputs: Sequence[Array]) -> Array:
    return np.pad(np.vstack(inputs), ((0, 0), (0, 1)), constant_values=1)


def fit_general(examples: Sequence[Example]) -> Array:
    return fit(_with_bias([general_inputs(example.features) for example in examples]), examples, GENERAL_PENALTY)


def common_words(examples: Sequence[Example]) -> Array:
    """Function words, and words no commoner here than in English at large: not those of the corpus's one subject."""
    counts: Counter[str] = Counter()
    function_words = set()
    for document in (example.document for example in examples):
        counts.update(document.stems[key] for key in document.token_keys.tolist())
        function_words |= {s for key, s in zip(document.keys, document.stems, strict=True) if not is_content(key, "en")}
    hashes, times = hashes_of(counts), np.array(list(counts.values()))
    listed, general = np.array([stem in function_words for stem in counts]), background_of(hashes, "en", times)
    plain = (general > LEAST_PROBABILITY) & (times / times[~listed].sum() < MOST_KEYNESS * general)
    return np.unique(hashes[(times >= LEAST_COUNT) & (listed | plain)])


def train_ranker(manual: list[Example], recognised: list[Example], mandarin: list[Example]) -> Ranker:
    meetings, vocabulary = manual + recognised, common_words(manual)
    inputs = _with_bias([conversation_inputs(example.features) for example in meetings])
    conversation = fit(inputs, meetings, CONVERSATION_PENALTY)
    said = vstack([word_inputs(example.document, vocabulary).sparse() for example in meetings], format="csr")
    words = fit(said, meetings, WORD_PENALTY, inputs @ conversation)
    general = (1 - MANDARIN_SHARE) * fit_general(manual) + MANDARIN_SHARE * fit_general(mandarin)
    return Ranker(general, conversation, vocabulary, words)


def read_corpora(data: Path) -> tuple[list[Example], list[Example], list[Example]]:
    """VCSum has no train split, so its dev split is learnt from, as whole meetings and as single topics."""
    ami = data / "summaries/ami/train.jsonl.xz"
    mandarin = [e for name in ("vcsum", "vcsum-topics") for e in read_examples(data / f"summaries/{name}/dev.jsonl.xz")]
    return read_examples(ami), read_examples(ami, "asr_sentences", RECOGNISED_WEIGHT), mandarin
