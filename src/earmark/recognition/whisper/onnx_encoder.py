"""Whisper's encoder as an ONNX graph in 8 bits.

It ends with the keys and values that the decoder's cross-attention reads, as bytes: every token reads all of them, so
their size sets the decoder's speed. Keys and values are taken less their means over time. The softmax ignores the keys'
mean, and the values' is added back, so that attention too thin to count in 8 bits still gets its due.
"""

import numpy as np

from earmark._base.onnx_graph import WEIGHT_LIMIT, Graph
from earmark.recognition.whisper.checkpoint import WhisperCheckpoint


def write_encoder(g: Graph, model: WhisperCheckpoint) -> None:
    x = g.input("features", np.float32, ["steps", model.config["num_mel_bins"]])
    x = _convolution(g, model, _convolution(g, model, x, 1), 2)
    x = g("Add", x, g("Gather", model["encoder.embed_positions.weight"], g.input("positions", np.int64, ["T"])))
    for index in range(model.config["encoder_layers"]):
        layer = f"encoder.layers.{index}"
        # Sum, since Add would be fused with the next step into a slower one.
        x = g("Sum", x, _attention(g, model, f"{layer}.self_attn", x))
        weights, bias = model.linear(layer, "fc1")
        wide = g.linear(_norm(g, model, f"{layer}.final_layer_norm", x), weights, by_row=False)
        x = g("Sum", x, g.linear(g("BiasGelu", wide, bias), *model.linear(layer, "fc2")))
    x = _norm(g, model, "encoder.layer_norm", x)
    mean = g("ReduceMean", x, [0])
    centred = g("Sub", x, mean)
    outputs: dict[str, str] = {}
    for index in range(model.config["decoder_layers"]):
        found = _memory(g, model, f"decoder.layers.{index}.encoder_attn", centred, mean)
        outputs |= {f"{name}{index}": value for name, value in found.items()}
    g.save(outputs)


def _norm(g: Graph, model: WhisperCheckpoint, name: str, x: str) -> str:
    return g("LayerNormalization", x, model[f"{name}.weight"], model[f"{name}.bias"])


def _convolution(g: Graph, model: WhisperCheckpoint, x: str, stride: int) -> str:
    """As one matrix product over each step and its two neighbours, which is several times faster than Conv."""
    padded = g("Pad", x, [1, 0, 1, 0])
    taps = [g("Slice", padded, [tap], [tap - 2 or 1 << 30], [0], [stride]) for tap in range(3)]
    kernel = model[f"encoder.conv{stride}.weight"]
    weights, stacked = kernel.transpose(0, 2, 1).reshape(len(kernel), -1), g("Concat", *taps, axis=1)
    product = g("MatMul", stacked, weights.T)
    return g("BiasGelu", product, model[f"encoder.conv{stride}.bias"])


def _attention(g: Graph, model: WhisperCheckpoint, name: str, x: str) -> str:
    normal = g("Unsqueeze", _norm(g, model, f"{name}_layer_norm", x), [0])
    inputs = [g.linear(normal, *model.linear(name, f"{kind}_proj"), by_row=False) for kind in "qkv"]
    mixed = g("MultiHeadAttention", *inputs, num_heads=model.config["encoder_attention_heads"])
    return g.linear(g("Squeeze", mixed, [0]), *model.linear(name, "out_proj"), by_row=False)


def _memory(g: Graph, model: WhisperCheckpoint, name: str, centred: str, mean: str) -> dict[str, str]:
    """What one layer of the decoder reads: keys and values, and what restores them."""
    heads = model.config["decoder_attention_heads"]
    width = model.config["d_model"] // heads
    found = {}
    for kind in ("key", "value"):
        weights, bias = model.linear(name, f"{kind[0]}_proj")
        channels = g("Transpose", g.linear(centred, weights, by_row=False))  # rows reduce far faster than columns
        scales = g("Div", g.peak(channels), float(WEIGHT_LIMIT))
        whole = g("QuantizeLinear", g("Div", channels, scales), 1.0, np.int8(0))
        found[f"{kind}s"] = g("Reshape", whole, [1, heads, width, -1])
        found[f"{kind}_scales"] = g("Reshape", scales, [1, 1, -1])
    return found | {
        "values": g("Transpose", found["values"], perm=[0, 1, 3, 2]),
        "value_means": g("Unsqueeze", g.linear(mean, weights, bias), [0]),
        "key_offsets": g("MatMulInteger", np.full([1, width], 128, np.uint8), found["keys"]),
    }
