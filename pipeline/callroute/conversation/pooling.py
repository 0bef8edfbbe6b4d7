"""Pools what several turns say about a caller's route.

A belief is a probability for each of the model's routes, and a last one for "none of them".
"""

import math
from collections.abc import Collection

import numpy as np

from callroute.conversation.context import Context
from callroute.decision.thresholds import HeldOut
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction

KEPT_ROUTES = 8
# How often a yes, a no or a choice is not what the caller meant.
MISHEARD = 0.02
# How often a caller's next words are about something else.
NEW_SUBJECT = 0.05
# The weight of each of two turns: halves for the same evidence twice, and more the more they differ.
REPEATED, INDEPENDENT = 0.5, 1.0

_FLOOR = 1e-5


class OpinionPool:
    def __init__(self, held_out: HeldOut) -> None:
        self._routes = held_out.names
        self._numbers = {route: number for number, route in enumerate(self._routes)}
        slots = len(self._routes) + 1
        counts = np.bincount(held_out.truth % slots, minlength=slots) + 1
        self._prior = counts / counts.sum()

    def belief(self, known: Context | Prediction) -> Array:
        """What the listed routes leave is shared among the rest as traffic is."""
        listed = [self._numbers[route] for route in known.routes]
        belief = self._prior.copy()
        belief[listed] = 0
        belief *= max(1 - sum(known.probabilities), _FLOOR) / belief.sum()
        belief[listed] = np.maximum(known.probabilities, _FLOOR)
        return belief / belief.sum()

    def pooled(self, earlier: Array, later: Array) -> Array:
        """A logarithmic opinion pool.

        A caller who repeats the same words is misunderstood in the same way, which must not pass for
        agreement. So the turns count as independent only so far as they suspect different rivals.
        """
        rivals = np.arange(len(later)) != (earlier * later).argmax()
        overlap = np.sqrt(_scaled(earlier[rivals]) * _scaled(later[rivals])).sum()
        weight = INDEPENDENT - (INDEPENDENT - REPEATED) * overlap
        earlier = (1 - NEW_SUBJECT) * earlier + NEW_SUBJECT * self._prior
        return _scaled(self._prior * (earlier * later / self._prior**2) ** weight)

    def ranked(self, belief: Array, declined: Collection[str] = ()) -> tuple[list[str], list[float]]:
        """The likeliest routes but the declined, which keep the share that a misheard no deserves."""
        barred = [self._numbers[route] for route in declined]
        belief = belief.copy()
        belief[barred] *= MISHEARD
        shares = np.floor(_scaled(belief)[:-1] * 1e5) / 1e5
        shares[barred] = -1
        best = [n for n in np.argsort(-shares, kind="stable")[:KEPT_ROUTES].tolist() if shares[n] >= 0]
        return [self._routes[number] for number in best], shares[best].tolist()


def confirmed(probability: float) -> float:
    """The probability of a route once the caller has been heard to choose it."""
    return round(probability / (probability + (1 - probability) * MISHEARD), 5)


def log_odds(probability: float) -> float:
    return math.log(max(probability, _FLOOR) / max(1 - probability, _FLOOR))


def _scaled(weights: Array) -> Array:
    return weights / weights.sum()
