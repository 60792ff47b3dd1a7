"""Tables 1 to 3 of Liu et al. (2014), with the default method beside them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from earmark._base.arrays import Array
from earmark.errors import InputError
from earmark.experiments.splits import splits_of
from earmark.experiments.summary_corpus import MANUAL, Item, read_items
from earmark.experiments.tables import Cell, Table, bootstrap
from earmark.experiments.tuning import Parameters, tune
from earmark.progress import report
from earmark.settings.summary import FEEDBACK, SummarySettings
from earmark.summary import make_summary
from earmark.summary.collection.index import build_index
from earmark.summary.methods.table import rank
from earmark.transcript import join_words

log = logging.getLogger(__name__)

BASELINE = "dlm"
TABLES = {
    "The default": ("auto", "lead"),
    "Table 1: DLM and other unsupervised methods": (
        *("vsm", "dlm", "lsa", "mrw", "lexrank", "submodular", "ilp", "vsm-mmr", "dlm-mmr"),
    ),
    "Table 2: sentence models with feedback": FEEDBACK,
    "Table 3: with the sentence prior": tuple(f"{name}+prior" for name in (BASELINE, *FEEDBACK)),
}
METHODS = tuple(method for methods in TABLES.values() for method in methods)

_PASSAGE = 40  # sentences in each passage of a collection that is made from the corpus
_SOLVER_SECONDS = 2.0
_SOLVER_ROOM = 1.1  # ILP's choice is best as a whole, not in its first half, so it is asked for little more than is cut


@dataclass(frozen=True)
class Trial:
    """Documents on which methods are scored."""

    items: Sequence[Item]
    collection: Path | None = None
    ratio: float = 0.1

    def scores(self, method: str, parameters: Parameters) -> Array:
        """ROUGE-1, -2 and -L for each document. Parameters that are not given are the method's defaults."""
        room = _SOLVER_ROOM if method == "ilp" else 2
        size = {"ratio": min(1, room * self.ratio), "time_limit": _SOLVER_SECONDS}
        path = self.collection if _needs_collection(method) else None
        settings = SummarySettings.of({"method": method, "collection": path, **size, **parameters})
        return np.array([item.rouge(_order(item, settings), self.ratio) for item in self.items])

    def rouge_2(self, method: str, parameters: Parameters) -> float:
        return float(self.scores(method, parameters)[:, 1].mean())


def summary_tables(
    corpus: Path,
    *,
    language: str | None = None,
    collection: Path | None = None,
    ratio: float = 0.1,
    methods: Sequence[str] = METHODS,
    tuned: bool = True,
) -> list[Table]:
    """Score the test split, with each method tuned on the dev split. The train split is the default collection."""
    splits = splits_of(corpus) or {"test": corpus}
    tests = read_items(splits["test"], language)
    with TemporaryDirectory(prefix="earmark-") as folder:
        if collection is None and "train" in splits and any(map(_needs_collection, methods)):
            collection = index_items(read_items(splits["train"], language)[MANUAL], Path(folder, "train.index"))
        methods = _possible([method for method in METHODS if method in (BASELINE, *methods)], collection)
        parameters: Mapping[str, Parameters] = {}
        if tuned and "dev" in splits:
            development = Trial(read_items(splits["dev"], language)[MANUAL], collection, ratio)
            parameters = tune(methods, development.rouge_2)
        trials = {kind: Trial(items, collection, ratio) for kind, items in tests.items()}
        scores: dict[str, dict[str, Array]] = {}
        for method in methods:
            report("Summarising", len(scores), len(methods))
            scores[method] = {kind: trial.scores(method, parameters.get(method, {})) for kind, trial in trials.items()}
        report("Summarising", len(methods), len(methods))
    tables = [table_of(title, names, scores, parameters) for title, names in TABLES.items()]
    return [table for table in tables if table.rows]


def index_items(items: Sequence[Item], output: Path) -> Path:
    """An external collection of the documents, in passages."""
    languages = {item.document.code for item in items}
    if len(languages) > 1:
        raise InputError(f"the corpus seems to mix {' and '.join(sorted(languages))}: name one with --language")
    passages = []
    for item in items:
        words, segments = item.transcript.words, item.transcript.segments
        edges = [*(segment.first for segment in segments[::_PASSAGE]), len(words)]
        passages += [join_words(words[first:stop]) for first, stop in pairwise(edges)]
    build_index(passages, languages.pop(), output)
    return output


def table_of(
    title: str, methods: Sequence[str], scores: Mapping[str, Mapping[str, Array]], parameters: Mapping[str, Parameters]
) -> Table:
    """`scores` has, for each method and kind of transcript, a row of `Trial.scores` a document."""
    baseline = scores[BASELINE]
    rows: dict[str, Sequence[Cell]] = {
        method: [cell for kind in baseline for cell in _cells(scores[method][kind], baseline[kind])]
        for method in methods
        if method in scores
    }
    figures = ("ROUGE-1", "ROUGE-2", "ROUGE-L", f"ROUGE-2 over {BASELINE}")
    columns = [f"{kind} {figure}" for kind in baseline for figure in figures]
    chosen = [f"{method}: {_as_options(parameters[method])}" for method in rows if method in parameters]
    return Table(title, "method", columns, rows, f"Tuned on dev. {'; '.join(chosen)}." if chosen else "")


def _cells(scores: Array, baseline: Array) -> list[Cell]:
    rouge_1, rouge_2, rouge_l = scores.T
    interval, lead = (bootstrap(each / len(each), np.asarray) for each in (rouge_2, rouge_2 - baseline[:, 1]))
    return [float(rouge_1.mean()), interval, float(rouge_l.mean()), lead]


def _as_options(parameters: Parameters) -> str:
    return " ".join(f"--{name.replace('_', '-')} {value}" for name, value in parameters.items())


def _needs_collection(method: str) -> bool:
    return bool({"rm", "smm"} & set(method.split("+")))


def _possible(methods: Sequence[str], collection: Path | None) -> Sequence[str]:
    if collection or not any(map(_needs_collection, methods)):
        return methods
    log.warning("rm and smm are left out: they need a train split, or --collection")
    return [method for method in methods if not _needs_collection(method)]


def _order(item: Item, settings: SummarySettings) -> Iterable[int]:
    """The indexes of the transcript's segments, best first."""
    if settings.method == "auto":
        sentences = make_summary(item.transcript, settings).sentences
        return [sentence.index for sentence in sorted(sentences, key=lambda sentence: sentence.rank)]
    document, collection = item.collected(settings.collection) if settings.collection else (item.document, None)
    return (document.indexes[row] for row, _ in rank(document, settings, collection, None))
