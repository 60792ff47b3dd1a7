"""A small residual network over a sequence. Its steps are those that numpy and torch share, so it trains as it runs."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from earmark._base.arrays import Array, sigmoid

Tensor = Any  # numpy's or torch's
Weights = Mapping[str, Tensor]
STRIDES = (1, 2, 4)  # how far along the sequence each block looks, in both directions


def neighbours(sizes: list[int]) -> list[tuple[Array, Array]]:
    """For sequences that are joined end to end: at each stride, the rows before and after, within their own."""
    stops = np.repeat(np.cumsum(sizes), sizes)
    firsts, rows = stops - np.repeat(sizes, sizes), np.arange(sum(sizes))
    return [(np.maximum(rows - stride, firsts), np.minimum(rows + stride, stops - 1)) for stride in STRIDES]


def forward(
    weights: Weights,
    inputs: Tensor,
    around: list[tuple[Array, Array]],
    dropout: Callable[[Tensor], Tensor] = lambda values: values,
) -> Tensor:
    """(rows, outputs) logits. With no neighbours it is a network of one hidden layer."""
    states = inputs @ weights["input"] + weights["input bias"]
    for block, (before, after) in enumerate(around):
        units = dropout(states.clip(min=0))
        mixed = units @ weights[f"own {block}"] + weights[f"bias {block}"]
        mixed = mixed + units[before] @ weights[f"before {block}"] + units[after] @ weights[f"after {block}"]
        states = states + mixed
    return dropout(states.clip(min=0)) @ weights["output"] + weights["output bias"]


def probabilities(members: Weights, inputs: Array, around: list[tuple[Array, Array]]) -> Array:
    """By the mean logits of an ensemble, whose weights are stacked along their first axis."""
    logits = [
        forward({name: stack[member].astype(np.float32) for name, stack in members.items()}, inputs, around)
        for member in range(len(members["input"]))
    ]
    return sigmoid(np.mean(logits, 0, float).clip(-30, 30))
