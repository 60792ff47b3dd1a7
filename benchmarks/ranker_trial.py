"""What the default summary would gain from more of the paper's scores, and from the punctuator's sentence vectors.

python benchmarks/ranker_trial.py DATA [--split dev] [--meetings 40]

Each row corrects the shipped ranker's log-odds by a logistic model that is learnt on AMI's train split.
"""

import argparse
import json
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import zstandard
from common import print_table
from summaries import corpus, rouge_at_a_tenth

from earmark._base.files import SHIPPED_MODELS
from earmark._base.runtime import open_session
from earmark.languages.tokens import word_key
from earmark.punctuation.neural.encoder import WINDOW
from earmark.punctuation.neural.pieces import END, START, Splitter
from earmark.punctuation.neural.punctuator import GRAPH, PIECES
from earmark.settings.summary import SummarySettings
from earmark.summary.chapters.cuts import chapter_edges
from earmark.summary.document import Document
from earmark.summary.methods.graphs import lexrank
from earmark.summary.methods.language_models import log_posterior
from earmark.summary.ranker.choice import Choice
from earmark.summary.ranker.features import standardised
from earmark.summary.ranker.model import shipped_ranker
from earmark.training.ranker import fit, transcript_of

LAYERS = (7, 12)  # the last is tuned for marks, and a middle one keeps more of the meaning
DOCUMENTS = {"ami": 20, "vcsum": 10, "cstnews": 40, "temario": 40, "ectsum": 20}
ROWS = {  # the inputs, and the penalty on their weights
    "the paper's other scores": ("scores", 0.003),
    "likeness of the vectors": ("likeness", 0.003),
    "the vectors": ("vectors", 1.0),
    "the vectors, less restrained": ("vectors", 0.1),
}


def vector_reader():
    """A function from a document to (sentences, LAYERS, width): the mean state of each sentence's pieces."""
    folder = SHIPPED_MODELS / "neural"
    model = onnx.load_from_string(zstandard.decompress((folder / GRAPH).read_bytes()))
    norms = [node.output[0] for node in model.graph.node if node.op_type == "LayerNormalization"]
    names = [norms[2 * layer] for layer in LAYERS]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session, splitter = open_session(model.SerializeToString()), Splitter(json.loads((folder / PIECES).read_bytes()))

    def states(ids):
        untimed = {each.name: np.zeros((1, len(ids), each.shape[2]), np.float32) for each in session.get_inputs()[1:]}
        return np.stack(session.run(names, {"ids": np.array([[START, *ids, END]]), **untimed}), 2)[0, 1:-1]

    def read(document):
        pieces = splitter.split([word_key(word.text) for word in document.transcript.words])
        rows = np.vstack([states(pieces.ids[first : first + WINDOW]) for first in range(0, len(pieces.ids), WINDOW)])
        return np.array([rows[pieces.first[s.first] : pieces.last[s.stop - 1] + 1].mean(0) for s in document.sentences])

    return read


def likeness(vectors, weights):
    """Cosines with the whole, with the ten nearest sentences and with the neighbours; none depends on the language."""
    units = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    cosines = units @ units.T - np.eye(len(units))
    around = np.abs(np.arange(len(units))[:, None] - np.arange(len(units))) <= 5
    near = np.sort(cosines, 1)[:, -10:].mean(1)
    return [cosines @ weights**2, near, (cosines * around).mean(1), np.linalg.norm(vectors, axis=1)]


def example(row, read):
    document = Document(transcript_of(row["sentences"], row["lang"][:2]))
    weights, vectors = document.lengths, read(document)
    vectors -= np.average(vectors, 0, weights)  # what the whole document shares, such as its language and subject
    methods = ("irm", "ismm", "dlm+prior", "irm+prior")
    scores = [
        lexrank(document, 0.1),
        *(log_posterior(document, SummarySettings(method=name), None) for name in methods),
    ]
    alike = [column for layer in vectors.swapaxes(0, 1) for column in likeness(layer, weights)]
    return SimpleNamespace(
        row=row,
        document=document,
        weights=weights,
        chosen=np.mean([np.isin(document.indexes, extract) for extract in row["extracts"] or [[]]], 0),
        odds=shipped_ranker().log_odds(document, chapter_edges(document)),
        scores=np.stack([standardised(column, weights) for column in scores], 1),
        likeness=np.stack([standardised(column, weights) for column in alike], 1),
        vectors=(vectors / vectors.std((0, 2), keepdims=True)).reshape(document.size, -1),
    )


def rouge2(examples, correction):
    scores = []
    for each in examples:
        ranker = SimpleNamespace(log_odds=lambda *_, each=each: each.odds + correction(each))
        order = [each.document.indexes[row] for row, _ in Choice(each.document, ranker, None).ranking(leftovers=True)]
        scores.append(rouge_at_a_tenth(each.row, each.document.transcript, order)[1])
    return f"{np.mean(scores):.1f}"


def rows(learnt, measured):
    yield "nothing: the default", *(rouge2(examples, lambda _: 0) for examples in measured)
    for title, (name, penalty) in ROWS.items():
        inputs = np.pad(np.vstack([getattr(each, name) for each in learnt]), ((0, 0), (0, 1)), constant_values=3)
        model = fit(inputs, learnt, penalty, np.concatenate([each.odds for each in learnt]))[:-1]
        yield title, *(rouge2(examples, lambda each: getattr(each, name) @ model) for examples in measured)  # noqa: B023


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--meetings", type=int, default=40, help="to learn from")
    args, read = parser.parse_args(), vector_reader()
    parts = {"ami/train": args.meetings} | {f"{name}/{args.split}": most for name, most in DOCUMENTS.items()}
    learnt, *measured = (
        [example(row, read) for row in islice(corpus(args.data, n), most)] for n, most in parts.items()
    )
    print_table(["added", *DOCUMENTS], rows(learnt, measured))


if __name__ == "__main__":
    main()
