import numpy as np

from earmark._base import runtime
from earmark._base.onnx_graph import Graph


def test_large_models_take_turns_in_memory(tmp_path, monkeypatch):
    opened, open_session = [], runtime.open_session
    monkeypatch.setattr(runtime, "open_session", lambda path: opened.append(path[-6]) or open_session(path))
    monkeypatch.setattr(runtime, "LARGE", 1 << 17)
    sessions = {}
    for name, size in (("a", 1 << 16), ("b", 1 << 17), ("c", 1 << 14)):
        graph = Graph(tmp_path / f"{name}.onnx")
        graph.save({"y": graph("Mul", graph.input("x", np.float32, [1]), np.ones(size, np.float32))})
        sessions[name] = runtime.Session(tmp_path / f"{name}.onnx")
    sums = [sessions[name].run({"x": np.ones(1, np.float32)})[0].sum() for name in "bcaacb"]
    assert sums == [1 << 17, 1 << 14, 1 << 16, 1 << 16, 1 << 14, 1 << 17]
    assert "".join(opened) == "abc" + "ab"
