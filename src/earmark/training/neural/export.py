"""The trained encoder as one ONNX graph with 8-bit arithmetic, which a CPU does fastest."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import onnx
import torch
from torch import nn

from earmark._base.onnx_graph import Graph
from earmark.punctuation.neural.encoder import WINDOW
from earmark.training.neural.encoder import FROZEN_LAYERS, HEAD_WIDTH, Encoder, Hearing, Layer
from earmark.training.neural.quantization import Inputs, round_linear, steps_for

BITS, PIECE_BITS = 4.7, 5.0  # a weight, once compressed


def export_encoder(model: Encoder, inputs: Mapping[nn.Module, Inputs], bits: float = BITS) -> bytes:
    """A graph from `ids` (1, length), and the inner pieces' `timing` if it hears, to their `marks` and `cases`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "encoder.onnx")
        graph = Graph(path)

        def norm(layer: nn.LayerNorm, *parts: str) -> str:
            # After an Add the runtime would fuse the two into a kernel that is eight times slower.
            return graph("LayerNormalization", graph("Sum", *parts), layer.weight.detach(), layer.bias.detach())

        def linear(layer: nn.Linear, states: str, gelu: bool = False) -> str:
            evening, whole, steps, bias = round_linear(layer, inputs[layer], bits)
            product = ("DynamicQuantizeMatMul", graph("Mul", states, evening), whole.T, steps)
            return graph("BiasGelu", graph(*product), bias) if gelu else graph(*product, "", bias)

        def output(layer: nn.Linear, states: str) -> str:
            return graph("Add", graph("MatMul", states, layer.weight.detach().T), layer.bias.detach())

        states = norm(model.norm, *_embeddings(graph, model))
        heard = _hearing(graph, model.hearing) if model.hearing else None
        for depth, layer in enumerate(cast(Sequence[Layer], model.layers)):
            if heard and depth == FROZEN_LAYERS:
                states = graph("Sum", states, heard[0])
            parts = graph.several(3, "Split", linear(layer.attend, states), axis=2, num_outputs=3)
            attended = graph("MultiHeadAttention", *parts, num_heads=layer.mix.in_features // HEAD_WIDTH)
            states = norm(layer.mix_norm, states, linear(layer.mix, attended))
            states = norm(layer.shrink_norm, states, linear(layer.shrink, linear(layer.expand, states, gelu=True)))
        here, following = graph("Slice", states, [1], [-1], [1]), graph("Slice", states, [2], [WINDOW + 2], [1])
        marks = output(model.marks, graph("Concat", here, following, axis=2))
        graph.save({"marks": graph("Sum", marks, heard[1]) if heard else marks, "cases": output(model.cases, here)})
        return bytes(onnx.load(path).SerializeToString())


def _hearing(graph: Graph, hearing: Hearing) -> tuple[str, str]:
    timing = graph.input("timing", np.float32, [1, "inner", hearing.units.in_features])
    units = graph("Relu", graph("MatMul", timing, hearing.units.weight.detach().T))
    states, marks = (graph("MatMul", units, part.weight.detach().T) for part in (hearing.states, hearing.marks))
    return graph("Pad", states, [0, 1, 0, 0, 1, 0]), marks


def _embeddings(graph: Graph, model: Encoder) -> tuple[str, str]:
    """Those of the pieces and of their places."""
    ids = graph.input("ids", np.int64, [1, "length"])
    pieces = model.pieces
    centre = pieces.mean(0)
    steps = steps_for(pieces - centre, PIECE_BITS)[:, None]
    whole = ((pieces - centre) / steps).round().to(torch.int8)
    rows = graph("Mul", graph.floats(graph("Gather", whole, ids)), graph("Gather", steps, ids))
    places = (model.positions[: WINDOW + 2] + centre)[None]
    return rows, graph("Slice", places, [0], graph("Shape", ids, start=1), [1])
