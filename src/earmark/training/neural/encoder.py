"""The neural punctuator's encoder in torch: XLM-R with outputs for marks and capitals."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from earmark.punctuation.timing import TIMING_NAMES

FROZEN_LAYERS = 3  # these keep the base model's weights, and timing enters above them
TIMING_UNITS = 64
HEAD_WIDTH = 64  # of one attention head
MARK_OUTPUTS = 5  # the four marks, and whether a Chinese comma is the one for lists
CASE_OUTPUTS = 4


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.mix_norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, 4 * width)
        self.shrink = nn.Linear(4 * width, width)
        self.shrink_norm = nn.LayerNorm(width)

    def forward(self, states: Tensor) -> Tensor:
        batch, length, width = states.shape
        query, key, value = self.attend(states).view(batch, length, 3, -1, HEAD_WIDTH).permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2)
        states = self.mix_norm(states + self.mix(attended.reshape(batch, length, width)))
        result: Tensor = self.shrink_norm(states + self.shrink(functional.gelu(self.expand(states))))
        return result


class Hearing(nn.Module):
    """What timing adds to each piece's state, and directly to its marks. No timing adds nothing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.units = nn.Linear(len(TIMING_NAMES), TIMING_UNITS, bias=False)
        self.states = nn.Linear(TIMING_UNITS, width, bias=False)
        self.marks = nn.Linear(TIMING_UNITS, MARK_OUTPUTS, bias=False)
        nn.init.zeros_(self.states.weight)
        nn.init.zeros_(self.marks.weight)

    def forward(self, timing: Tensor) -> tuple[Tensor, Tensor]:
        units = self.units(timing).relu()
        return functional.pad(self.states(units), (0, 0, 1, 1)), self.marks(units)


class Encoder(nn.Module):
    """Takes unpadded windows of piece ids, (batch, length), each between START and END, with their timing."""

    def __init__(self, base: Path, kept: Sequence[int], hears: bool) -> None:
        """`kept` are the base model's ids of the pieces that this one knows."""
        super().__init__()
        weights = {name.removeprefix("roberta."): value for name, value in load_file(base).items()}
        self.pieces = weights["embeddings.word_embeddings.weight"][list(kept)]
        self.positions = (
            weights["embeddings.position_embeddings.weight"][2:] + weights["embeddings.token_type_embeddings.weight"]
        )
        width = self.pieces.shape[1]
        depth = sum(name.endswith("query.weight") for name in weights)
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(Layer(width) for _ in range(depth))
        self.marks = nn.Linear(2 * width, MARK_OUTPUTS)
        self.cases = nn.Linear(width, CASE_OUTPUTS)
        self.hearing = Hearing(width) if hears else None
        self.load_state_dict(_renamed(weights, depth), strict=False)

    def forward(self, ids: Tensor, timing: Tensor) -> tuple[Tensor, Tensor]:
        """For each inner piece, scores for the mark after it (from the pieces on both sides) and for its case."""
        embedded = self.pieces[ids] + self.positions[: ids.shape[1]]
        states = self.norm(embedded.to(self.norm.weight.device))
        to_states, to_marks = self.hearing(timing.to(states.device)) if self.hearing else (0, 0)
        for depth, layer in enumerate(self.layers):
            states = layer(states + to_states if depth == FROZEN_LAYERS else states)
        with torch.autocast(states.device.type, enabled=False):
            here, following = states[:, 1:-1].float(), states[:, 2:].float()
            return self.marks(torch.cat([here, following], -1)) + to_marks, self.cases(here)


def _renamed(weights: dict[str, Tensor], depth: int) -> dict[str, Tensor]:
    """The published checkpoint's weights under this module's names."""
    parts = {
        "attend": [f"attention.self.{name}" for name in ("query", "key", "value")],
        "mix": ["attention.output.dense"],
        "mix_norm": ["attention.output.LayerNorm"],
        "expand": ["intermediate.dense"],
        "shrink": ["output.dense"],
        "shrink_norm": ["output.LayerNorm"],
    }
    renamed = {}
    for kind in ("weight", "bias"):
        renamed[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for index in range(depth):
            for ours, theirs in parts.items():
                joined = torch.cat([weights[f"encoder.layer.{index}.{name}.{kind}"] for name in theirs])
                renamed[f"layers.{index}.{ours}.{kind}"] = joined
    return renamed
