"""Choosing each summary method's parameters on a development set, as Liu et al. (2014) did."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from earmark.progress import report
from earmark.settings.summary import FEEDBACK

Parameters = dict[str, Any]

_GRIDS: dict[str, Sequence[Any]] = {
    "smoothing": (0.05, 0.2, 0.5, 0.8, 0.95),
    "feedback_weight": (0.005, 0.02, 0.05, 0.2, 0.5),
    "feedback_documents": (3, 10, 30),
    "neighbours": (2, 5, 10),
    "feedback_clusters": (1, 3, 6),
    "noise": (0.2, 0.5, 0.8),
    "external_share": (0.2, 0.5, 0.8),
    "prior": ("printed", "normalised"),
    "diversity": (0.1, 0.2, 0.4, 0.6),
    "threshold": (0.02, 0.05, 0.1, 0.2),
}
# For each method: those whose values it starts from, and the parameters that are then searched, one at a time.
_SEARCHES = {
    "lexrank": ((), ("threshold",)),
    "vsm-mmr": ((), ("diversity",)),
    "dlm": ((), ("smoothing",)),
    "dlm-mmr": (("dlm",), ("diversity",)),
    "rm": (("dlm",), ("feedback_weight", "smoothing", "feedback_documents")),
    "smm": (("rm",), ("feedback_weight", "noise")),
    "irm": (("dlm",), ("feedback_clusters", "neighbours", "feedback_weight", "smoothing")),
    "ismm": (("irm",), ("feedback_weight", "noise")),
    "rm+irm": (("irm", "rm"), ("external_share",)),
    "smm+ismm": (("ismm", "smm"), ("external_share",)),
    "dlm+prior": (("dlm",), ("prior", "neighbours")),
}
_SEARCHES |= {f"{name}+prior": (("dlm+prior", name), ("prior",)) for name in FEEDBACK}


def tune(methods: Sequence[str], score: Callable[[str, Parameters], float]) -> dict[str, Parameters]:
    """The best parameters for each of the methods that has any. `score` is a method's on the development set."""
    scored = cache(lambda method, items: score(method, dict(items)))  # each search tries the best so far again
    tuned: dict[str, Parameters] = {}
    wanted = [method for method in _SEARCHES if method in methods]
    for method in wanted:
        report("Tuning", len(tuned), len(wanted))
        parents, names = _SEARCHES[method]
        best = {name: value for parent in parents for name, value in tuned.get(parent, {}).items()}
        for name in names:
            trials = [best | {name: value} for value in _GRIDS[name]]
            scores = [scored(method, frozenset(trial.items())) for trial in trials]
            best = trials[scores.index(max(scores))]
        tuned[method] = best
    report("Tuning", len(wanted), len(wanted))
    return tuned
