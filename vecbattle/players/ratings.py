"""The statistics of a tournament."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf(0.5 + CONFIDENCE / 2)
_PRIOR_POINTS = 0.5  # for each side of each pair, which keeps an unbeaten player's rating finite
_NEWTON_STEPS = 100


def wilson_interval(points: float, battles: int) -> tuple[float, float]:
    rate, pull = points / battles, _Z**2 / battles
    reach = _Z * ((rate * (1 - rate) + pull / 4) / battles) ** 0.5
    return max(0.0, (rate + pull / 2 - reach) / (1 + pull)), min(1.0, (rate + pull / 2 + reach) / (1 + pull))


def fit_ratings(points: NDArray[np.float64], anchor: int) -> NDArray[np.float64]:
    """Bradley-Terry strengths from the points that each row's player took from each column's, with the anchor at 1.

    Each row of the result is a strength and the ends of its interval.
    """
    count = len(points)
    points = points + _PRIOR_POINTS * (1 - np.eye(count))
    battles, free = points + points.T, np.arange(count) != anchor
    logs, variances = np.zeros(count), np.zeros(count)
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(logs[None, :] - logs[:, None]))
        weights = battles * chances * chances.T
        covariance = np.linalg.inv((np.diag(weights.sum(1)) - weights)[np.ix_(free, free)])
        logs[free] += np.clip(covariance @ (points - battles * chances).sum(1)[free], -1, 1)
        variances[free] = covariance.diagonal()
    reach = _Z * np.sqrt(variances)
    return np.column_stack([np.exp(logs), np.exp(logs - reach), np.exp(logs + reach)])
