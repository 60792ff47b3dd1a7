import threading
from concurrent.futures import CancelledError

import pytest

from earmark import progress
from earmark._base.meanwhile import meanwhile


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")


def test_the_work_runs_beside_the_block(two_threads):
    meeting = threading.Barrier(2, timeout=30)
    with meanwhile(meeting.wait) as other:
        own = meeting.wait()
    assert {own, other.result()} == {0, 1}


def test_with_one_thread_the_work_comes_first(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with meanwhile(lambda: 1 / 0) as other:
        assert other.done()
    assert isinstance(other.exception(), ZeroDivisionError)


def test_an_interrupted_block_stops_the_work(two_threads):
    def endless():
        while True:
            progress.report("Working", 0, 1)

    with pytest.raises(KeyboardInterrupt), meanwhile(endless) as other:
        raise KeyboardInterrupt
    with pytest.raises(CancelledError):
        other.result()
