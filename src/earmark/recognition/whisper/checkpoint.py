"""A Whisper model as the hub keeps it: settings in JSON and weights in safetensors."""

from pathlib import Path

import numpy as np

from earmark._base.checkpoint import Checkpoint, Weights


class WhisperCheckpoint(Checkpoint):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "whisper")

    def linear(self, prefix: str, *names: str) -> tuple[Weights, Weights]:
        """The weights (outputs, inputs) and biases of some layers that read one input, stacked."""
        weights = [self[f"{prefix}.{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name == "k_proj" else self[f"{prefix}.{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        return np.concatenate(weights), np.concatenate(biases)

    @property
    def projection(self) -> Weights:
        """From the decoder's last state to the scores of the tokens."""
        return self["proj_out.weight" if "proj_out.weight" in self else "decoder.embed_tokens.weight"]

    @property
    def alignment_heads(self) -> list[list[int]]:
        """The (layer, head) pairs whose attention follows the speech; where none are named, the upper half."""
        layers, heads = self.config["decoder_layers"], self.config["decoder_attention_heads"]
        named = [pair for pair in self.config.get("alignment_heads", ()) if pair[0] < layers]
        return named or [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]

    @property
    def suppressed(self) -> list[int]:
        """Tokens that write no speech: brackets, notes, labels."""
        return list(self.config.get("suppress_tokens") or ())
