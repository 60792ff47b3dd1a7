"""A finished model's weights read back from its graph, so that training can go on from it."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from earmark.errors import ModelError
from earmark.punctuation.neural.shipped import read_graph
from earmark.training.neural.encoder import FROZEN_LAYERS, Encoder


def start_from(model: Encoder, folder: Path) -> None:
    """Take what was trained. The frozen layers keep the base model's weights, which are not rounded."""
    found, hearing = _layers(onnx.load_from_string(read_graph(folder)).graph)
    parts = [model.norm, *(part for layer in model.layers for part in layer.children()), model.marks, model.cases]
    if [weight.shape for weight, _ in found] != [part.state_dict()["weight"].shape for part in parts]:
        raise ModelError(f"the model in {folder} was not trained from this base model")
    frozen = {model.norm, *model.layers[:FROZEN_LAYERS].modules()}
    for part, (weight, bias) in zip(parts, found, strict=True):
        if part not in frozen and isinstance(part, nn.Linear | nn.LayerNorm):
            part.load_state_dict({"weight": weight, "bias": bias})
    if model.hearing and hearing:
        model.hearing.load_state_dict(dict(zip(model.hearing.state_dict(), hearing, strict=True)))


def _layers(graph: onnx.GraphProto) -> tuple[list[tuple[Tensor, Tensor]], list[Tensor]]:
    """Each text layer's weights and bias, and the weights for timing, in the order of `export_encoder`."""
    values = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    maker = {name: node for node in graph.node for name in node.output}
    user = {node.input[0]: node for node in graph.node}
    layers, hearing = [], []
    for node in graph.node:
        following = user.get(node.output[0], node)
        if node.op_type == "LayerNormalization":
            layers.append((values[node.input[1]], values[node.input[2]]))
        elif node.op_type == "DynamicQuantizeMatMul":
            evening, whole, steps = values[maker[node.input[0]].input[1]], values[node.input[1]], values[node.input[2]]
            bias = (following if following.op_type == "BiasGelu" else node).input[-1]
            layers.append(((whole * steps).T * evening, values[bias]))
        elif node.op_type == "MatMul" and following.op_type == "Add":
            layers.append((values[node.input[1]].T, values[following.input[1]]))
        elif node.op_type == "MatMul":
            hearing.append(values[node.input[1]].T)
    return layers, hearing
