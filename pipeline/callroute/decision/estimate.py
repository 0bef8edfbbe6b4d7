"""How far a model's confidences can be believed, from answers that are themselves sometimes wrong.

A call's doubt is one less its confidence. Its true chance of being misrouted is taken to be
`blind + understatement * doubt`, where `blind` is the share of mistakes that the model cannot see coming,
such as a new subject in familiar words. An answer then shows a right route as wrong when a yes is misheard,
and a wrong route as right when the caller agrees to anything. This is binary regression with a misclassified
outcome, and its posterior is summed over a grid.
"""

from typing import NamedTuple

import numpy as np

from callroute.scoring.kernel import Array

_GRID = np.linspace(-3, 3, 25)  # standard deviations of each prior
_DOUBT_STEP = 0.005  # calls are counted in steps of doubt, so that the cost does not grow with them


class _Prior(NamedTuple):
    """A log-normal distribution."""

    median: float
    spread: float

    def at(self, deviations: Array) -> Array:
        return self.median * np.exp(self.spread * deviations)


# The understatement is one plus this, so no lucky run of answers is trusted over the confidences.
_EXCESS = _Prior(0.2, 1.0)
# As a share of the rate, so that with no answers at all a strict rate still accepts the surest calls.
_BLIND = _Prior(0.25, 1.0)
# The share of yeses that end as a no. Answers cannot tell these from blind mistakes: the priors must.
_MISHEARD = _Prior(0.006, 0.5)


class Answers(NamedTuple):
    doubts: Array
    wrong: Array
    counts: Array  # how many independent answers each is worth
    noticed: float  # the share of mistakes that callers do not agree to


def allowed_doubt(answers: Answers, rate: float, level: float) -> float:
    """The mean doubt of accepted calls at which `rate` is broken with a probability of `level`."""
    deviations = np.reshape(np.meshgrid(_GRID, _GRID, _GRID[::3]), (3, -1, 1))
    understatement, blind = 1 + _EXCESS.at(deviations[0]), rate * _BLIND.at(deviations[1])
    _, steps = np.unique(answers.doubts // _DOUBT_STEP, return_inverse=True)
    calls, mistakes, doubts = (
        np.bincount(steps, answers.counts * each) for each in (1, answers.wrong, answers.doubts)
    )
    risk = np.minimum(blind + understatement * doubts / calls, 1)
    shown = answers.noticed * risk + _MISHEARD.at(deviations[2]) * (1 - risk)
    log_likelihood = np.log(shown) @ mistakes + np.log1p(-shown) @ (calls - mistakes)
    log_posterior = log_likelihood - np.square(deviations).sum(axis=0).ravel() / 2
    posterior = np.exp(log_posterior - log_posterior.max())
    allowed = ((rate - blind) / understatement).ravel()
    return float(np.quantile(allowed, level, weights=posterior, method="inverted_cdf"))
