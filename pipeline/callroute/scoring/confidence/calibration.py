"""Turns a reading into probabilities of routes. All of it is fitted on out-of-fold routings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from callroute.scoring.confidence import features
from callroute.scoring.confidence.piecewise import Piecewise
from callroute.scoring.kernel import Array, Arrays, kernel, step
from callroute.scoring.network import Network, forward
from callroute.scoring.scorer import Reading

RANKED_ROUTES = 8
DIGITS = 5


# A longer list holds more words, so what is usual for a list depends on its size.
_LIST_SIZES = np.log([1.5, 5.5])
_NO_SOURCES = np.empty((0, 2))


class Ranking(NamedTuple):
    routes: Array  # (lists, ranks), the likeliest first
    probabilities: Array  # (lists, ranks)
    foreign: Array  # (lists,): it seems to fit no route
    slight: Array  # (lists,): nothing but one keyword speaks for the route, which is rare in this traffic


class Calibration(Struct):
    network: Network  # the probability that the best route is right
    route_offsets: np.ndarray  # (routes,): added to its log odds
    sources: dict[str, tuple[float, float]]  # then a slope and an offset, for each known source
    rival_power: float  # what is left goes to the rivals, by the router's probabilities to this power
    piecewise: Piecewise
    least_familiar: float  # at or under this, a request is taken to fit no route
    least_corroborated: np.ndarray  # for each of `size_classes`: under this, a request is slight

    def arrays(self, sources: Sequence[str | None]) -> Arrays:
        """For a batch from these sources."""
        lines = _NO_SOURCES
        if self.sources:
            lines = np.array([self.sources.get(source or "", (1.0, 0.0)) for source in sources])
        guards = self.least_familiar, self.least_corroborated
        return self.network.arrays, self.route_offsets, lines, self.rival_power, guards

    def rank(self, reading: Reading, sources: Sequence[str | None]) -> Ranking:
        return Ranking(*rank_routes(reading.features, reading.logits, self.arrays(sources)))


@kernel
def size_classes(values: Array) -> Array:
    """0 for a list of one, 1 for up to five hypotheses, and 2 for more."""
    classes = np.zeros(len(values), np.int64)
    for u in range(len(values)):
        for size in _LIST_SIZES:
            classes[u] += values[u, features.HYPOTHESES] > size
    return classes


@step
def _guards(values: Array, least_familiar: float, least_corroborated: Array) -> tuple[Array, Array]:
    unfamiliar, slight = np.empty(len(values), np.bool_), np.empty(len(values), np.bool_)
    for u, size in enumerate(size_classes(values)):
        unfamiliar[u] = values[u, features.FAMILIARITY] <= least_familiar
        slight[u] = values[u, features.CORROBORATION] < least_corroborated[size]
    return unfamiliar, slight


@kernel
def rank_routes(values: Array, logits: Array, calibration: Arrays) -> Arrays:
    """The arrays of a `Ranking`. `lines` holds a slope and an offset for each list's source, or nothing."""
    network, route_offsets, lines, power, (least_familiar, least_corroborated) = calibration
    odds = forward(values, network, np.bool_(False))
    count, width = len(logits), logits.shape[1] - 1
    ranks = min(RANKED_ROUTES, width)
    routes, probabilities = np.empty((count, ranks), np.int64), np.empty((count, ranks))
    foreign, slight = _guards(values, least_familiar, least_corroborated)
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
        log_odds = odds[u] + route_offsets[best]
        if len(lines):
            log_odds = lines[u, 0] * log_odds + lines[u, 1]
        confidence = 1 / (1 + np.exp(-log_odds))
        left = (1 - confidence) / total
        foreign[u] |= left * np.exp(power * (row[width] - highest)) > max(confidence, 1 / 3)
        probabilities[u, 0] = confidence
        for rank in range(1, ranks):
            probabilities[u, rank] = min(left * np.exp(power * (row[routes[u, rank]] - highest)), confidence)
        for rank in range(ranks):
            probabilities[u, rank] = np.floor(probabilities[u, rank] * 10**DIGITS) / 10**DIGITS
    return routes, probabilities, foreign, slight
