"""Whisper in CTranslate2's format, which is how it runs on a GPU."""

from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from earmark.recognition.whisper.checkpoint import WhisperCheckpoint
from earmark.recognition.whisper.vocabulary import Vocabulary


def write_model(model: WhisperCheckpoint, folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec

    sizes = [
        model.config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads")
    ]
    spec = WhisperSpec(*sizes)
    for name in ("conv1", "conv2"):
        _linear(getattr(spec.encoder, name), model, "encoder", name)
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = model[f"{side}.embed_positions.weight"]
        _norm(stack.layer_norm, model, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            _attention(layer.self_attention, model, f"{name}.self_attn", ["q_proj k_proj v_proj", "out_proj"])
            if side == "decoder":
                _attention(layer.attention, model, f"{name}.encoder_attn", ["q_proj", "k_proj v_proj", "out_proj"])
            _norm(layer.ffn.layer_norm, model, f"{name}.final_layer_norm")
            _linear(layer.ffn.linear_0, model, name, "fc1")
            _linear(layer.ffn.linear_1, model, name, "fc2")
    spec.decoder.embeddings.weight = model["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = model.projection
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = map(tokenizer.id_to_token, range(model.config["vocab_size"]))
    # One token is the empty string, by which CTranslate2 knows a multilingual model. Time tokens may be missing.
    spec.register_vocabulary([f"<|{index}|>" if token is None else token for index, token in enumerate(tokens)])
    spec.config.suppress_ids = model.suppressed
    spec.config.suppress_ids_begin = model.config.get("begin_suppress_tokens") or []
    spec.config.alignment_heads = model.alignment_heads
    spec.config.lang_ids = sorted(Vocabulary(folder).languages.values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _norm(spec: Any, model: WhisperCheckpoint, name: str) -> None:
    spec.gamma, spec.beta = model[f"{name}.weight"], model[f"{name}.bias"]


def _linear(spec: Any, model: WhisperCheckpoint, prefix: str, *names: str) -> None:
    spec.weight, spec.bias = model.linear(prefix, *names)


def _attention(spec: Any, model: WhisperCheckpoint, name: str, groups: list[str]) -> None:
    _norm(spec.layer_norm, model, f"{name}_layer_norm")
    for linear, group in zip(spec.linear, groups, strict=True):
        _linear(linear, model, name, *group.split())
