"""The shipped encoder, unpacked once into the cache, from where the runtime maps its weights instead of copying them.

The punctuator runs the whole graph, and the summary its lower layers. The two share one file of weights.
"""

import json
import shutil
import zlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._base.files import SHIPPED_MODELS, cache_folder
from earmark._base.store import made_once
from earmark.punctuation.neural.pieces import Splitter

if TYPE_CHECKING:
    from onnx import ModelProto

FOLDER = SHIPPED_MODELS / "neural"
GRAPH, PIECES = "encoder.onnx.zst", "pieces.json"  # in any neural model's folder
LOWER_LAYERS = 8
_NAME = "punctuator"  # as `earmark models` lists it
_LAYOUT = 1
_WHOLE, _LOWER, _WEIGHTS = "whole.onnx", "lower.onnx", "encoder.weights"
_SAMPLE = 1 << 20  # bytes of the packed graph that tell it from another release's


def read_splitter(folder: Path) -> Splitter:
    return Splitter(json.loads((folder / PIECES).read_bytes()))


def read_graph(folder: Path) -> bytes:
    import zstandard

    return zstandard.decompress((folder / GRAPH).read_bytes())


@cache
def shipped_splitter() -> Splitter:
    return read_splitter(FOLDER)


def whole_graph() -> bytes | str:
    """Its path, or the graph itself if the cache cannot be written."""
    unpacked = _unpacked()
    return str(unpacked / _WHOLE) if unpacked else read_graph(FOLDER)


def lower_graph() -> bytes | str:
    """The same, with the states of the last of the lower layers as its only output."""
    if unpacked := _unpacked():
        return str(unpacked / _LOWER)
    model = _model()
    _cut(model)
    return bytes(model.SerializeToString())


def _unpacked() -> Path | None:
    with (FOLDER / GRAPH).open("rb") as packed:
        version = f"{zlib.crc32(packed.read(_SAMPLE)):08x}-{(FOLDER / GRAPH).stat().st_size}-{_LAYOUT}"
    try:
        return made_once(cache_folder() / "neural" / f"{_NAME}.{version}", f"the {_NAME}", _unpack)
    except OSError:  # read-only or full, which only makes each start slower
        return None


def _unpack(folder: Path) -> None:
    import onnx

    model = _model()
    onnx.save(model, folder / _WHOLE, save_as_external_data=True, location=_WEIGHTS)  # which leaves it only pointers
    shutil.copymode(folder / _WHOLE, folder / _WEIGHTS)  # onnx lets only the owner read it, and a cache may be shared
    _cut(model)
    onnx.save(model, folder / _LOWER)


def _model() -> "ModelProto":
    import onnx

    return onnx.load_from_string(read_graph(FOLDER))


def _cut(model: "ModelProto") -> None:
    """After the lower layers. One norm follows the embeddings, and each layer ends in its second."""
    graph = model.graph
    norms = [place for place, node in enumerate(graph.node) if node.op_type == "LayerNormalization"]
    del graph.node[norms[2 * LOWER_LAYERS] + 1 :]
    del graph.output[:]
    graph.output.add(name=graph.node[-1].output[0])
    used = {name for node in graph.node for name in node.input}
    for place in reversed(range(len(graph.initializer))):
        if graph.initializer[place].name not in used:
            del graph.initializer[place]
