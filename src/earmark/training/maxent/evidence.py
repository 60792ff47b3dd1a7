"""Learning what timing, prosody and neighbouring marks add to the words, on words that the tables have not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.linear.weights import Floats
from earmark.punctuation.maxent.curves import TURN, Curves, Measures
from earmark.punctuation.maxent.model import MaxentModel, context_of
from earmark.training.maxent.curves import evened, fit_curves, flat_curves
from earmark.training.maxent.examples import Examples
from earmark.training.maxent.tables import blurred_starts
from earmark.transcript import Mark


class Fit(NamedTuple):
    pieces: int  # of each curve
    ridge: float


FITS = {
    "marks.timing": Fit(6, 10),
    "marks.prosody": Fit(3, 30),
    "marks.context": Fit(5, 30),
    "questions.timing": Fit(2, 30),
    "questions.prosody": Fit(2, 25),
}
_RIDGE_WITH_PRIOR = 5  # times stiffer, towards curves that were learnt already
_FEWEST = 200  # places; curves are not begun on fewer


class Heldout(NamedTuple):
    """One corpus's places, with the words' verdict on each."""

    logits: Floats
    labels: NDArray[np.integer]
    measured: Mapping[str, Measures]
    weight: float = 1.0


def held_words(model: MaxentModel, examples: Examples, held: NDArray[np.bool_], weight: float = 1.0) -> Heldout:
    at = np.flatnonzero(held)
    measured = {kind: measures.at(at) for kind, measures in examples.measured.items()}
    if "prosody" in measured:  # the sound on both sides of a join between clips would give the answer away
        measured["prosody"].known[~measured["timing"].known] = False
    labels = np.minimum(examples.marks[at], Mark.STOP)
    return Heldout(model.word_logits("marks", examples.columns, at), labels, measured, weight)


def held_sentences(model: MaxentModel, examples: Examples, held: NDArray[np.bool_], weight: float = 1.0) -> Heldout:
    at = np.flatnonzero(held & (examples.marks >= Mark.STOP))
    logits = model.sentence_logits(examples.columns, blurred_starts(examples.marks)[at], at)
    measured = {kind: measures.at(at) for kind, measures in examples.measured.items()}
    return Heldout(logits, (examples.marks[at] == Mark.QUESTION).astype(np.int8), measured, weight)


def with_curves(
    model: MaxentModel, name: str, corpora: Sequence[Heldout], features: Sequence[str] | None = None
) -> MaxentModel:
    """With the curves `name` learnt on top of those before it. Any that the model has already are the prior."""
    task, kind = name.split(".")
    parts = []
    for corpus in corpora:
        earlier = {key: corpus.measured[key] for key in _before(kind) if key in corpus.measured}
        logits = model.with_evidence(task, corpus.logits, earlier)
        measures = context_of(logits) if kind == "context" else corpus.measured.get(kind)
        if measures and measures.known.any():
            known = measures.known
            labels = corpus.labels[known]
            parts.append((measures.at(known), Heldout(evened(logits[known], labels), labels, {}, corpus.weight)))
    if sum(len(part.labels) for _, part in parts) < _FEWEST:
        return model
    if name == "marks.timing":
        parts += [_untimed_turns(measures, part) for measures, part in parts]
    names = parts[0][0].names
    measures = Measures(names, *map(np.concatenate, zip(*(measures[1:] for measures, _ in parts), strict=True)))
    logits, labels = np.concatenate([p.logits for _, p in parts]), np.concatenate([p.labels for _, p in parts])
    weights = np.concatenate([np.full(len(part.labels), part.weight, np.float32) for _, part in parts])
    prior: Curves | None = model.curves.get(name)
    ridge = FITS[name].ridge * (_RIDGE_WITH_PRIOR if prior else 1)
    prior = prior or flat_curves(measures, features or names, logits.shape[1], FITS[name].pieces)
    return replace(model, curves={**model.curves, name: fit_curves(prior, measures, logits, labels, weights, ridge)})


def _untimed_turns(measures: Measures, corpus: Heldout) -> tuple[Measures, Heldout]:
    """The changes of speaker again, without times: their pauses would otherwise take all the credit."""
    turns = measures.values[:, measures.names.index(TURN)] > 0
    untimed = Measures(measures.names, measures.values[turns], np.zeros(turns.sum(), bool))
    return untimed, corpus._replace(logits=corpus.logits[turns], labels=corpus.labels[turns])


def _before(kind: str) -> list[str]:
    order = ["timing", "prosody", "context"]
    return order[: order.index(kind)]
