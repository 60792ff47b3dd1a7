import json
import lzma

import numpy as np
import pytest
from factories import ROOT

from earmark.errors import InputError
from earmark.summary.network import neighbours, probabilities
from earmark.summary.weights import Networks, shipped_networks
from earmark.training.ranker.labels import read_labelled

torch = pytest.importorskip("torch")

from earmark.training.ranker.fitting import Recipe, Rows, fit_network  # noqa: E402
from earmark.training.ranker.networks import encoded_examples, train_networks  # noqa: E402

SAID = ["Good evening. ", "The bridge closes in March. ", "Repairs will cost four million. ", "Heavy rain is coming."]
LABELS = {
    "lang": "en",
    "points": [{"weight": 2, "sentences": [0, 1]}, {"weight": 1, "sentences": [2]}],
    "usable": [],
    "chapters": [{"index": 0, "title": "Bridge repairs"}, {"index": 2, "title": "Heavy rain"}],
}


@pytest.fixture
def labels(tmp_path):
    """The same excerpt, which leaves out the greeting, of a corpus of each shape."""
    rows = {
        "text": ({"text": "".join(SAID)}, [len(text) for text in SAID]),
        "words": ({"words": [[token, 0, 1, "A"] for token in "".join(SAID).split()]}, [2, 5, 5, 4]),
        "sentences": ({"sentences": [{"text": text} for text in SAID]}, [1, 1, 1, 1]),
    }
    lines = []
    for name, (row, (start, *lengths)) in rows.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.jsonl.xz").write_bytes(lzma.compress(json.dumps({"id": "a", **row}).encode()))
        lines.append(json.dumps({"source": name, "source_id": "a", "start": start, "lengths": lengths, **LABELS}))
    (path := tmp_path / "labels.jsonl").write_text("\n".join(lines))
    return path


def test_labels_find_their_sentences_in_a_corpus_of_any_shape(labels):
    found = list(read_labelled(labels, labels.parent))
    assert [each.document.transcript.text for each in found] == ["".join(SAID[1:])] * 3
    assert [(each.points.tolist(), each.edges) for each in found] == [([[2, 2, 0], [0, 0, 1]], [0, 2, 3])] * 3
    labels.write_text(labels.read_text().replace('"a"', '"b"'))
    with pytest.raises(InputError, match="lacks b"):
        list(read_labelled(labels, labels.parent))


def test_the_projects_labels_lie_within_their_excerpts():
    for line in (ROOT / "labels/keypoints.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        starts = [chapter["index"] for chapter in row["chapters"]]
        keys = [index for point in row["points"] for index in point["sentences"]]
        assert starts == sorted({0, *starts})
        assert set(starts + keys + row["usable"]) <= set(range(len(row["lengths"])))


def test_a_network_learns_from_its_neighbours_and_runs_in_numpy():
    random = np.random.default_rng(0)
    inputs = random.integers(2, size=(41, 50, 1)).astype(np.float32)
    after = np.concatenate([inputs[:, 1:], inputs[:, -1:]], 1)
    examples = [Rows(own, target, np.ones_like(own)) for own, target in zip(inputs[1:], after[1:], strict=True)]
    network = fit_network(examples, Recipe(width=16, blocks=1, epochs=20, members=2, rate=0.03, dropout=0))
    assert probabilities(network, inputs[0], neighbours([50])[:1]) == pytest.approx(after[0], abs=0.2)


def test_training_gives_networks_of_the_shipped_shapes(labels, tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path / "cache"))
    train_networks(encoded_examples(read_labelled(labels, labels.parent))).save(tmp_path / "networks.safetensors")
    ours, shipped = Networks.load(tmp_path / "networks.safetensors"), shipped_networks()
    for part, weights in vars(ours).items():
        assert all(array.shape == getattr(shipped, part)[name].shape for name, array in weights.items())
        assert all(np.isfinite(array).all() for array in weights.values())
