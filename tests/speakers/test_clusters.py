import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.speakers.clusters import cluster
from earmark.speakers.embeddings import ParakeetEmbedder
from earmark.speakers.linkage import Calibration, merge
from earmark.speakers.paths import AFTER_QUESTION, best_path
from earmark.speakers.voiceprints import FRAME, as_prints, unit

quick = settings(derandomize=True, max_examples=20, deadline=None)
CALIBRATION = Calibration(noise=0.2, local=0.85, same=0.75, odd=0.1, drift=0.35, sharpness=30)


def clustered(truth, likeness=0.3, count=None, at_changes=3, calibration=CALIBRATION, hertz=None):
    """Words of 0.3 s in windows of 60. The voices have the cosine `likeness`, and each window shifts each of them."""
    rng, windows, voices = np.random.default_rng(0), np.arange(len(truth)) // 60, truth.max() + 1
    own = unit(rng.normal(size=(voices, 256)))
    centres = (1 - likeness) ** 0.5 * own + likeness**0.5 * unit(rng.normal(size=(1, 256)))
    shifts = 0.2 * rng.normal(size=(windows.max() + 1, voices, 256)) / 16
    vectors = centres[truth] + shifts[windows, truth] + (0.2 / 0.3) ** 0.5 * rng.normal(size=(len(truth), 256)) / 16
    prints = as_prints(vectors, hertz) * np.float32(0.3 / FRAME)
    costs = np.where(np.diff(truth, prepend=0), at_changes, 3).astype(np.float32)
    return cluster(prints, costs, windows, calibration, count)


@quick
@given(st.integers(0, 999))
def test_the_best_path_is_the_best_of_all_and_margins_are_what_another_costs(seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.normal(size=(5, 3)), rng.random(5)
    paths = itertools.product(range(3), repeat=5)
    totals = {path: scores[range(5), path].sum() - costs[1:] @ (np.diff(path) != 0) for path in paths}
    best, margins = best_path(scores, costs)
    assert totals[tuple(best)] == pytest.approx(max(totals.values()))
    for row in range(5):
        other = max(total for path, total in totals.items() if path[row] != best[row])
        assert margins[row] == pytest.approx(totals[tuple(best)] - other, abs=1e-5)


@quick
@given(st.integers(0, 999))
def test_merging_is_scipys_average_linkage(seed):
    from scipy.cluster.hierarchy import fcluster, linkage

    vectors = unit(np.random.default_rng(seed).normal(size=(20, 4)))
    ours = merge(as_prints(vectors), 0.4).labels
    theirs = fcluster(linkage(vectors, "average", "cosine"), 0.6, "distance")
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


@pytest.mark.parametrize(
    ("count", "turns", "likeness"), [(1, 20, 0), (5, 20, 0), (5, 20, 0.55), (9, 9, 0.3), (1, 700, 0), (30, 700, 0.3)]
)
def test_speakers_are_counted_whatever_they_share_and_however_long(count, turns, likeness):
    truth = np.repeat(np.arange(turns) % count, 25)
    found = clustered(truth, likeness)
    assert (found.labels.max() + 1, found.other_count) == (count, None)
    assert sum(np.bincount(found.labels[truth == n]).max() for n in range(count)) > 0.98 * len(truth)


def test_a_few_seconds_of_another_voice_in_an_hour_are_a_speaker():
    truth = np.zeros(12000, int)
    truth[5000:5012] = 1
    assert np.mean(clustered(truth).labels != truth) < 2 / len(truth)


def test_a_near_tie_of_the_count_is_told_unless_the_count_is_given():
    truth = np.repeat(np.arange(20) % 2, 25)
    found = clustered(truth, 0.73)
    assert {int(found.labels.max()) + 1, found.other_count} == {1, 2}
    given = clustered(truth, 0.73, count=2)
    assert given.other_count is None
    assert np.mean(given.labels == truth) > 0.95


def test_two_like_voices_are_two_speakers_if_one_answers_the_others_questions():
    truth = np.repeat(np.arange(20) % 2, 25)
    assert clustered(truth, 0.77).labels.max() == 0
    found = clustered(truth, 0.77, at_changes=AFTER_QUESTION)
    assert (found.labels.max() + 1, found.other_count) == (2, 1)
    assert np.mean(found.labels == truth) > 0.95


def test_two_like_voices_are_two_speakers_if_their_pitch_differs():
    truth = np.repeat(np.arange(20) % 2, 25)
    assert clustered(truth, 0.79, hertz=np.full(len(truth), 120)).labels.max() == 0
    found = clustered(truth, 0.79, hertz=np.where(truth, 160, 120))
    assert np.mean(found.labels == truth) > 0.95


def test_a_guest_is_counted_however_long_the_host_talks():
    truth = np.zeros(12000, int)
    truth[5010:5070] = 1
    found = clustered(truth, 0.48, calibration=ParakeetEmbedder.calibration)
    assert np.mean(found.labels != truth) < 3 / len(truth)
