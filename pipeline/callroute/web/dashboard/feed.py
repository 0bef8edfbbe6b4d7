"""The latest decisions themselves, for the live feed and its filters."""

import heapq
from itertools import count
from typing import NamedTuple

from callroute.messages import Decision

KEPT = 20_000
KEPT_BYTES = 32_000_000


class Arrival(NamedTuple):
    """A decision as it came off the topic. `replay` is the mark of its replay pass, if any."""

    time: float
    decision: Decision
    encoded: bytes
    replay: str | None = None
    latency: float | None = None


class Entry(NamedTuple):
    """A kept decision, encoded because that is a tenth of the size, with the fields that filters read."""

    time: float
    number: int
    id: str
    call_id: str | None
    route: str | None
    action: str
    replay: str | None
    latency: float | None
    encoded: bytes


class Feed:
    """Keeps the newest decisions by their own time, in whatever order partitions deliver them."""

    def __init__(self) -> None:
        self._heap: list[Entry] = []
        self._bytes = 0
        self._numbers = count()

    def add(self, arrival: Arrival) -> None:
        time, decision, encoded, replay, latency = arrival
        names = decision.id, decision.call_id, decision.route, decision.action
        heapq.heappush(self._heap, Entry(time, next(self._numbers), *names, replay, latency, encoded))
        self._bytes += len(encoded)
        while len(self._heap) > KEPT or self._bytes > KEPT_BYTES:
            self._bytes -= len(heapq.heappop(self._heap).encoded)

    def forget_before(self, time: float) -> None:
        while self._heap and self._heap[0].time < time:
            self._bytes -= len(heapq.heappop(self._heap).encoded)

    def latest(self, limit: int, route: str = "", action: str = "", call: str = "") -> list[Entry]:
        """Newest first. `call` is a call's id or an utterance's; an empty filter lets everything through."""
        # The heap's far end holds the newer entries, and meeting those first makes `nlargest` quick.
        matches = (
            entry
            for entry in reversed(self._heap)
            if (not route or entry.route == route)
            and (not action or entry.action == action)
            and (not call or call in (entry.call_id, entry.id))
        )
        return heapq.nlargest(limit, matches)
