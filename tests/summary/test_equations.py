"""Each fast equation against a literal one: dense, in loops, with products where the paper has products."""

import math
from decimal import Decimal
from itertools import combinations, islice

import numpy as np
import pytest
from factories import sentences_of
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import binom

from earmark.settings.summary import SummarySettings
from earmark.summary.budget import Budget
from earmark.summary.collection import retrieval
from earmark.summary.collection.index import Collection, build_index
from earmark.summary.document import Document
from earmark.summary.methods import feedback, graphs, ilp, selection, vector_space
from earmark.summary.methods.clusters import Clusters
from earmark.summary.methods.language_models import log_posterior
from earmark.summary.ranker.coverage import binomial_tails

NOUNS = "ferry bridge council seal library storm harbour cable island school beach boat".split()
PAPER = {"smoothing": 0.4, "neighbours": 2, "feedback_clusters": 2, "feedback_weight": 0.3, "feedback_documents": 3}


def texts(seed, count, nouns):
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(nouns, random.integers(3, 9))).capitalize() + "." for _ in range(count)]


@pytest.fixture(params=[0, 1, 2])
def document(request):
    """With a sentence that shares no term, and one that has none."""
    return Document(sentences_of(" ".join([*texts(request.param, 9, NOUNS), "Zebras graze.", "It is so."])))


def dense(matrix):
    return matrix.sparse().toarray()


def ml(counts):
    return counts / (counts.sum() or 1)


def generates(model, counts, background, smoothing=PAPER["smoothing"]):
    """Eq. 2"""
    smoothed = (1 - smoothing) * model + smoothing * background
    return math.prod(Decimal(p) ** int(count) for p, count in zip(smoothed, counts, strict=True))


def cosines(document):
    counts = dense(document.counts)
    weights = counts * np.log((len(counts) + 1) / (counts > 0).sum(0))
    return np.array([[a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1) for b in weights] for a in weights])


def best(scores, count):
    return sorted(scores, key=lambda item: (-round(float(scores[item]), 9), item))[:count]


def clusters_of(document):
    rows = enumerate(cosines(document))
    return [[i, *best({j: c for j, c in enumerate(row) if c and j != i}, PAPER["neighbours"])] for i, row in rows]


def retrieved(sentence, candidates, background, count):
    shared = {j: text for j, text in enumerate(candidates) if text @ sentence}
    return best({j: generates(ml(text), sentence, background).ln() for j, text in shared.items()}, count)


def internal_feedback(document, i):
    counts, clusters = dense(document.counts), clusters_of(document)
    top = retrieved(counts[i], [counts[c].sum(0) for c in clusters], document.background, PAPER["feedback_clusters"])
    return [counts[j] for cluster in top for j in clusters[cluster] if j != i]


def relevance_model(sentence, given, background):
    """Eq. 3"""
    weights = [generates(ml(text), sentence, background) for text in given]
    return sum(float(weight / sum(weights)) * ml(text) for weight, text in zip(weights, given, strict=True))


def mixture_model(_, given, background, alpha=0.5):
    counts = sum(given)
    model = ml(counts)
    for _ in range(feedback.EM_STEPS):
        model = ml(counts * (1 - alpha) * model / ((1 - alpha) * model + alpha * background))
    return model


def likelihood(document, own, models):
    """`models` are feedback models with their shares."""
    mixed = ml(own) + sum(PAPER["feedback_weight"] * share * (model[: len(own)] - ml(own)) for share, model in models)
    return float(generates(mixed, dense(document.counts).sum(0), document.background).ln())


def test_document_likelihood(document):
    counts = dense(document.counts)
    assert log_posterior(document, SummarySettings(method="dlm", **PAPER), None) == pytest.approx(
        [likelihood(document, row, []) for row in counts]
    )
    dirichlet = [counts.sum(0) @ np.log((row + 20 * document.background) / (row.sum() + 20)) for row in counts]
    assert log_posterior(document, SummarySettings(method="dlm", dirichlet=20), None) == pytest.approx(dirichlet)


def test_prior(document):
    counts, clusters = dense(document.counts), clusters_of(document)
    overlaps = [sum(i in cluster for cluster in clusters) for i in range(document.size)]
    generated = [generates(ml(counts[c].sum(0)), counts.sum(0), document.background) for c in clusters]
    products = [overlap * chance for overlap, chance in zip(overlaps, generated, strict=True)]
    prior = np.array([float((product / sum(products)).ln()) for product in products])
    plain = log_posterior(document, SummarySettings(method="dlm", **PAPER), None)
    assert log_posterior(document, SummarySettings(method="dlm+prior", **PAPER), None) == pytest.approx(plain + prior)

    normalised = Clusters(document, SummarySettings(prior="normalised", **PAPER)).log_prior() / counts.sum()
    expected = 0.03 * np.log(overlaps) + 0.2 * np.array([float(chance.ln()) for chance in generated]) / counts.sum()
    assert np.diff(normalised) == pytest.approx(np.diff(expected))


@pytest.mark.parametrize(("method", "estimate"), [("irm", relevance_model), ("ismm", mixture_model)])
def test_internal_feedback(document, method, estimate, monkeypatch):
    monkeypatch.setattr("earmark.summary.methods.language_models._BLOCK", 5)
    expected = []
    for i, own in enumerate(dense(document.counts)):
        given = internal_feedback(document, i)
        expected.append(likelihood(document, own, [(1, estimate(own, given, document.background))] if given else []))
    assert log_posterior(document, SummarySettings(method=method, **PAPER), None) == pytest.approx(expected)


