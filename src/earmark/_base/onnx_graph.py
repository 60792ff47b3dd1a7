"""Writing an ONNX graph step by step, with 8-bit matrix products."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

Weights = NDArray[np.float32]


# Without VNNI, x86 adds two products of a byte and a weight in 16 bits, which larger weights would overflow.
WEIGHT_LIMIT = 63
_RUNTIME_OWN = {"BiasGelu", "DynamicQuantizeMatMul", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu"}
_PAGE = 1 << 16  # weights that start on a page are mapped into memory, not copied


def quantized(weights: Weights, limit: int = WEIGHT_LIMIT) -> tuple[NDArray[np.int8], Weights]:
    """Whole numbers within the limit, and the scale of each row."""
    scales = np.maximum(np.abs(weights).max(axis=1), 1e-12) / np.float32(limit)
    return np.rint(weights / scales[:, None]).astype(np.int8), scales


class Graph:
    """Values are known by name. Large constants go straight to a file of weights beside the graph's own."""

    def __init__(self, path: Path) -> None:
        self._path, self._weights = path, path.with_suffix(".weights")
        self._names = (f"v{number}" for number in count())
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, dtype: type, shape: Sequence[int | str]) -> str:
        self._inputs.append(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
        )
        return name

    def constant(self, value: Any) -> str:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None, order="C")
        name = next(self._names)
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
        with self._weights.open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            for key, entry in {"location": self._weights.name, "offset": file.tell(), "length": array.nbytes}.items():
                tensor.external_data.add(key=key, value=str(entry))
            file.write(array.data)
        self._constants.append(tensor)
        return name

    def several(self, outputs: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """Add a step. An input that is not a name is a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        results = [next(self._names) for _ in range(outputs)]
        domain = "com.microsoft" if operator in _RUNTIME_OWN else None
        self._nodes.append(helper.make_node(operator, names, results, domain=domain, **attributes))
        return results

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def floats(self, value: str) -> str:
        return self("Cast", value, to=TensorProto.FLOAT)

    def peak(self, value: str) -> str:
        """The largest magnitude in each row, never zero."""
        return self("Add", self("ReduceMax", self("Abs", value), [-1]), 1e-12)

    def bytes_of(self, value: str) -> tuple[str, str]:
        """Each row as bytes around 128, and the peak that 127 steps stand for."""
        peak = self.peak(value)
        return self("QuantizeLinear", self("Div", value, peak), 1 / 127, np.uint8(128)), peak

    def linear(self, value: str, weights: Weights, bias: Weights | None = None, *, by_row: bool = True) -> str:
        """With `by_row` each row has its own scale: one huge row spoils no other, and a batch changes no result."""
        whole, scales = quantized(weights)
        if not by_row:
            return self("DynamicQuantizeMatMul", value, whole.T, scales, *(() if bias is None else ("", bias)))
        rows, peak = self.bytes_of(value)
        product = self("Mul", self("MatMulIntegerToFloat", rows, whole.T, 1 / 127, scales, np.uint8(128)), peak)
        return product if bias is None else self("Add", product, bias)

    def save(self, outputs: Mapping[str, str]) -> None:
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [ValueInfoProto(name=name) for name in outputs]
        graph = helper.make_graph(self._nodes, self._path.stem, self._inputs, results, self._constants)
        sets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        self._path.write_bytes(helper.make_model(graph, opset_imports=sets, ir_version=9).SerializeToString())
