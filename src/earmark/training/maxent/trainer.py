"""Training one language's maximum entropy model: the lexical tables first, then the curves on top of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.linear.weights import Weights
from earmark.progress import report
from earmark.punctuation.maxent.model import MaxentModel
from earmark.training.maxent.evidence import FITS, held_sentences, held_words, with_curves
from earmark.training.maxent.examples import NO_LABEL, Examples, joined, spellings_of
from earmark.training.maxent.tables import learn_table, sentence_batches, word_batches
from earmark.transcript import Mark

_TASK = "Training"
_PROGRESS = {"marks": 0, "cases": 3, "lists": 4, "curves": 5, "end": 6}  # where each step starts, by its usual time
_RUN = 1000  # words are held out in runs, or the tables would know each held-out word's neighbours


class Source(NamedTuple):
    """A corpus and its part in the training."""

    examples: Examples
    spoken: bool = False  # transcripts of speech, which have a question model of their own
    weight: float = 1.0
    held_out: int = 20_000  # words on which the curves are fitted, before the tables learn them too

    @property
    def held(self) -> NDArray[np.bool_]:
        """Evenly spread runs of words."""
        size = len(self.examples.marks)
        run = min(_RUN, size // 10 + 1)
        counts = np.arange(size // run + 2) * min(1.0, self.held_out / max(1, size))
        return np.repeat(np.diff(np.floor(counts)) > 0, run)[:size]


def train_maxent(sources: Sequence[Source], start: MaxentModel) -> MaxentModel:
    """`start` gives the language and the features, and any tables, curves and spellings to go on from."""
    tables, earlier = learn_tables(sources, start)
    model = replace(start, tables=earlier)
    words = [held_words(model, source.examples, source.held, source.weight) for source in sources]
    sentences = [held_sentences(model, s.examples, s.held, s.weight) for s in sources if s.spoken]
    for done, name in enumerate(FITS):
        report(_TASK, _PROGRESS["curves"] + done / len(FITS), _PROGRESS["end"])
        model = with_curves(model, name, words if name.startswith("marks") else sentences)
    report(_TASK, _PROGRESS["end"], _PROGRESS["end"])
    forms = sum((source.examples.forms for source in sources), Counter[str]())
    return replace(model, tables=tables, spellings=spellings_of(forms, start.spellings))


def learn_tables(sources: Sequence[Source], start: MaxentModel) -> tuple[Mapping[str, Weights], Mapping[str, Weights]]:
    """The tables, and their state before they saw the held-out words."""
    examples = joined((source.examples for source in sources), measured=False)
    columns, marks = examples.columns, examples.marks
    sizes = [len(source.examples.marks) for source in sources]
    weights = np.repeat(np.array([source.weight for source in sources], np.float32), sizes)
    spoken = np.repeat([source.spoken for source in sources], sizes)
    held = np.concatenate([source.held for source in sources])
    tables, earlier = dict(start.tables), dict(start.tables)
    labelled = {"marks": np.minimum(marks, Mark.STOP), "cases": examples.cases, "lists": examples.lists}
    for name, labels in labelled.items():
        report(_TASK, _PROGRESS[name], _PROGRESS["end"])
        if name in start.templates and labels.max() > 0:  # text without capitals says nothing about them
            batches = word_batches(columns, start.templates[name], labels, weights)
            at = np.flatnonzero(labels != NO_LABEL)
            tables[name], earlier[name] = learn_table(
                name, batches, at, held if name == "marks" else None, tables.get(name)
            )
    for name, chosen in (("questions.text", ~spoken), ("questions.speech", spoken)):
        at = np.flatnonzero(chosen & (marks >= Mark.STOP))
        if len(at):
            base = tables.get("questions.text") if name == "questions.speech" else None
            batches = sentence_batches(columns, marks, weights, base)
            tables[name], earlier[name] = learn_table(
                name, batches, at, held if name == "questions.speech" else None, tables.get(name)
            )
    return tables, earlier
