"""Whether held-out calls prove a rate, when each may stand for several calls that nobody asked about.

Weighted counts become effective ones, as many unweighted calls as would give the same variance, and those get
an exact binomial test. That is Korn and Graubard's (1998) bound for a proportion from a weighted sample. With
equal weights it is Clopper and Pearson's.
"""

from typing import NamedTuple

import numpy as np

from callroute.scoring.kernel import Array

_BROKEN_LEVEL = 0.1


class Counts(NamedTuple):
    """For each distinct confidence, highest first: the effective calls that reach it, and the wrong ones."""

    levels: Array
    calls: Array
    errors: Array


def totals_from(confidences: Array, *values: Array) -> list[Array]:
    """Each distinct confidence, highest first, and each of `values` summed over the calls that reach it."""
    levels, places = np.unique(-confidences, return_inverse=True)
    return [-levels, *(np.bincount(places, each, len(levels)).cumsum() for each in values)]


def effective_size(weights: Array) -> float:
    """Kish's effective sample size."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if len(weights) else 0.0


def effective_counts(confidences: Array, wrong: Array, weights: Array) -> Counts:
    levels, calls, squares, errors, error_squares = totals_from(
        confidences, weights, weights**2, weights * wrong, weights**2 * wrong
    )
    # The variance is that of the mistakes and one more, of the weight that a typical call is stood for by.
    # Without it, a few heavy audits that all happened to be right would seem to have no variance at all.
    typical = squares / calls
    size = (error_squares + typical**2) / (errors + typical)
    return Counts(levels, calls / size, errors / size)


def is_broken(wrong: Array, weights: Array, rate: float) -> bool:
    """Whether so many mistakes would be unlikely if the rate were kept."""
    _, calls, errors = effective_counts(np.ones(len(wrong)), wrong, weights)
    fewer = chance_of_so_few(np.maximum(errors - 1, 0), calls, rate)
    return bool(np.any(fewer[errors > 1] > 1 - _BROKEN_LEVEL))


def chance_of_so_few(errors: Array, calls: Array | float, rate: float) -> Array:
    """The binomial distribution function, for counts that need not be whole."""
    # It takes a fifth of a second, which readers of a model's other parts need not pay.
    from scipy.special import betainc

    return np.where(errors < calls, betainc(np.maximum(calls - errors, 1e-9), errors + 1, 1 - rate), 1.0)
