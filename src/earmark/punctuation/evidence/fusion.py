"""A recogniser's own marks as evidence. Each recogniser has a table in models/fusion.json."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.files import SHIPPED_MODELS
from earmark.transcript import Word, mark_class

_FALLBACK = "whisper"  # whose table serves a recogniser that has none


class Table(NamedTuple):
    odds: Sequence[Sequence[float]]  # how much likelier it is to write the row's mark when the column's is right
    trust: float  # a power of those odds, since it has heard the voice
    trust_by_language: Mapping[str, float]  # lower where it drops marks


@cache
def _tables() -> dict[str, Table]:
    stored = json.loads((SHIPPED_MODELS / "fusion.json").read_bytes())
    return {name: Table(**table) for name, table in stored["recognizers"].items()}


def recognizer_evidence(words: Sequence[Word], recognizer: str | None, language: str) -> NDArray[np.float32]:
    """(words, 4) by Mark: the factors by which what it wrote after each word changes the model's probabilities."""
    table = _tables().get(recognizer or _FALLBACK) or _tables()[_FALLBACK]
    trust = table.trust_by_language.get(language, table.trust)
    written = [mark_class(word.heard.mark) if word.heard else word.kind for word in words]
    return (np.array(table.odds, np.float32) ** np.float32(trust))[written]
