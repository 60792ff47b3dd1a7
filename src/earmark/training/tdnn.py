"""The trainable twin of `audio.tdnn`, and the loop that fits it. The music detector is trained with it too."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from earmark._base.array_files import save_arrays
from earmark.audio.tdnn import ENTRY_TAPS, KIND, block_taps, entry_taps

log = logging.getLogger(__name__)


class _Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear, self.norm = nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs)

    def forward(self, taps: list[Tensor]) -> Tensor:
        rows = self.linear(torch.cat(taps, -1) if len(taps) > 1 else taps[0])
        return torch.relu(self.norm(rows.flatten(0, 1))).view(rows.shape)

    def folded(self) -> tuple[Tensor, Tensor]:
        """Weight and bias, with the normalisation worked in."""
        scale = self.norm.weight / torch.sqrt(self.norm.get_buffer("running_var") + self.norm.eps)
        return self.linear.weight.T * scale, self.norm.bias - self.norm.get_buffer("running_mean") * scale


class Twin(nn.Module):
    """Frames (batch, time, inputs) to rows (batch, time / 2 - 2 * reach, outputs): it pads nothing."""

    def __init__(self, inputs: int, width: int, gaps: Sequence[int], wide: int, outputs: int) -> None:
        super().__init__()
        self.gaps, self.reach = gaps, 1 + sum(gaps)
        self.layers = [
            _Layer(ENTRY_TAPS * inputs, width),
            *(_Layer(3 * width, width) for _ in gaps),
            _Layer(width, wide),
        ]
        self.registered = nn.ModuleList(self.layers)
        self.output = nn.Linear(wide, outputs)

    def forward(self, frames: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            rows = self.layers[0](entry_taps(frames.bfloat16()))
            for gap, layer in zip(self.gaps, self.layers[1:-1], strict=True):
                rows = rows[:, gap:-gap] + layer(block_taps(rows, gap))
            result: Tensor = self.output(self.layers[-1]([rows]))
        return result.float()

    @torch.no_grad()
    def save(self, path: Path) -> None:
        arrays = {"gaps": np.array(self.gaps)}
        pairs = [*(layer.folded() for layer in self.layers), (self.output.weight.T, self.output.bias)]
        for n, (weight, bias) in enumerate(pairs):
            arrays |= {f"{n}.weight": weight.half().contiguous().numpy(), f"{n}.bias": bias.half().numpy()}
        save_arrays(path, KIND, arrays)


def fit(network: Twin, extra: list[Tensor], loss_at: Callable[[float], Tensor], steps: int, rate: float) -> None:
    """Minimise `loss_at(share of the training done)`, which draws a new batch at each call."""
    matrices = [tensor for tensor in network.parameters() if tensor.ndim == 2]
    others = [tensor for tensor in network.parameters() if tensor.ndim != 2] + extra
    optimisers: tuple[torch.optim.Optimizer, ...] = (
        torch.optim.Muon(matrices, rate, weight_decay=0.1, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    )
    torch.set_flush_denormal(True)
    total = 0.0
    for step in range(steps):
        done = step / steps
        loss = loss_at(done)
        torch.autograd.backward(loss)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1, (1 - done) / 0.7)
            optimiser.step()
            optimiser.zero_grad()
        total += loss.item()
        if step % 100 == 99:
            log.info("step %d of %d: loss %.3f", step + 1, steps, total / 100)
            total = 0.0
