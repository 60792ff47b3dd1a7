"""A model as the hub keeps it: settings in JSON and weights in safetensors."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - teaches numpy bfloat16, in which many fine-tuned models are saved
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from earmark import progress
from earmark._base.hub import weight_files
from earmark.errors import ModelError

Weights = NDArray[np.float32]


class Checkpoint:
    """Reads one tensor at a time, so that converting a model never holds all of it."""

    def __init__(self, folder: Path, model_type: str) -> None:
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        if (found := self.config.get("model_type")) != model_type:
            raise ModelError(f"{folder} holds a model of type '{found}', not {model_type.capitalize()}")
        if (generation := folder / "generation_config.json").is_file():
            self.config |= {key: value for key, value in json.loads(generation.read_bytes()).items() if value}
        files: dict[Path, Any] = {path: safe_open(path, "numpy") for path in weight_files(folder)}
        self._files = {key: path for path, file in files.items() for key in file.keys()}  # noqa: SIM118
        self._read: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> Weights:
        key = name if name in self._files else f"model.{name}"
        self._read.add(key)
        progress.report("Converting the model", len(self._read), len(self._files))
        with safe_open(self._files[key], "numpy") as file:
            return np.asarray(file.get_tensor(key), np.float32)
