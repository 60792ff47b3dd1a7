"""The cost of a break after each unit: how unlikely a captioner is to break there, and what the guides forbid."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from earmark._base.files import SHIPPED_MODELS
from earmark._base.model_files import reading_model
from earmark.linear.weights import Weights
from earmark.subtitles.breaks.features import TEMPLATES, break_columns, model_for, read_tokens
from earmark.subtitles.breaks.phrases import binding
from earmark.subtitles.breaks.units import Floats, Units
from earmark.subtitles.styles import Style

PAUSE = 4.5  # added to the log-odds of a break by a clear pause
CLEAR_PAUSE, NO_PAUSE = 0.5, 0.1  # seconds
BOUNDARY = 4.0  # times the punctuator's probability of a mark, where none stands


@cache
def shipped_models() -> Mapping[str, Weights]:
    with reading_model(SHIPPED_MODELS / "breaks", "breaks") as (_, arrays):
        return {name: Weights.from_arrays(arrays, name) for name in TEMPLATES}


def break_costs(units: Units, style: Style) -> Floats:
    """In nats; nothing at the end of a sentence, a turn or the text."""
    tokens = read_tokens(units, style.language)
    name = model_for(style.language)
    columns = break_columns(units, tokens, style)
    log_odds = shipped_models()[name].logits(columns, TEMPLATES[name])[:, 1].astype(float)
    log_odds += PAUSE * np.clip((units.pause - NO_PAUSE) / (CLEAR_PAUSE - NO_PAUSE), 0, 1)
    log_odds += BOUNDARY * np.clip([0 if word.mark else word.boundary or 0 for word in tokens.last], 0, 1)
    bound = np.array(binding(tokens, style.language))
    costs = np.logaddexp(0, np.minimum(bound, 0) - log_odds) + np.maximum(bound, 0)
    costs[units.closes] = costs[-1] = 0
    return np.asarray(costs)
