"""Named arrays in one versioned safetensors file, mapped into memory instead of read."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from earmark._base.arrays import Array
from earmark._base.files import write_bytes
from earmark.errors import ModelError

VERSION = 1
_TYPES = {"I8": "i1", "U16": "<u2", "U32": "<u4", "I32": "<i4", "I64": "<i8", "F16": "<f2", "F32": "<f4"}
_LONGEST_HEADER = 1 << 16


def save_arrays(path: Path, kind: str, arrays: Mapping[str, Array], **notes: str) -> None:
    from safetensors.numpy import save

    write_bytes(path, save(dict(arrays), {"earmark": str(VERSION), "kind": kind, **notes}))


def map_arrays(path: Path, kind: str) -> tuple[dict[str, Array], dict[str, str]]:
    """The arrays and the notes. The library's own loader would copy every array into memory."""
    try:
        with path.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(min(size, _LONGEST_HEADER)))
        notes = header.pop("__metadata__")
        if int(notes["earmark"]) > VERSION:
            raise ModelError(f"{path} is of format {notes['earmark']}, newer than this earmark reads: upgrade earmark")
        if notes["kind"] != kind:
            raise ValueError(notes["kind"])
        data = np.asarray(np.memmap(path, mode="r"))[8 + size :]
        return {name: _view(data, entry) for name, entry in header.items()}, notes
    except OSError as error:
        raise ModelError(f"cannot read the {kind} {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path} is not an earmark {kind}, or is damaged") from error


def _view(data: Array, entry: Mapping[str, Any]) -> Array:
    shape = entry["shape"]
    return np.frombuffer(data, _TYPES[entry["dtype"]], math.prod(shape), entry["data_offsets"][0]).reshape(shape)
