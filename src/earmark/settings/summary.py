"""What a summary is asked to be."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from earmark.errors import OptionError
from earmark.settings.declaration import Group, option
from earmark.settings.tuned import TUNED

FEEDBACK = ("rm", "smm", "irm", "ismm", "rm+irm", "smm+ismm")
LANGUAGE_MODELS = ("dlm", "dlm-mmr", *FEEDBACK)
OTHER_METHODS = ("lead", "vsm", "vsm-mmr", "lsa", "mrw", "lexrank", "submodular", "ilp")
METHODS = ("auto", *OTHER_METHODS, *LANGUAGE_MODELS, *(f"{name}+prior" for name in LANGUAGE_MODELS))

_parameter = partial(option, heading="The paper's summary methods", tuned=True)


@dataclass(frozen=True, kw_only=True)
class SummarySettings(Group):
    """Where several sizes are given, all of them hold."""

    HEADING = "Summary"

    method: str = option("auto", "auto, or a method of the paper such as dlm, irm+prior or ilp.", public=True)
    ratio: float | None = option(
        None, "The largest share of the words to keep, such as 0.1.", positive=True, most=1, public=True
    )
    sentences: int | None = option(None, "How many sentences to keep.", least=1, public=True)
    seconds: float | None = option(None, "The longest that the summary may play.", positive=True, public=True)
    units: str = option(
        "sentences",
        "sentences, or segments to choose among the input's own, unpunctuated.",
        choices=("sentences", "segments"),
        public=True,
    )
    query: str | None = option(None, "A subject to keep to. Words of near meaning count too.", public=True)
    collection: Path | None = option(None, "An index made by 'earmark index', for feedback and background.")

    smoothing: float = _parameter(0.5, "The background model's Jelinek-Mercer weight.", positive=True, most=1)
    dirichlet: float | None = _parameter(None, "Smooth by length instead, with this mu.", positive=True, tuned=False)
    neighbours: int = _parameter(5, "k: the neighbours in each sentence's cluster.", least=1, most=30)
    feedback_clusters: int = _parameter(3, "M: the clusters that irm and ismm take.", least=1, most=10)
    feedback_documents: int = _parameter(10, "The passages that rm and smm take.", least=1, most=100)
    feedback_weight: float = _parameter(0.2, "The feedback model's weight.", most=1)
    external_share: float = _parameter(0.5, "The collection's share in rm+irm and smm+ismm.", most=1)
    noise: float = _parameter(0.5, "Alpha in Eq. 4: the background's weight in smm and ismm.", most=1)
    prior: str = _parameter(
        "printed", "printed, or normalised by the document's length.", choices=("printed", "normalised")
    )
    diversity: float = _parameter(0.2, "The weight of redundancy in MMR.", most=1)
    threshold: float = _parameter(0.1, "The least cosine that makes an edge in lexrank.", most=1)
    time_limit: float = _parameter(5.0, "Seconds for ilp's solver.", positive=True, tuned=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method not in METHODS:
            raise OptionError(
                f"unknown method {self.method!r}; use auto, {', '.join(OTHER_METHODS)}, "
                f"or, with or without +prior, {', '.join(LANGUAGE_MODELS)}"
            )
        if self.collection is None and {"rm", "smm"} & set(self.method.split("+")):
            raise OptionError(f"--method {self.method} needs --collection, an index made by 'earmark index FOLDER'")
        if self.noise == 1:
            raise OptionError(f"--noise takes a number below 1, not {self.noise!r}")

    @classmethod
    def among(cls, keywords: Mapping[str, Any]) -> Self:
        """The parameters that the caller leaves out are those tuned for the method."""
        given = {name: value for name, value in keywords.items() if value is not None}
        return super().among(TUNED.get(str(given.get("method")), {}) | given)

    @property
    def sized(self) -> bool:
        return (self.ratio, self.sentences, self.seconds) != (None, None, None)
