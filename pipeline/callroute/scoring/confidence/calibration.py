"""Turns a reading into probabilities of routes. All of it is fitted on out-of-fold routings."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from callroute.scoring.confidence import features
from callroute.scoring.confidence.piecewise import Piecewise
from callroute.scoring.kernel import Array, kernel
from callroute.scoring.network import Network

RANKED_ROUTES = 8
DIGITS = 5


class Calibration(Struct):
    network: Network  # the probability that the best route is right
    sources: dict[str, tuple[float, float]]  # a slope and an offset on its log odds, for each known source
    rival_power: float  # what is left goes to the rivals, by the router's probabilities to this power
    piecewise: Piecewise
    least_familiar: float  # at or under this, a request is taken to fit no route

    def confidences(self, values: Array, sources: Sequence[str | None]) -> Array:
        confidences = self.network.probabilities(values)
        if self.sources:
            slopes, offsets = np.array([self.sources.get(source or "", (1.0, 0.0)) for source in sources]).T
            confidences = 1 / (1 + np.exp(-slopes * log_odds(confidences) - offsets))
        return confidences

    def rank(self, values: Array, logits: Array, sources: Sequence[str | None]) -> tuple[Array, Array, Array]:
        """The likeliest routes and their probabilities, (lists, ranks) each, and which lists fit no route."""
        return _rank(
            self.confidences(values, sources),
            logits,
            self.rival_power,
            values[:, features.FAMILIARITY] <= self.least_familiar,
        )


def log_odds(probabilities: Array) -> Array:
    held = np.clip(probabilities, 1e-9, 1 - 1e-9)
    return np.log(held / (1 - held))


@kernel
def _rank(confidences: Array, logits: Array, power: float, unfamiliar: Array) -> tuple[Array, Array, Array]:
    count, width = len(logits), logits.shape[1] - 1
    ranks = min(RANKED_ROUTES, width)
    routes, probabilities = np.empty((count, ranks), np.int64), np.empty((count, ranks))
    foreign = unfamiliar.copy()
    for u in range(count):
        row, filled = logits[u], 0
        for route in range(width):
            if filled == ranks and row[route] <= row[routes[u, ranks - 1]]:
                continue
            filled = min(filled + 1, ranks)
            place = filled - 1
            while place and row[route] > row[routes[u, place - 1]]:
                routes[u, place] = routes[u, place - 1]
                place -= 1
            routes[u, place] = route
        best, highest = routes[u, 0], max(row[routes[u, 1]], row[width])
        total = 0.0
        for route in range(width + 1):
            if route != best:
                total += np.exp(np.float32(power * (row[route] - highest)))
        left = (1 - confidences[u]) / total
        foreign[u] |= left * np.exp(power * (row[width] - highest)) > max(confidences[u], 1 / 3)
        probabilities[u, 0] = confidences[u]
        for rank in range(1, ranks):
            probabilities[u, rank] = min(
                left * np.exp(power * (row[routes[u, rank]] - highest)), confidences[u]
            )
        for rank in range(ranks):
            probabilities[u, rank] = np.floor(probabilities[u, rank] * 10**DIGITS) / 10**DIGITS
    return routes, probabilities, foreign
