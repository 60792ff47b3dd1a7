import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.recognition.parakeet.onsets import at_onsets
from earmark.recognition.parakeet.pace import hurried
from earmark.training.recognition.__main__ import fit
from earmark.transcript import Word


def test_words_move_to_onsets_in_order():
    # tokens  |one-|two-|three----|
    # onsets     ^      ^  ^
    scores = np.zeros(100)
    scores[[5, 22, 30]] = 1
    times = at_onsets(
        np.array([[0, 0.3], [0.3, 0.5], [0.5, 1]]), [Word("one"), Word("two"), Word("three")], scores, 0.02
    )
    assert times == pytest.approx(np.array([[0.11, 0.41], [0.45, 0.61], [0.61, 1.11]]))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.floats(0, 2), min_size=1, max_size=40), st.integers(1, 100))
def test_any_words_stay_in_order(starts, places):
    times = np.sort(starts)[:, None] + [0, 0.08]
    moved = at_onsets(times, [Word("word")] * len(times), np.random.default_rng(places).random(places), 0.02)
    assert (np.diff(moved[:, 0]) >= 0).all()
    assert (moved[:, 1] > moved[:, 0]).all()


def test_the_probe_learns_a_linear_rule():
    states = np.random.default_rng(0).normal(2, 1, (500, 8))
    probe = fit(states, 3 * states[:, :4] + 1)
    assert states @ probe["weights"] + probe["bias"] == pytest.approx(3 * states[:, :4] + 1, abs=0.3)


def test_a_faster_pace_keeps_the_clock():
    assert hurried(np.arange(11, dtype=np.float32)[:, None], 1.25)[:, 0] == pytest.approx(np.arange(8) * 1.25)
