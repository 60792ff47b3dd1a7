"""Parakeet as ONNX graphs in 8 bits: the encoder in two parts, and one step of the decoder.

In shapes, T is frames of 80 ms, H heads and B windows.
"""

import json
import math
from pathlib import Path

import numpy as np

from earmark._base.checkpoint import Checkpoint
from earmark._base.onnx_graph import Graph, Weights, quantized
from earmark.recognition.parakeet.engine import FRONT_LAYERS, MAX_FRAMES

_HALF = np.float32(0.5)  # the weight of each feed-forward block
_END = 1 << 30  # of a slice


def write_model(folder: Path, target: Path) -> None:
    model = Checkpoint(folder, "parakeet_tdt")
    sizes = model.config["encoder_config"]
    layers = range(sizes["num_hidden_layers"])

    front = _Encoder(Graph(target / "front.onnx"), model)
    front.g.save({"states": front.layers(front.subsampled(), layers[:FRONT_LAYERS])})

    rest = _Encoder(Graph(target / "rest.onnx"), model)
    states = rest.layers(rest.g.input("states", np.float32, ["T", sizes["hidden_size"]]), layers[FRONT_LAYERS:])
    rest.g.save({"frames": rest.g.linear(states, *_layer(model, "encoder_projector"))})

    _write_decoder(Graph(target / "decoder.onnx"), model)
    settings = {name: model.config[name] for name in ("blank_token_id", "durations", "max_symbols_per_step")}
    (target / "config.json").write_text(json.dumps(settings))


def _layer(model: Checkpoint, name: str) -> tuple[Weights, Weights]:
    """The weights (outputs, inputs) and bias of a linear layer or a pointwise convolution."""
    weights = model[f"{name}.weight"]
    bias = model[f"{name}.bias"] if f"{name}.bias" in model else np.zeros(len(weights), np.float32)
    return weights.reshape(len(weights), -1), bias


class _Encoder:
    def __init__(self, graph: Graph, model: Checkpoint) -> None:
        self.g, self.model = graph, model
        self.sizes = model.config["encoder_config"]
        self.width, self.heads = self.sizes["hidden_size"], self.sizes["num_attention_heads"]

    def subsampled(self) -> str:
        """From (steps, bands) to (T, width), by strided convolutions."""
        g, model = self.g, self.model
        x = g("Unsqueeze", g.input("features", np.float32, ["steps", self.sizes["num_mel_bins"]]), [0, 1])

        def convolved(x: str, index: int, **attributes: object) -> str:
            name = f"encoder.subsampling.layers.{index}"
            return g("Conv", x, model[f"{name}.weight"], model[f"{name}.bias"], **attributes)

        halving = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
        x = g("Relu", convolved(x, 0, **halving))
        for stage in range(1, int(math.log2(self.sizes["subsampling_factor"]))):
            x = convolved(x, 3 * stage - 1, group=self.sizes["subsampling_conv_channels"], **halving)
            x = g("Relu", convolved(x, 3 * stage))
        x = g("Flatten", g("Transpose", x, perm=[0, 2, 1, 3]), axis=2)
        weights, bias = _layer(model, "encoder.subsampling.linear")
        gain = np.float32(math.sqrt(self.width) if self.sizes["scale_input"] else 1)
        return g.linear(x, gain * weights, gain * bias)

    def layers(self, x: str, indexes: range) -> str:
        """Sum stands for Add, which would be fused with the next step into a slower one."""
        g = self.g
        length = g("Shape", x, end=1)
        for index in indexes:
            name = f"encoder.layers.{index}"
            x = g("Sum", x, self._feed_forward(name, 1, x))
            x = g("Sum", x, self._attention(name, x, length))
            x = g("Sum", x, self._convolution(name, x))
            x = g("Sum", x, self._feed_forward(name, 2, x))
            x = g("LayerNormalization", x, self.model[f"{name}.norm_out.weight"], self.model[f"{name}.norm_out.bias"])
        return x

    def _normed(self, norm: str, x: str, *layers: tuple[Weights, Weights]) -> list[str]:
        """Normalise, then project with each layer. Inputs and weights share each channel's gain, to lose few bits."""
        gain, shift = self.model[f"{norm}.weight"], self.model[f"{norm}.bias"]
        spread = np.concatenate([weights for weights, _ in layers]).std(axis=0)
        shared = np.sqrt(spread * np.abs(gain) + np.float32(1e-8))
        normal = self.g("LayerNormalization", x, shared)
        return [
            self.g.linear(normal, weights * (gain / shared), bias + weights @ shift, by_row=False)
            for weights, bias in layers
        ]

    def _silu(self, x: str) -> str:
        return self.g("QuickGelu", x, alpha=1.0)

    def _feed_forward(self, layer: str, number: int, x: str) -> str:
        name = f"{layer}.feed_forward{number}"
        [wide] = self._normed(f"{layer}.norm_feed_forward{number}", x, _layer(self.model, f"{name}.linear1"))
        weights, bias = _layer(self.model, f"{name}.linear2")
        return self.g.linear(self._silu(wide), _HALF * weights, _HALF * bias, by_row=False)

    def _attention(self, layer: str, x: str, length: str) -> str:
        g, model, name = self.g, self.model, f"{layer}.self_attn"
        content_bias, position_bias = model[f"{name}.bias_u"].ravel(), model[f"{name}.bias_v"].ravel()
        (weights, bias), *others = (_layer(model, f"{name}.{kind}_proj") for kind in "qkv")
        inputs = self._normed(f"{layer}.norm_self_att", x, (weights, bias + content_bias), *others)
        positions = self._position_scores(name, g("Add", inputs[0], position_bias - content_bias), length)
        batched = [g("Unsqueeze", value, [0]) for value in inputs]
        mixed = g("MultiHeadAttention", *batched, "", "", positions, num_heads=self.heads)
        return g.linear(g("Squeeze", mixed, [0]), *_layer(model, f"{name}.o_proj"), by_row=False)

    def _position_scores(self, name: str, queries: str, length: str) -> str:
        """(1, H, T, T): what the distance between two frames adds to their attention (Transformer-XL's)."""
        g, heads, size = self.g, self.heads, self.width // self.heads
        distances = np.arange(MAX_FRAMES, -MAX_FRAMES, -1)
        angles = distances[:, None] / 10000 ** (np.arange(0, self.width, 2) / self.width)
        sinusoids = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(len(distances), -1).astype(np.float32)
        keys = sinusoids @ self.model[f"{name}.relative_k_proj.weight"].T * np.float32(size**-0.5)
        keys = keys.reshape(-1, heads, size).transpose(1, 2, 0)
        near = g("Slice", keys, g("Sub", [MAX_FRAMES], length), g("Add", [MAX_FRAMES], length), [2])
        queries = g("Transpose", g("Reshape", queries, [0, heads, size]), perm=[1, 0, 2])
        scores = g("Flatten", g("MatMul", queries, near))  # of distances T down to 1 - T, in rows of 2 T
        # Read in rows that are one shorter, each row starts one distance further on.
        shifted = g("Reshape", g("Slice", scores, length, [_END], [1]), g("Concat", [1, heads], length, [-1], axis=0))
        return g("Slice", shifted, [0], length, [3])

    def _convolution(self, layer: str, x: str) -> str:
        g, model, name = self.g, self.model, f"{layer}.conv"
        weights, bias = _layer(model, f"{name}.pointwise_conv1")
        halves = zip(np.split(weights, 2), np.split(bias, 2), strict=True)
        values, gates = self._normed(f"{layer}.norm_conv", x, *halves)
        gated = g("Mul", values, g("Sigmoid", gates))
        kernel, bias = _layer(model, f"{name}.depthwise_conv")
        gain = model[f"{name}.norm.weight"] / np.sqrt(model[f"{name}.norm.running_var"] + np.float32(1e-5))
        bias = (bias - model[f"{name}.norm.running_mean"]) * gain + model[f"{name}.norm.bias"]
        kernel, reach = (kernel * gain[:, None])[:, None, None, :], kernel.shape[1] // 2
        image = g("Transpose", g("Reshape", gated, [1, 1, -1, self.width]), perm=[0, 3, 1, 2])
        image = g("Conv", image, kernel, bias, group=self.width, pads=[0, reach, 0, reach])
        mixed = g("Reshape", g("Transpose", image, perm=[0, 2, 3, 1]), [-1, self.width])
        return g.linear(self._silu(mixed), *_layer(model, f"{name}.pointwise_conv2"), by_row=False)


