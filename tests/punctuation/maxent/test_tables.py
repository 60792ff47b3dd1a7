"""The hashed features, their tables and the two optimisers, each against a plain way to get the same answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from earmark.linear.ngrams import word_hasher
from earmark.linear.weights import Weights
from earmark.punctuation.maxent.curves import Measures
from earmark.punctuation.maxent.question_features import question_logits, sentence_features
from earmark.punctuation.maxent.units import PAPER_TEMPLATES, units_of
from earmark.punctuation.speaker_statistics import run_starts
from earmark.training.learner import Learner, even_batch
from earmark.training.maxent.curves import fit_curves, flat_curves


def columns_of(text):
    return units_of(text.split(), "xx").columns


def random_table(bits, classes, seed=0):
    random = np.random.default_rng(seed)
    slots = np.flatnonzero(random.random(1 << bits) < 0.5)
    logits = random.integers(-60, 60, (len(slots), classes)).astype(np.float32) / 8
    return Weights.from_slots(bits, slots, logits, 1 / 8), dict(
        zip(slots.tolist(), logits - logits[:, :1], strict=True)
    )


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(0, 2**32 - 1), min_size=1, max_size=40), st.integers(6, 10))
def test_a_table_adds_up_as_a_dictionary_does(hashes, bits):
    table, rows = random_table(bits, 3)
    wanted = sum(rows.get(value >> (32 - bits), np.zeros(3)) for value in hashes)
    assert table.total(np.array(hashes, np.uint32)[:, None])[0] == pytest.approx(wanted[1:])


def test_hashes_never_change_since_stored_models_depend_on_them():
    features = columns_of("bom dia às 10").features(["w-1 w0 w1", "s0"], np.array([2]))
    assert features.ravel().tolist() == [1695085722, 718456930]


def test_an_ngram_depends_on_its_words_and_their_order_only():
    features = columns_of("a b c a b d b a").features(["w0 w1"], np.arange(8))[0]
    assert features[0] == features[3]
    assert len(set(features.tolist())) == 7


def test_numbers_of_one_length_look_alike():
    hashes = word_hasher(lambda key: (key,))(["1984", "2031", "31"])[:, 0]
    assert hashes[0] == hashes[1] != hashes[2]


def test_hiding_the_words_ahead_equals_cutting_the_text():
    hidden = columns_of("a b c d e f").features(PAPER_TEMPLATES, np.array([2]), np.array([1]))
    assert (hidden == columns_of("a b c d").features(PAPER_TEMPLATES, np.array([2]))).all()


def test_running_sums_score_sentences_as_their_own_features_do():
    random = np.random.default_rng(1)
    columns = columns_of(" ".join(random.choice(list("abcdefg"), 300)))
    table, last = random_table(12, 2)[0], np.arange(300)
    first = run_starts(random.random(300) < 0.04)
    features, edges = sentence_features(columns, first, last, np.full(300, 3))
    wanted = np.add.reduceat(table.total(features[None])[:, 0], edges[:-1])
    assert question_logits([table], columns, first, last)[:, 1] == pytest.approx(wanted, abs=1e-3)


def test_the_online_learner_finds_each_features_true_odds():
    random = np.random.default_rng(2)
    truth = np.array([[0.985, 0.01, 0.005], [0.2, 0.7, 0.1], [0.3, 0.1, 0.6]])
    kinds = random.integers(0, 3, 60_000)
    labels = (random.random(len(kinds))[:, None] > truth.cumsum(1)[kinds]).sum(1)
    hashes = np.array([1 << 28, 2 << 28, 3 << 28], np.uint32)
    learner = Learner(3, 8, rate=0.5)
    learner.fit(np.arange(len(kinds)), lambda at: even_batch(hashes[kinds[at]][None], labels[at]), (1, 0.05))
    odds = np.exp(np.pad(learner.weights(10, step=1 / 16).total(hashes[None]), ((0, 0), (1, 0))))
    assert odds / odds.sum(1, keepdims=True) == pytest.approx(truth, abs=0.025)


def test_newton_reaches_the_optimum_that_scipy_finds():
    random = np.random.default_rng(3)
    values = random.normal(size=(1500, 2)).astype(np.float32)
    labels = (np.abs(values[:, 0]) + random.normal(size=1500) > 1) * (1 + (values[:, 1] > random.normal(size=1500)))
    measures, offsets = Measures(("a", "b"), values, np.ones(1500, bool)), np.zeros((1500, 3), np.float32)
    flat = flat_curves(measures, ("a", "b"), 3, pieces=3)
    design = flat.ramps(measures).astype(float)

    def loss(weights):
        logits = np.pad(design @ weights.reshape(-1, 2), ((0, 0), (1, 0)))
        return np.square(weights).sum() - log_softmax(logits, 1)[np.arange(1500), labels].sum()

    fitted = fit_curves(flat, measures, offsets, labels, np.ones(1500, np.float32), ridge=2)
    assert loss(fitted.weights) == pytest.approx(minimize(loss, flat.weights.ravel().astype(float)).fun, rel=1e-3)
    assert not fitted.evidence(measures._replace(known=np.zeros(1500, bool))).any()
