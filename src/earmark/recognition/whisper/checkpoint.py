"""A Whisper model as the hub keeps it: settings in JSON and weights in safetensors."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - teaches numpy bfloat16, in which many fine-tuned models are saved
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from earmark import progress
from earmark.errors import ModelError
from earmark.recognition.whisper.sources import weight_files

Weights = NDArray[np.float32]


class Checkpoint:
    """Reads one tensor at a time, so that converting a model never holds all of it."""

    def __init__(self, folder: Path) -> None:
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        if self.config.get("model_type") != "whisper":
            raise ModelError(f"{folder} holds a model of type '{self.config.get('model_type')}', not Whisper")
        if (generation := folder / "generation_config.json").is_file():
            self.config |= {key: value for key, value in json.loads(generation.read_bytes()).items() if value}
        files: dict[Path, Any] = {path: safe_open(path, "numpy") for path in weight_files(folder)}
        self._files = {key: path for path, file in files.items() for key in file.keys()}  # noqa: SIM118
        self._read: set[str] = set()

    def __getitem__(self, name: str) -> Weights:
        key = name if name in self._files else f"model.{name}"
        self._read.add(key)
        progress.report("Converting the model", len(self._read), len(self._files))
        with safe_open(self._files[key], "numpy") as file:
            return np.asarray(file.get_tensor(key), np.float32)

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
        return self["proj_out.weight" if "proj_out.weight" in self._files else "decoder.embed_tokens.weight"]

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