def _write_decoder(g: Graph, model: Checkpoint) -> None:
    """From the last token, the LSTM's memory before it and a frame, to the scores of what comes next."""
    size, layers = model.config["decoder_hidden_size"], model.config["num_decoder_layers"]
    tokens, frames = g.input("tokens", np.int64, ["B"]), g.input("frames", np.float32, ["B", size])
    memory = g.input("memory", np.float32, ["B", 2 * layers * size])
    before = g.several(2 * layers, "Split", memory, axis=1, num_outputs=2 * layers)
    whole, scales = quantized(model["decoder.embedding.weight"], 127)
    x = g("Mul", g.floats(g("Gather", whole, tokens)), g("Gather", scales[:, None], tokens))
    after = []
    for index in range(layers):
        hidden, cell = before[2 * index : 2 * index + 2]
        new, old = (
            g.linear(value, model[f"decoder.lstm.weight_{kind}_l{index}"], model[f"decoder.lstm.bias_{kind}_l{index}"])
            for value, kind in ((x, "ih"), (hidden, "hh"))
        )
        gates = g.several(4, "Split", g("Add", new, old), axis=1, num_outputs=4)
        input_gate, forget_gate, candidate, output_gate = gates
        kept = g("Mul", g("Sigmoid", forget_gate), cell)
        added = g("Mul", g("Sigmoid", input_gate), g("Tanh", candidate))
        cell = g("Add", kept, added)
        x = g("Mul", g("Sigmoid", output_gate), g("Tanh", cell))
        after += [x, cell]
    joint = g("Relu", g("Add", frames, g.linear(x, *_layer(model, "decoder.decoder_projector"))))
    weights, bias = _layer(model, "joint.head")
    count = model.config["vocab_size"]
    for part in (weights[:count], weights[count:]):
        part -= np.median(part, axis=0)  # the softmax ignores it, and it would waste bits
    g.save(
        {
            "probabilities": g("Softmax", g.linear(joint, weights[:count], bias[:count])),
            "durations": g("Add", g("MatMul", joint, weights[count:].T), bias[count:]),
            "next_memory": g("Concat", *after, axis=1),
        }
    )
