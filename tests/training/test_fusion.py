import numpy as np
import pytest

from earmark.punctuation.evidence.fusion import Inputs, Pool
from earmark.training.fusion import Examples, fit_weights, with_best


def examples(truth, seed, size=3000):
    """Marks drawn from a known pool of random scores."""
    draw = np.random.default_rng(seed)
    text, heard = draw.normal(0, 2, (2, size, 4)).astype(np.float32)
    never = np.zeros(size, bool)
    inputs = Inputs(text, heard, draw.random(size) < 0.3, never, np.ones(size, np.float32), never)
    wanted = (truth.pooled(inputs).cumsum(1) < draw.random((size, 1))).sum(1).clip(0, 3)
    return Examples(inputs, np.ones((size, 4), np.float32), wanted, ~never)


def test_the_weights_are_found_whatever_each_corpus_favours():
    truth = Pool(0.8, 0.3, 0.9, 0.1, -0.5, 0, 0.2, 0.9)
    found = fit_weights([[examples(truth._replace(comma=-1), 0)], [examples(truth._replace(comma=1.5), 1)]])
    assert found == pytest.approx(truth, abs=0.15)


def test_a_setting_is_chosen_by_f():
    pool = Pool(2, 2, 2, 2, 0, 0, 2, 2)
    assert with_best(pool, [examples(pool._replace(talk_comma=4), 0)], talk_comma=(-4, 0, 4)).talk_comma == 4
