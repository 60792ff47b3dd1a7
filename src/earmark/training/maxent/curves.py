"""Fitting curves over measured features by Newton's method."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from earmark.linear.weights import Floats, softmax
from earmark.punctuation.maxent.curves import Curves, Measures

_ITERATIONS = 12
_SAMPLE = 50_000
_EASY, _EASY_SHARE = 0.02, 0.2  # of the places without a mark that the words already rule out, few are needed


def flat_curves(measures: Measures, names: Sequence[str], classes: int, pieces: int) -> Curves:
    """Ramps between each feature's quantiles, with no weight yet. Zero, which most features rest at, is a knot."""
    sample = measures.values[measures.known]
    sample = sample[:: len(sample) // _SAMPLE + 1]
    ramps = []
    for name in names:
        values = sample[:, measures.names.index(name)]
        # Marks are rare, so what tells them lies in the tails.
        shares = 0.5 - 0.498 * np.cos(np.linspace(0, np.pi, pieces + 1))
        moving = values[values != 0]
        knots = np.unique(np.append(np.quantile(moving, shares) if len(moving) else 1, 0).round(2))
        ramps += [(name, low, high) for low, high in pairwise(knots)]
    lows, highs = np.array([ramp[1:] for ramp in ramps], np.float32).reshape(-1, 2).T
    return Curves([ramp[0] for ramp in ramps], lows, highs, np.zeros((len(ramps) + 1, classes - 1), np.float32))


def fit_curves(
    prior: Curves, measures: Measures, logits: Floats, labels: NDArray[np.integer], weights: Floats, ridge: float
) -> Curves:
    """The curves that best correct `logits`. `ridge` pulls them towards the prior, so a few examples do no harm."""
    easy = (labels == 0) & (softmax(logits)[:, 0] > 1 - _EASY)
    kept = np.flatnonzero(~easy | (np.random.default_rng(0).random(len(easy)) < _EASY_SHARE))
    weights = np.where(easy, weights / np.float32(_EASY_SHARE), weights)[kept]
    design = prior.ramps(measures.at(kept))
    return prior._replace(weights=_newton(design, logits[kept], labels[kept], weights, prior.weights, ridge))


def evened(logits: Floats, labels: NDArray[np.integer]) -> Floats:
    """With the bias that fits these labels, so that what is learnt on top holds nothing of one corpus's style."""
    ones = np.ones((len(labels), 1), np.float32)
    bias = _newton(ones, logits, labels, ones[:, 0], np.zeros((1, logits.shape[1] - 1), np.float32), 1)
    return logits + np.pad(bias, ((0, 0), (1, 0)))


def _newton(
    design: Floats, logits: Floats, labels: NDArray[np.integer], weights: Floats, prior: Floats, ridge: float
) -> Floats:
    """The Hessian is costly and changes little, so it is worked out only every third step."""
    rows, others = np.arange(len(labels)), range(prior.shape[1])
    wanted = np.eye(logits.shape[1], dtype=np.float32)[labels, 1:]

    def measure(trial: Floats) -> tuple[Floats, float]:
        probabilities = softmax(logits + np.pad(design @ trial, ((0, 0), (1, 0))))
        surprise = -np.log(probabilities[rows, labels] + 1e-12, dtype=np.float64) @ weights
        return probabilities[:, 1:], float(surprise + ridge / 2 * np.square(trial - prior).sum())

    current, (probabilities, loss) = prior, measure(prior)
    for iteration in range(_ITERATIONS):
        if iteration % 3 == 0:
            blocks = {
                (a, b): (design.T * (weights * probabilities[:, a] * ((a == b) - probabilities[:, b]))) @ design
                for a in others
                for b in others[a:]
            }
            hessian = np.block([[blocks[min(a, b), max(a, b)] for b in others] for a in others]).astype(np.float64)
            hessian += ridge * np.eye(len(hessian))
        gradient = design.T @ ((probabilities - wanted) * weights[:, None]) + ridge * (current - prior)
        step = np.linalg.solve(hessian, gradient.T.ravel()).reshape(len(others), -1).T.astype(np.float32)
        for scale in (1, 0.4, 0.1, 0.02):
            trial = current - np.float32(scale) * step
            if (tried := measure(trial))[1] < loss:
                break
        if tried[1] > loss * (1 - 2e-5):
            break
        current, (probabilities, loss) = trial, tried
    return current
