import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.audio.music import probability_stream
from earmark.speakers.clusters import best_path, cluster
from earmark.speakers.embeddings import voiceprint_stream

quick = settings(derandomize=True, max_examples=20, deadline=None)


def invented(rng, truth, offset=0.0):
    """Voiceprints of 0.3 s words, with voices as far apart as real ones."""
    vectors = offset + rng.normal(size=(truth.max() + 1, 64))[truth] + rng.normal(size=(len(truth), 64)) / 0.3**0.5
    return (0.3 * np.concatenate([np.ones((len(truth), 1)), vectors], axis=1)).astype(np.float32)


@quick
@given(st.integers(0, 999))
def test_the_best_path_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.normal(size=(5, 3)), rng.random(5)

    def total(path):
        return scores[range(5), path].sum() - costs[1:] @ (np.diff(path) != 0)

    assert total(best_path(scores, costs)) == pytest.approx(max(map(total, itertools.product(range(3), repeat=5))))


@pytest.mark.parametrize(("count", "turns", "offset"), [(1, 20, 0), (5, 20, 0), (5, 20, 10), (20, 300, 0)])
def test_speakers_are_counted_whatever_they_share(count, turns, offset):
    truth = np.repeat(np.arange(turns) % count, 30)
    labels = cluster(invented(np.random.default_rng(0), truth, offset), np.full(len(truth), 0.35, np.float32))
    assert labels.max() + 1 == count
    assert sum(np.bincount(labels[truth == n]).max() for n in range(count)) > 0.98 * len(truth)


@pytest.mark.parametrize("make", [voiceprint_stream, probability_stream])
@quick
@given(cuts=st.lists(st.integers(0, 48000), max_size=8))
def test_blocks_of_any_size_give_the_rows_of_a_whole_file(bulletin, make, cuts):
    samples = bulletin.samples(2, 5.01)
    whole, pieces = (np.concatenate([*make().over(blocks)]) for blocks in ([samples], np.split(samples, sorted(cuts))))
    assert len(whole) == 76
    np.testing.assert_allclose(pieces, whole, atol=1e-3)
