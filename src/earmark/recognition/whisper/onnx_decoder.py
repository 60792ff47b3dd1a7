"""Whisper's decoder as an ONNX graph in 8 bits. It also returns its attention, so word times need no second pass.

In shapes, B is windows, N tokens and T frames of 20 ms.
"""

import numpy as np

from earmark._base.onnx_graph import Graph, Weights, quantized
from earmark.recognition.whisper.checkpoint import WhisperCheckpoint


def write_decoder(g: Graph, model: WhisperCheckpoint) -> None:
    tokens, positions = g.input("tokens", np.int64, ["B", "N"]), g.input("positions", np.int64, ["N"])
    whole, scales = quantized(model["decoder.embed_tokens.weight"], 127)
    x = g("Mul", g.floats(g("Gather", whole, tokens)), g("Gather", scales[:, None], tokens))
    x = g("Sum", x, g("Gather", model["decoder.embed_positions.weight"], positions))
    outputs, alignments = {}, []
    for index in range(model.config["decoder_layers"]):
        layer = f"decoder.layers.{index}"
        x, outputs[f"present_keys{index}"], outputs[f"present_values{index}"] = _self_attention(g, model, index, x)
        x, attention = _cross_attention(g, model, index, x)
        wide = _normed_linear(g, model, f"{layer}.final_layer_norm", x, *model.linear(layer, "fc1"))
        wide = g("BiasGelu", wide, np.zeros(model.config["decoder_ffn_dim"], np.float32))
        x = g("Sum", x, g.linear(wide, *model.linear(layer, "fc2")))
        if chosen := [head for place, head in model.alignment_heads if place == index]:
            alignments.append(g("Gather", attention, chosen, axis=1))
    scored = g("Slice", x, g.input("first_scored", np.int64, [1]), [1 << 30], [1])
    projection = model.projection
    projection -= projection.mean(axis=0)  # the softmax ignores it, and it would waste bits
    scores = _normed_linear(g, model, "decoder.layer_norm", scored, projection, np.zeros(1, np.float32))
    attention = g("ReduceMean", g("Concat", *alignments, axis=1), [1], keepdims=0)
    g.save({"probabilities": g("Softmax", scores), "attention": attention, **outputs})


def _normed_linear(g: Graph, model: WhisperCheckpoint, norm: str, x: str, weights: Weights, bias: Weights) -> str:
    """Normalise, then project. Inputs and weights share each channel's gain, so that neither has huge channels."""
    bias = bias + weights @ model[f"{norm}.bias"]
    weights *= model[f"{norm}.weight"]
    gain = np.sqrt(weights.std(axis=0) + np.float32(1e-8))
    weights /= gain
    return g.linear(g("LayerNormalization", x, gain), weights, bias)


def _self_attention(g: Graph, model: WhisperCheckpoint, index: int, x: str) -> list[str]:
    """The new state, and the keys and values of all the tokens so far."""
    name, heads = f"decoder.layers.{index}.self_attn", model.config["decoder_attention_heads"]
    shape: list[int | str] = ["B", heads, "past", model.config["d_model"] // heads]
    past = [g.input(f"past_{kind}{index}", np.float32, shape) for kind in ("keys", "values")]
    stacked = _normed_linear(g, model, f"{name}_layer_norm", x, *model.linear(name, "q_proj", "k_proj", "v_proj"))
    inputs = [*g.several(3, "Split", stacked, axis=-1, num_outputs=3), "", "", "", *past]
    mixed, *present = g.several(3, "MultiHeadAttention", *inputs, num_heads=heads, unidirectional=1)
    return [g("Sum", x, g.linear(mixed, *model.linear(name, "out_proj"))), *present]


def _cross_attention(g: Graph, model: WhisperCheckpoint, index: int, x: str) -> tuple[str, str]:
    """The new state and the attention (B, heads, N, T).

    The products take no zero point, which is subtracted apart: only then has the runtime a fast path for one token.
    """
    name, size = f"decoder.layers.{index}.encoder_attn", model.config["d_model"]
    heads = model.config["decoder_attention_heads"]
    width = size // heads
    keys = g.input(f"keys{index}", np.int8, ["B", heads, width, "T"])
    values = g.input(f"values{index}", np.int8, ["B", heads, "T", width])
    offsets = g.input(f"key_offsets{index}", np.int32, ["B", heads, 1, "T"])
    key_scales, value_scales, means = (
        g.input(f"{kind}{index}", np.float32, ["B", 1, size]) for kind in ("key_scales", "value_scales", "value_means")
    )
    query = g("Mul", _normed_linear(g, model, f"{name}_layer_norm", x, *model.linear(name, "q_proj")), key_scales)
    query, peak = g.bytes_of(g("Transpose", g("Reshape", query, [0, 0, heads, width]), perm=[0, 2, 1, 3]))
    scores = g.floats(g("Sub", g("MatMulInteger", query, keys), offsets))
    attention = g("Softmax", g("Mul", scores, g("Mul", peak, width**-0.5 / 127)))
    step = g("Div", g("ReduceMax", attention, [-1]), 255.0)
    shares = g("QuantizeLinear", g("Mul", attention, g("Reciprocal", step)), 1.0, np.uint8(0))
    mixed = g("Mul", g.floats(g("MatMulInteger", shares, values)), step)
    mixed = g("Reshape", g("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, size])
    mixed = g("Add", g("Mul", mixed, value_scales), means)
    return g("Sum", x, g.linear(mixed, *model.linear(name, "out_proj"))), attention
