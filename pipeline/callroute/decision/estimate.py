"""How far a model's confidences can be believed, from answers that are themselves sometimes wrong.

A call's doubt is one less its confidence. As in Platt's scaling, the log odds of a mistake are a straight
line in those of the doubt, and a floor of mistakes comes whatever the confidence. An answer shows a right
route as wrong when a yes is misheard, and a wrong route as right when the caller agrees to anything. This is
logistic regression with a misclassified outcome, and its posterior is summed over a grid.
"""

from typing import NamedTuple

import numpy as np

from callroute.scoring.kernel import Array

# Each prior's standard deviations lie along an axis of their own, and calls along the last.
_DEVIATIONS = [
    axis[..., None]
    for axis in np.ix_(
        np.linspace(-2.5, 4, 27), np.linspace(-3, 5, 33), np.linspace(-2, 2, 5), np.linspace(-1.5, 1.5, 3)
    )
]
_FLOOR = 0.007 * np.exp(1.1 * _DEVIATIONS[0])
_SHIFT = 0.2 + 0.45 * _DEVIATIONS[1]  # of the log odds at `_PIVOT`
_SLOPE = 0.9 + 0.15 * _DEVIATIONS[2]
_MISHEARD = 0.006 * np.exp(0.5 * _DEVIATIONS[3])  # the share of yeses that end as a no
# The same axes for confidences that have come true on labelled calls, and the chance that they still do.
_CALIBRATED = [_FLOOR / 0.001, _SHIFT / 0.15, (_SLOPE - 1) / 0.07, _DEVIATIONS[3]]
_STILL_CALIBRATED = 1 / 3
_PIVOT = 1 / 9  # the odds of a mistake about which the line turns
_STEP = 0.01  # calls are counted in steps of the root of their doubt, so the grid's cost does not grow


class Answers(NamedTuple):
    confidences: Array
    wrong: Array
    counts: Array  # how many independent answers each is worth
    noticed: float  # the share of mistakes that callers do not agree to
    calibrated: bool  # whether the confidences came true on labelled calls in training


def chance_of_breaking(rate: float, answers: Answers, traffic: Array) -> tuple[Array, Array]:
    """Thresholds, highest first, and how probably each breaks `rate` on calls of these confidences."""
    traffic = np.sort(traffic)[::-1]
    doubts, steps = _in_steps(traffic)
    # Only a proof may trust calls more than their confidences do, since a run of answers can be lucky.
    risks, calls = np.maximum(_risks(doubts), doubts), np.bincount(steps)
    broken = (risks * calls).cumsum(axis=-1) > rate * calls.cumsum()
    posterior = _posterior(answers).sum(axis=-1, keepdims=True)
    return traffic[calls.cumsum() - 1], np.tensordot(posterior, broken, axes=posterior.ndim)


def _in_steps(confidences: Array) -> tuple[Array, Array]:
    """The doubt of each step that holds a call, and the step that each call is in."""
    return np.unique(((np.sqrt(1 - confidences) // _STEP + 0.5) * _STEP) ** 2, return_inverse=True)


def _risks(doubts: Array) -> Array:
    odds = _PIVOT * np.exp(_SHIFT) * (doubts / (1 - doubts) / _PIVOT) ** _SLOPE
    return (_FLOOR + odds) / (1 + odds)


def _normal(deviations: list[Array]) -> Array:
    density = np.exp(-sum(axis[..., 0] ** 2 for axis in deviations) / 2)
    return density / density.sum()


def _posterior(answers: Answers) -> Array:
    unchanged = _STILL_CALIBRATED * answers.calibrated
    prior = unchanged * _normal(_CALIBRATED) + (1 - unchanged) * _normal(_DEVIATIONS)
    doubts, steps = _in_steps(answers.confidences)
    risks = _risks(doubts)
    wrong, right = (np.bincount(steps, answers.counts * each) for each in (answers.wrong, ~answers.wrong))
    shown = answers.noticed * risks + _MISHEARD * (1 - risks)
    log_posterior = np.log(prior) + np.log(shown) @ wrong + np.log1p(-shown) @ right
    posterior = np.exp(log_posterior - log_posterior.max())
    return posterior / posterior.sum()
