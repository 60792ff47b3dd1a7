"""The shipped encoder's copy in the cache."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from earmark._base import store
from earmark._base.runtime import open_session
from earmark.punctuation.neural.shipped import lower_graph, whole_graph


def outputs(graph):
    session = open_session(graph)
    timing = np.ones((1, 3, session.get_inputs()[1].shape[2]), np.float32)
    return session.run(None, {"ids": np.array([[0, 70, 500, 9000, 2]]), "timing": timing})


def test_a_cache_that_cannot_be_written_changes_no_result(tmp_path, monkeypatch):
    cached = [whole_graph(), lower_graph()]
    (tmp_path / "file").touch()
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path / "file" / "cache"))
    in_memory = [whole_graph(), lower_graph()]
    assert [type(graph) for graph in cached + in_memory] == [str, str, bytes, bytes]
    np.testing.assert_equal(list(map(outputs, cached)), list(map(outputs, in_memory)))


def test_one_copy_is_made_by_many_at_once_and_again_when_damaged(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path))
    with ThreadPoolExecutor(3) as pool:
        [path] = set(pool.map(lambda _: whole_graph(), range(3)))
    sound = outputs(path)
    [weights] = Path(path).parent.glob("*.weights")
    assert weights.stat().st_mode == Path(path).stat().st_mode
    assert not caplog.text

    weights.write_bytes(b"cut short")
    np.testing.assert_equal(outputs(whole_graph()), sound)
    assert "damaged" in caplog.text
    assert store.remove("punctuator") and not Path(path).exists()
