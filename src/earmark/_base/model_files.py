"""A trained model on disk: a folder with model.json and weights.npz, which holds plain arrays and no pickles."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark._base.files import replacing, write_text
from earmark.errors import EarmarkError, ModelError

HEARING_FORMAT = 2  # a neural model whose graph takes timing; any other is written as 1
FORMAT = 2  # the newest that can be read
LARGEST = 1 << 30  # bytes of arrays, unpacked

Arrays = Mapping[str, NDArray[Any]]


def write_model(folder: Path, kind: str, settings: Mapping[str, Any], arrays: Arrays, version: int = 1) -> None:
    with replacing(folder / "weights.npz") as temporary:
        np.savez_compressed(temporary, **dict[str, Any](arrays))
    header = {"earmark": version, "kind": kind, **settings}
    write_text(folder / "model.json", json.dumps(header, ensure_ascii=False, indent=1) + "\n")


@contextmanager
def reading_model(folder: Path, kind: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """Its settings and arrays. A part that the block finds missing or misshapen is reported as damage."""
    try:
        settings = json.loads((folder / "model.json").read_bytes())
        if settings["earmark"] > FORMAT:
            raise ModelError(f"the model in {folder} has a newer format ({settings['earmark']}); upgrade earmark")
        if settings["kind"] != kind:
            raise ModelError(f"{folder} holds a {settings['kind']} model, not a {kind} one")
        with zipfile.ZipFile(folder / "weights.npz") as stored:
            if sum(member.file_size for member in stored.infolist()) > LARGEST:
                raise ModelError(f"the model in {folder} is over the limit of {LARGEST >> 20} MB")
        with np.load(folder / "weights.npz", allow_pickle=False) as unpacked:
            arrays = dict(unpacked)
        yield settings, arrays
    except EarmarkError:
        raise
    except OSError as error:
        raise ModelError(f"cannot read {error.filename or folder}: {error.strerror or error}") from error
    except (ValueError, LookupError, TypeError, EOFError, RecursionError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"the model in {folder} is damaged ({error}); copy or train it again") from error
