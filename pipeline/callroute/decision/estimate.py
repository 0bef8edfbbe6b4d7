"""How far a model's confidences can be believed, from answers that are themselves sometimes wrong.

A call's doubt is one less its confidence. Harder callers and new subjects add most, in proportion, to the
surest calls' mistakes, so overconfidence adds to a doubt by its root. A floor of mistakes comes whatever the
confidence. An answer shows a right route as wrong when a yes is misheard, and a wrong route as right when the
caller agrees to anything. This is binary regression with a misclassified outcome, and its posterior is summed
over a grid.
"""

from typing import NamedTuple

import numpy as np

from callroute.scoring.kernel import Array

# Each prior is log-normal. Its standard deviations lie along an axis of their own, and calls along the last.
_X = np.linspace(-4, 4, 61).reshape(-1, 1, 1, 1)
_Y = np.linspace(-4, 4, 41).reshape(-1, 1, 1)
_Z = np.linspace(-1.5, 1.5, 3).reshape(-1, 1)
_FLOOR = 0.003 * np.exp(1.3 * _X)
_OVERCONFIDENCE = 0.15 * np.exp(_Y)
_MISHEARD = 0.006 * np.exp(0.5 * _Z)  # the share of yeses that end as a no
_LOG_PRIOR = -(_X**2 + _Y**2 + _Z**2)[..., 0] / 2
_STEP = 0.01  # answers are counted in steps of the root of their doubt, so the grid's cost does not grow


class Answers(NamedTuple):
    confidences: Array
    wrong: Array
    counts: Array  # how many independent answers each is worth
    noticed: float  # the share of mistakes that callers do not agree to


def chance_of_breaking(rate: float, answers: Answers, traffic: Array) -> Array:
    """For each of `traffic`'s confidences, highest first: how probably accepting down to it breaks `rate`."""
    rates = _with_floor(_corrected(1 - traffic).cumsum(axis=-1) / np.arange(1, len(traffic) + 1))
    return np.tensordot(_posterior(answers).sum(axis=-1, keepdims=True), rates > rate, axes=3)


def _corrected(doubts: Array) -> Array:
    return np.minimum(doubts + _OVERCONFIDENCE * np.sqrt(doubts) * (1 - doubts), 1)


def _with_floor(risks: Array) -> Array:
    return _FLOOR + (1 - _FLOOR) * risks


def _posterior(answers: Answers) -> Array:
    roots, steps = np.unique(np.round(np.sqrt(1 - answers.confidences) / _STEP) * _STEP, return_inverse=True)
    wrong, right = (np.bincount(steps, answers.counts * each) for each in (answers.wrong, ~answers.wrong))
    risks = _with_floor(_corrected(roots**2))
    shown = answers.noticed * risks + _MISHEARD * (1 - risks)
    log_posterior = _LOG_PRIOR + np.log(shown) @ wrong + np.log1p(-shown) @ right
    posterior = np.exp(log_posterior - log_posterior.max())
    return posterior / posterior.sum()
