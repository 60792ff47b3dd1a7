"""Fitting the summary's small networks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from earmark._base.arrays import Array
from earmark.summary.network import forward, neighbours


class Rows(NamedTuple):
    """One sequence, such as a transcript's sentences."""

    inputs: Array  # (rows, inputs)
    targets: Array  # (rows, outputs), from 0 to 1
    weights: Array  # of each target in the loss


class Recipe(NamedTuple):
    width: int
    blocks: int  # of `STRIDES`; with none, rows know nothing of each other
    epochs: int
    members: int = 1
    batch: int = 6  # sequences
    rate: float = 2e-3
    decay: float = 0.1
    dropout: float = 0.2


Noise = Callable[[int, np.random.Generator], Array]  # a factor for each of so many inputs


def _initial(inputs: int, outputs: int, recipe: Recipe) -> dict[str, torch.Tensor]:
    width = recipe.width
    weights = {"input": torch.randn(inputs, width) * 0.03, "input bias": torch.zeros(width)}
    for block in range(recipe.blocks):
        weights |= {f"{side} {block}": torch.randn(width, width) * 0.02 for side in ("own", "before", "after")}
        weights[f"bias {block}"] = torch.zeros(width)
    weights |= {"output": torch.randn(width, outputs) * 0.03, "output bias": torch.full((outputs,), -2.0)}
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _fit_member(examples: Sequence[Rows], recipe: Recipe, noise: Noise | None, seed: int) -> dict[str, Array]:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    weights = _initial(examples[0].inputs.shape[1], examples[0].targets.shape[1], recipe)
    order = np.concatenate([random.permutation(len(examples)) for _ in range(recipe.epochs)])
    batches = np.array_split(order, -(-len(order) // recipe.batch))
    optimiser = torch.optim.AdamW(weights.values(), recipe.rate, weight_decay=recipe.decay, fused=True)
    for batch, share_left in zip(batches, np.linspace(1, 0, len(batches), endpoint=False), strict=True):
        chosen = [examples[number] for number in batch]
        inputs = [torch.from_numpy(rows.inputs).float() for rows in chosen]
        if noise:
            inputs = [rows * _joined([noise(rows.shape[1], random)]) for rows in inputs]
        around = neighbours([len(rows) for rows in inputs])[: recipe.blocks]
        logits = forward(weights, torch.cat(inputs), around, partial(dropout, p=recipe.dropout))
        targets = _joined([rows.targets for rows in chosen])
        loss = binary_cross_entropy_with_logits(logits, targets, _joined([rows.weights for rows in chosen]))
        optimiser.param_groups[0]["lr"] = recipe.rate * share_left
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _joined(arrays: Sequence[Array]) -> torch.Tensor:
    return torch.from_numpy(np.concatenate(arrays, dtype=np.float32))


def fit_network(examples: Sequence[Rows], recipe: Recipe, noise: Noise | None = None) -> dict[str, Array]:
    """An ensemble's stacked weights. `noise` scales a sequence's inputs each time that it is seen."""
    members = [_fit_member(examples, recipe, noise, seed) for seed in range(recipe.members)]
    return {name: np.stack([member[name] for member in members]).astype(np.float16) for name in members[0]}
