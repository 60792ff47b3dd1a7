"""Tables 2 and 3 of Batista et al. (2010): what each group of features adds to stops, commas and questions."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from earmark._base.arrays import Array
from earmark.errors import InputError
from earmark.experiments.splits import splits_of
from earmark.experiments.tables import Cell, Table, bootstrap
from earmark.progress import report
from earmark.punctuation.maxent.model import MaxentModel
from earmark.punctuation.speaker_statistics import run_starts
from earmark.scoring.counts import Slots
from earmark.scoring.marks import count_marks
from earmark.training.maxent.evidence import held_words
from earmark.training.maxent.examples import Examples, joined
from earmark.training.maxent.inputs import Inputs, read_examples, sources_of
from earmark.training.maxent.paper import BASELINE, WORDS, PaperModels
from earmark.training.maxent.trainer import Source
from earmark.transcript import Mark

log = logging.getLogger(__name__)

_TEST_EVERY = 5  # documents, in a corpus without splits
_BLOCK_WORDS, _BLOCK_SENTENCES = 200, 10  # neighbours' errors are related, so they are resampled together
_FIGURES = ("P", "R", "F", "SER")
_TEXT_QUESTIONS = "questions.text"


def punctuation_tables(corpora: Sequence[Path], language: str | None = None, words: str = "words") -> list[Table]:
    """Train on the corpora's train splits, and score their test splits. `words` is the rows' key for timed words."""
    training: list[Examples] = []
    testing: list[Examples] = []
    for corpus in corpora:
        language, train, test = _read(corpus, language, words)
        training += train
        testing += test
    return tables_for(sources_of(training), joined(testing), language or "und")


def tables_for(sources: Sequence[Source], test: Examples, code: str) -> list[Table]:
    paper = PaperModels(sources, code, capitals=False)
    models: dict[str, MaxentModel] = {}
    for group in paper.groups:
        report("Fitting feature groups", len(models), len(paper.groups))
        models[group] = paper.model(group)
    report("Fitting feature groups", len(models), len(models))
    if len(models) <= len((WORDS, BASELINE)):
        lacking = "recordings" if BASELINE in models else "word times or recordings"
        log.warning("the corpus has no %s, so the rows that need them are left out", lacking)
    return [_marks_table(models, test), _questions_table(models, test)]


def _read(corpus: Path, language: str | None, words: str) -> tuple[str, list[Examples], list[Examples]]:
    splits = splits_of(corpus)
    if not splits:
        code, documents = read_examples(Inputs([corpus], words=words), language)
        if len(documents) < 2:
            raise InputError(f"{corpus} holds one document, and an experiment needs some to train on and some to test")
        train = [document for number, document in enumerate(documents) if number % _TEST_EVERY]
        return code, train, documents[::_TEST_EVERY]
    if "train" not in splits:
        raise InputError(f"{corpus} has no train split: add train.jsonl or a folder train")
    code, train = read_examples(Inputs([splits["train"]], words=words), language)
    return code, train, read_examples(Inputs([splits["test"]], words=words), code)[1]


def _marks_table(models: dict[str, MaxentModel], test: Examples) -> Table:
    timing = test.measured.get("timing")
    scored = timing.known if timing and timing.known.any() else np.ones(len(test.marks), bool)
    places = held_words(models[WORDS], test, scored)
    made = {}
    for group, model in models.items():
        made[group] = model.weighed_marks(model.with_evidence("marks", places.logits, places.measured)).argmax(1)
    baseline = BASELINE if BASELINE in models else WORDS
    rows: dict[str, Sequence[Cell]] = {}
    for group, marks in made.items():
        counts = count_marks(places.labels, marks)
        figures = [figure for slots in (counts.stop, counts.comma, counts.marks) for figure in _figures(slots)]
        rows[group] = [*figures, *_intervals(places.labels, marks, made[baseline], _BLOCK_WORDS)]
    columns = [f"{mark} {figure}" for mark in ("stop", "comma", "all") for figure in _FIGURES]
    note = f"{len(places.labels):,} test words. Questions count as stops."
    return Table("Table 2: full stop and comma", "features", [*columns, "F, 95%", f"F over {baseline}"], rows, note)


def _questions_table(models: dict[str, MaxentModel], test: Examples) -> Table:
    words = models[WORDS]
    compared = {group: models[group] for group in (WORDS, BASELINE, "ALL") if group in models}
    if _TEXT_QUESTIONS in words.tables and BASELINE in models:
        compared = {
            "text model alone": replace(words, tables={_TEXT_QUESTIONS: words.tables[_TEXT_QUESTIONS]})
        } | compared
    ends = test.marks >= Mark.STOP
    at = np.flatnonzero(ends)
    measured = {kind: measures.at(at) for kind, measures in test.measured.items()}
    wanted = test.marks[at] == Mark.QUESTION
    made = {}
    for name, model in compared.items():
        logits = model.sentence_logits(test.columns, run_starts(ends)[at], at)
        made[name] = model.with_evidence("questions", logits, measured)[:, 1] + model.leanings["question"] > 0
    baseline = BASELINE if BASELINE in models else WORDS
    rows: dict[str, Sequence[Cell]] = {}
    for name, asks in made.items():
        figures = _figures(count_marks(Mark.STOP + wanted, Mark.STOP + asks).question)
        rows[name] = [*figures, *_intervals(wanted, asks, made[baseline], _BLOCK_SENTENCES)]
    note = f"{len(at):,} sentences of the reference, of which {wanted.sum():,} are questions."
    return Table("Table 3: question mark", "model", [*_FIGURES, "F, 95%", f"F over {baseline}"], rows, note)


def _figures(slots: Slots) -> list[float]:
    return [100 * figure for figure in (slots.precision, slots.recall, slots.f, slots.ser)]


def _intervals(wanted: Array, made: Array, baseline: Array, block: int) -> list[Cell]:
    """Of F, and of its lead over the baseline's on the same resamples."""
    blocks = np.hstack([_block_counts(wanted, marks, block) for marks in (made, baseline)])
    return [bootstrap(blocks, _f), bootstrap(blocks, lambda sums: _f(sums) - _f(sums[:, 2:]))]


def _block_counts(wanted: Array, made: Array, block: int) -> Array:
    """For each block: the right marks, and the marks on both sides together."""
    right = (wanted == made) & (wanted > 0)
    marks = (wanted > 0).astype(int) + (made > 0)
    return np.add.reduceat(np.stack([right, marks], 1), np.arange(0, len(wanted), block))


def _f(sums: Array) -> Array:
    return np.asarray(200 * sums[:, 0] / np.maximum(sums[:, 1], 1))
