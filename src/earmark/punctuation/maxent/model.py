"""One language's maximum entropy models, after Batista et al. (2010), and their files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from earmark._base.model_files import reading_model, write_model
from earmark.linear.ngrams import Columns, Indexes, parts_of
from earmark.linear.weights import Floats, Weights, softmax
from earmark.punctuation.maxent.curves import Curves, Measures
from earmark.punctuation.maxent.question_features import question_logits
from earmark.punctuation.maxent.spellings import read_spellings, write_spellings
from earmark.punctuation.maxent.units import COLUMNS
from earmark.transcript import Mark

QUESTION_TABLES = ("questions.text", "questions.speech")
# Added to the log-odds. A mark that is a little less likely than none still raises F, and a question the more so.
LEANINGS = {"comma": 0.6, "stop": 0.4, "question": 0.7}

_NEIGHBOURS = (-4, -3, -2, -1, 1, 2, 3, 4)
CONTEXT_NAMES = (
    *(f"{kind}{offset:+}" for kind in ("comma", "stop") for offset in _NEIGHBOURS),
    *("comma", "stop", "since_mark", "since_stop"),
)


@dataclass(frozen=True)
class MaxentModel:
    """Its marks are none, comma and a sentence's end; a second model tells whether that sentence asks."""

    language: str
    templates: Mapping[str, Sequence[str]]  # for the tables that are read word by word
    tables: Mapping[str, Weights]
    curves: Mapping[str, Curves] = field(default_factory=dict)  # such as "marks.timing" and "questions.prosody"
    spellings: Mapping[str, str] = field(default_factory=dict)
    leanings: Mapping[str, float] = field(default_factory=lambda: LEANINGS)

    def word_logits(self, table: str, columns: Columns, at: Indexes | None = None) -> Floats:
        return self.tables[table].logits(columns, self.templates[table], at)

    def with_evidence(self, task: str, logits: Floats, measured: Mapping[str, Measures]) -> Floats:
        """The logits of "marks" or "questions" once timing, prosody or context is heard."""
        for kind, measures in measured.items():
            if curves := self.curves.get(f"{task}.{kind}"):
                logits = logits + curves.evidence(measures)
        return logits

    def weighed_marks(self, logits: Floats) -> Floats:
        """Running words' logits after a look at their neighbours', as probabilities whose largest is to be chosen."""
        logits = self.with_evidence("marks", logits, {"context": context_of(logits)})
        return softmax(logits + np.array([0, self.leanings["comma"], self.leanings["stop"]], np.float32))

    def sentence_logits(self, columns: Columns, first: Indexes, last: Indexes) -> Floats:
        """Statement against question, by the model from text and the one from speech together."""
        tables = [self.tables[name] for name in QUESTION_TABLES if name in self.tables]
        return question_logits(tables, columns, first, last)

    def save(self, folder: Path) -> None:
        parts: dict[str, Weights | Curves] = {**self.tables, **self.curves}
        arrays = {key: array for name, part in parts.items() for key, array in part.to_arrays(name).items()}
        settings = {
            "language": self.language,
            "leanings": self.leanings,
            "tables": list(self.tables),
            "curves": list(self.curves),
            "templates": self.templates,
        }
        write_spellings(folder, self.spellings)
        write_model(folder, "maxent", settings, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, "maxent") as (settings, arrays):
            tables = {name: Weights.from_arrays(arrays, name) for name in settings["tables"]}
            templates = {name: settings["templates"][name] for name in {"marks", *tables} - {*QUESTION_TABLES}}
            for name, listed in templates.items():
                if not all(parts_of(template, COLUMNS) for template in listed) or name not in tables:
                    raise ValueError(f"it has no features for {name}")
            curves = {name: Curves.from_arrays(arrays, name) for name in settings["curves"]}
            leanings = {name: float(settings["leanings"][name]) for name in LEANINGS}
            return cls(str(settings["language"]), templates, tables, curves, read_spellings(folder), leanings)


def context_of(logits: Floats) -> Measures:
    """What a first look made of the places around each one: marks keep their distance, and long sentences end."""
    probabilities = softmax(logits)
    count, reach = len(logits), max(_NEIGHBOURS)
    padded = np.pad(probabilities.T[1:], ((0, 0), (reach, reach)))
    columns = [row[reach + offset : reach + offset + count] for row in padded for offset in _NEIGHBOURS]
    columns += [logits[:, kind] - logits[:, Mark.NONE] for kind in (Mark.COMMA, Mark.STOP)]
    for weight in (1 - probabilities[:, Mark.NONE], probabilities[:, Mark.STOP]):
        before = np.cumsum(weight, dtype=np.float64) - weight
        columns.append(np.minimum(np.arange(count) - np.searchsorted(before, before - 0.6), 36).astype(np.float32))
    return Measures(CONTEXT_NAMES, np.array(columns).T, np.ones(count, bool))
