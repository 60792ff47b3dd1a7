"""The maximum entropy punctuator of Batista et al. (2010): small, and quick to load and to run."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from earmark.errors import InputError
from earmark.languages import code_of, language_for
from earmark.languages.tokens import word_key
from earmark.linear.weights import Floats, softmax
from earmark.punctuation.cases import Case
from earmark.punctuation.maxent.curves import TURN, Measures
from earmark.punctuation.maxent.model import MaxentModel
from earmark.punctuation.maxent.shipped import shipped_folders
from earmark.punctuation.maxent.units import Units, units_of
from earmark.punctuation.model import Punctuator, Scores
from earmark.punctuation.speaker_statistics import run_starts
from earmark.punctuation.timing import TIMING_NAMES, timing_features
from earmark.transcript import Mark, Word

_INSIDE_WORD = (0.9994, 0.0003, 0.0002, 0.0001)
_AFTER_HESITATION = (0.1, 0.85, 0.04, 0.01)


class Maxent:
    def __init__(self, model: MaxentModel | None = None) -> None:
        """Without a model, the shipped ones, each loaded on first use."""
        self._own = model
        self.languages: Sequence[str] = [model.language] if model else list(shipped_folders())

    def _model(self, language: str) -> MaxentModel:
        code = code_of(language)
        if code not in self.languages:
            raise InputError(f"the model knows {', '.join(self.languages)} and not {language!r}")
        return self._own or shipped_model(code)

    def spelling(self, key: str, language: str) -> str | None:
        return self._model(language).spellings.get(key)

    def score(self, words: Sequence[Word], language: str, prosody: Floats | None = None) -> Scores:
        model = self._model(language)
        keys = [word_key(word.text) for word in words]
        units = units_of(keys, model.language)
        marks = np.array([_INSIDE_WORD, _AFTER_HESITATION], np.float32)[units.hesitations.astype(np.intp)]
        marks[units.closers] = mark_probabilities(model, units, measures_of(words, prosody))
        listed = None
        if "lists" in model.tables:
            listed = model.word_logits("lists", units.columns)[units.owner, 1] > 0
        return Scores(marks, _case_probabilities(model, units, keys), listed)


@cache
def shipped_model(code: str) -> MaxentModel:
    return MaxentModel.load(shipped_folders()[code])


def load_maxent(path: Path | None = None) -> Punctuator:
    """The shipped models, or the one in a folder that `earmark train` made."""
    return Maxent(None if path is None else MaxentModel.load(path))


def measures_of(words: Sequence[Word], prosody: Floats | None) -> dict[str, Measures]:
    """What the words' times, speakers and sound tell, as far as they have any."""
    measured = {}
    if words and (words[0].start is not None or len({word.speaker for word in words}) > 1):
        timing = timing_features(words)
        measured["timing"] = Measures(TIMING_NAMES, timing, timing[:, TIMING_NAMES.index("pause_known")] > 0)
    if prosody is not None:
        from earmark.punctuation.prosody import PROSODY_NAMES

        measured["prosody"] = Measures(PROSODY_NAMES, prosody, np.count_nonzero(prosody, axis=1) > 0)
    return measured


def mark_probabilities(model: MaxentModel, units: Units, measured: dict[str, Measures]) -> Floats:
    """(closers, 4) by Mark. The question model judges the sentence that would end at each word."""
    at = units.owner[units.closers]
    measured = {kind: measures.at(units.closers) for kind, measures in measured.items()}
    marks = model.weighed_marks(model.with_evidence("marks", model.word_logits("marks", units.columns, at), measured))
    ends = np.zeros(len(units.columns.hashes), bool)
    ends[at] = marks.argmax(1) == Mark.STOP
    if timing := measured.get("timing"):
        ends[at] |= timing.values[:, TIMING_NAMES.index(TURN)] > 0
    logits = model.sentence_logits(units.columns, run_starts(ends)[at], at)
    logits[:, 1] += model.leanings["question"]
    return np.hstack([marks[:, :-1], marks[:, -1:] * softmax(model.with_evidence("questions", logits, measured))])


def _case_probabilities(model: MaxentModel, units: Units, keys: Sequence[str]) -> Floats:
    cases = np.zeros((len(keys), len(Case)), np.float32)
    cases[:, Case.LOWER] = 1
    cased = units.closers
    if not language_for(model.language).cased:
        cased = cased[np.array([key != key.upper() for key in keys], bool)[cased]]
    if "cases" in model.tables:
        cases[cased, : Case.MIXED] = softmax(model.word_logits("cases", units.columns, units.owner[cased]))
    cases[[index for index, key in enumerate(keys) if key in model.spellings]] = np.eye(len(Case))[Case.MIXED]
    return cases
