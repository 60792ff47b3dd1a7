"""Rounding weights to so few levels that they compress to under five bits each."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from earmark._base.onnx_graph import WEIGHT_LIMIT
from earmark.training.neural.encoder import Encoder

_COLUMNS = 128  # rounded between updates of the rest
_DAMPING = 0.03


class Inputs(NamedTuple):
    """What a linear layer's inputs are like."""

    mean: Tensor
    covariance: Tensor
    peak: Tensor


class Rounded(NamedTuple):
    """A linear layer as (inputs * evening) @ (whole * steps).T + bias."""

    evening: NDArray[np.float32]
    whole: NDArray[np.int8]
    steps: NDArray[np.float32]
    bias: NDArray[np.float32]


def observe(
    model: Encoder, samples: Iterable[tuple[NDArray[np.int64], NDArray[np.float32]]]
) -> dict[nn.Module, Inputs]:
    """Run batches of windows, with their timing, through the model."""
    seen: dict[nn.Module, list[Inputs]] = {}
    products: dict[nn.Module, Tensor] = {}

    def note(module: nn.Module, arguments: tuple[Tensor]) -> None:
        rows = arguments[0].flatten(0, 1).float()
        centred = rows - rows.mean(0)
        with torch.autocast("cpu", enabled=False):  # in bfloat16 the sum would not stay positive definite
            product = centred.T @ centred
        products[module] = products[module].add_(product) if module in products else product
        seen.setdefault(module, []).append(Inputs(rows.mean(0), products[module], rows.abs().amax(0)))

    hooks = [part.register_forward_pre_hook(note) for part in model.layers.modules() if isinstance(part, nn.Linear)]
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        for ids, timing in samples:
            model(torch.from_numpy(ids), torch.from_numpy(timing))
    for hook in hooks:
        hook.remove()
    return {
        module: Inputs(
            torch.stack([b.mean for b in each]).mean(0), products[module], torch.stack([b.peak for b in each]).amax(0)
        )
        for module, each in seen.items()
    }


def steps_for(rows: Tensor, bits: float) -> Tensor:
    """Each row's step: a Gaussian rounded to steps of s holds log2(4.13 sigma / s) bits."""
    return torch.maximum(4.13 * rows.std(1) / 2**bits, rows.abs().amax(1) / WEIGHT_LIMIT)


def round_linear(linear: nn.Linear, inputs: Inputs, bits: float) -> Rounded:
    """Each column's rounding error is made up for by the columns still to come, as in GPTQ, and by the bias."""
    # A few inputs are far larger than the rest and would use up the 8 bits, so the weights take over their size.
    sizes = (inputs.peak / inputs.peak.median()).clamp(min=1) ** 0.5
    wanted = linear.weight.detach() * sizes
    steps = steps_for(wanted, bits)
    covariance = inputs.covariance / sizes / sizes[:, None]
    covariance += _DAMPING * covariance.diagonal().mean() * torch.eye(len(sizes))
    spread = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(covariance)), upper=True)
    spread = spread / spread.diagonal()[:, None]
    columns = (wanted / steps[:, None]).T.contiguous()
    for first in range(0, len(columns), _COLUMNS):
        stop = first + _COLUMNS
        errors = torch.zeros_like(columns[first:stop])
        for index in range(first, min(stop, len(columns))):
            exact = columns[index] - spread[first:index, index] @ errors[: index - first]
            columns[index] = exact.round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
            errors[index - first] = exact - columns[index]
        columns[stop:] -= spread[first:stop, stop:].T @ errors
    bias = linear.bias.detach() + (wanted - columns.T * steps[:, None]) @ (inputs.mean / sizes)
    return Rounded((1 / sizes).numpy(), columns.T.to(torch.int8).numpy(), steps.numpy(), bias.numpy())
