"""How far a model's confidences can be believed, from answers that are themselves sometimes wrong.

A call's doubt is one less its confidence. Its true chance of being misrouted is taken to be
`doubt + overconfidence * sqrt(doubt)`, since new subjects and harder callers add more, in proportion, to the
surest calls. An answer shows a right route as wrong when a yes is misheard, and a wrong route as right when
the caller agrees to anything. This is binary regression with a misclassified outcome, and its posterior is
summed over a grid.
"""

from typing import NamedTuple

import numpy as np

from callroute.scoring.kernel import Array

# Both priors are log-normal, so no lucky run of answers is trusted over the confidences.
_USUAL_OVERCONFIDENCE, _OVERCONFIDENCE_SPREAD = 0.25, 1.0
_USUAL_MISHEARD, _MISHEARD_SPREAD = 0.006, 0.5  # the share of yeses that end as a no
_GRID = np.linspace(-4, 4, 161)  # standard deviations of a prior
_STEP = 0.005  # calls are counted in steps of the root of their doubt, so the grid's cost does not grow


class Answers(NamedTuple):
    confidences: Array
    wrong: Array
    counts: Array  # how many independent answers each is worth
    noticed: float  # the share of mistakes that callers do not agree to


def risks_of(confidences: Array, overconfidence: Array | float) -> Array:
    return np.minimum(1 - confidences + overconfidence * np.sqrt(1 - confidences), 1)


def most_overconfidence(answers: Answers, level: float) -> float:
    """The overconfidence that the true one exceeds with a probability of `level`."""
    deviations = np.reshape(np.meshgrid(_GRID, _GRID[::20]), (2, -1, 1))
    overconfidence = _USUAL_OVERCONFIDENCE * np.exp(_OVERCONFIDENCE_SPREAD * deviations[0])
    misheard = _USUAL_MISHEARD * np.exp(_MISHEARD_SPREAD * deviations[1])
    roots, steps = np.unique(np.round(np.sqrt(1 - answers.confidences) / _STEP) * _STEP, return_inverse=True)
    wrong, right = (np.bincount(steps, answers.counts * each) for each in (answers.wrong, ~answers.wrong))
    risks = risks_of(1 - roots**2, overconfidence)
    shown = answers.noticed * risks + misheard * (1 - risks)
    log_prior = -np.square(deviations).sum(axis=0).ravel() / 2
    log_posterior = log_prior + np.log(shown) @ wrong + np.log1p(-shown) @ right
    posterior = np.exp(log_posterior - log_posterior.max())
    return float(np.quantile(overconfidence.ravel(), 1 - level, weights=posterior, method="inverted_cdf"))