@pytest.mark.parametrize("share", [1, 0.3])
@pytest.mark.parametrize(("name", "estimate"), [("rm", relevance_model), ("smm", mixture_model)])
def test_external_feedback_alone_and_combined(document, name, estimate, share, tmp_path):
    archive = texts(7, 15, [*NOUNS[:9], "volcano", "tulip"])
    build_index(archive, "en", tmp_path / "index")
    both = Document(sentences_of(" ".join([document.transcript.text, *archive])))
    counts, external = np.split(dense(both.counts), [document.size])
    background = (external.sum(0) + 100_000 * both.background) / (external.sum() + 100_000)
    collection, width = Collection(tmp_path / "index"), len(document.terms)
    document.background = collection.background(document)
    assert document.background == pytest.approx(background[:width])
    expected = []
    for i, own in enumerate(counts):
        outer = list(external[retrieved(own, external, background, PAPER["feedback_documents"])])
        inner = internal_feedback(document, i)
        models = [(share, estimate(own, outer, background))] if outer else []
        models += [(1 - share, estimate(own[:width], inner, background[:width]))] if inner else []
        expected.append(likelihood(document, own[:width], models))
    settings = SummarySettings(
        method=name if share == 1 else f"{name}+i{name}", collection="", external_share=share, **PAPER
    )
    assert log_posterior(document, settings, collection) == pytest.approx(expected)


def test_em_reaches_the_maximum_of_equation_4(document):
    settings, background = SummarySettings(**PAPER), ml(np.arange(1.0, len(document.terms) + 1))
    source = feedback.Feedback(Clusters(document, settings).feedback(), document.counts, background, settings)
    counts = sum(internal_feedback(document, 0))

    def log_likelihood(model):
        return counts @ np.log(0.5 * model + 0.5 * background)

    optimum = -minimize(lambda logits: -log_likelihood(softmax(logits)), np.zeros(len(counts))).fun
    assert log_likelihood(source.mixture_model(slice(0, 1)).toarray()[0]) == pytest.approx(optimum, rel=1e-3)


def walk(edges):
    size = len(edges)
    steps = np.array([row / row.sum() if row.sum() else np.full(size, 1 / size) for row in edges])
    return np.linalg.solve(np.eye(size) - 0.85 * steps.T, np.full(size, 0.15 / size))


def test_graphs_and_vectors(document):
    similar, weights = cosines(document), dense(document.weights)
    assert graphs.markov_random_walk(document) == pytest.approx(walk(similar - np.diag(np.diag(similar))), abs=1e-6)
    assert graphs.lexrank(document, 0.3) == pytest.approx(walk(similar > 0.3), abs=1e-6)
    whole = weights.sum(0)
    assert vector_space.vsm(document) == pytest.approx(
        [row @ whole / (np.linalg.norm(row) * np.linalg.norm(whole) or 1) for row in weights]
    )


@pytest.mark.parametrize("topics", [3, 50], ids=["sparse", "dense"])
def test_lsa(document, topics, monkeypatch):
    monkeypatch.setattr(vector_space, "_TOPICS", topics)
    chosen = []
    for vector in np.abs(np.linalg.svd(dense(document.weights))[0].T[:3]):
        chosen += best({i: value for i, value in enumerate(vector) if i not in chosen}, 1)
    assert [row for row, _ in islice(vector_space.lsa(document, 1), 3)] == chosen


def test_greedy_selections(document):
    similar, relevance, rows = cosines(document), np.linspace(0, 1, document.size), range(document.size)

    def margin(i, chosen):
        return 0.4 * relevance[i] - 0.6 * max((similar[i, j] for j in chosen), default=0)

    def cut(chosen):
        return sum(similar[i, j] * (-4 if j in chosen else 1) for i in chosen for j in rows if i != j)

    def gain(i, chosen):
        return (cut([*chosen, i]) - cut(chosen)) / document.lengths[i] ** 0.3

    for value, ranking in (
        (margin, selection.marginal_relevance(document, relevance, 0.6)),
        (gain, selection.submodular(document, 1)),
    ):
        chosen = []
        for row, score in ranking:
            assert score == pytest.approx(value(row, chosen), abs=1e-9)
            assert score == pytest.approx(max(value(i, chosen) for i in rows if i not in chosen), abs=1e-9)
            chosen.append(row)
        assert sorted(chosen) == list(rows)


def test_ilp_finds_what_brute_force_does(document):
    holds, rows = dense(document.counts) > 0, np.arange(document.size)
    weights, budget = (
        ilp.concept_weights(document, np.ones(document.size)),
        Budget(document, SummarySettings(ratio=0.2)),
    )
    sets = (list(rows) for size in range(6) for rows in combinations(range(document.size), size))
    most = max(weights @ holds[s].any(0) for s in sets if document.lengths[s].sum() <= budget.limits[0])
    found = ilp.best_cover(document, weights, rows, budget, 30)
    assert weights @ holds[found].any(0) == most
    assert document.lengths[found].sum() <= budget.limits[0]


def test_search_is_the_same_in_blocks_and_keeps_the_best_postings_when_capped(monkeypatch):
    vectors = Document(sentences_of(" ".join(texts(0, 400, NOUNS)))).vectors

    def search():
        return retrieval.top_matches(vectors, vectors.transposed.sparse(), 3, others=True).toarray()

    exact = search()
    monkeypatch.setattr(retrieval, "_BLOCK", 5000)
    assert np.array_equal(search(), exact)
    monkeypatch.setattr(retrieval, "_MOST_PRODUCTS", 150_000)
    assert 0.8 * exact.sum() < search().sum() < exact.sum()


def test_binomial_tails():
    trials, chances = np.array([1, 4, 3000, 2]), np.array([0.3, 0.98, 0.4, 1e-6])
    expected = np.concatenate([binom.sf(np.arange(n), n, p) for n, p in zip(trials, chances, strict=True)])
    assert binomial_tails(trials, chances) == pytest.approx(expected, abs=1e-8)
