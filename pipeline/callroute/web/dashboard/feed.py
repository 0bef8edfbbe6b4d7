"""The latest decisions themselves, for the live feed and its filters."""

import heapq
from itertools import count
from typing import Literal, NamedTuple

from callroute.messages import Decision
from callroute.stream.records import Place

ROWS = 40  # shown at once
KEPT = 20_000
KEPT_BYTES = 32_000_000

# What sets a decision apart from a plain verdict of the model. The feed shows these, and filters by them.
Mark = Literal["rule", "answer", "urgent", "audit", "also"]


class Arrival(NamedTuple):
    """A decision as it came off the topic. `replay` is the mark of its replay pass, if any."""

    time: float
    decision: Decision
    encoded: bytes
    replay: str | None = None
    latency: float | None = None
    place: Place | None = None


class Entry(NamedTuple):
    """A kept decision, encoded because that is a tenth of the size, with the fields that filters read."""

    time: float
    number: int
    id: str
    call_id: str | None
    route: str | None
    action: str
    marks: tuple[Mark, ...]
    replay: str | None
    latency: float | None
    place: Place | None
    encoded: bytes


class Feed:
    """Keeps the newest decisions by their own time, in whatever order partitions deliver them."""

    def __init__(self) -> None:
        self._heap: list[Entry] = []
        self._bytes = 0
        self._numbers = count()

    def entry(self, arrival: Arrival, marks: tuple[Mark, ...]) -> Entry:
        decision = arrival.decision
        return Entry(
            time=arrival.time,
            number=next(self._numbers),
            id=decision.id,
            call_id=decision.call_id,
            route=decision.route,
            action=decision.action,
            marks=marks,
            replay=arrival.replay,
            latency=arrival.latency,
            place=arrival.place,
            encoded=arrival.encoded,
        )

    def add(self, arrival: Arrival, marks: tuple[Mark, ...]) -> None:
        heapq.heappush(self._heap, self.entry(arrival, marks))
        self._bytes += len(arrival.encoded)
        while len(self._heap) > KEPT or self._bytes > KEPT_BYTES:
            self._bytes -= len(heapq.heappop(self._heap).encoded)

    def forget_before(self, time: float) -> None:
        while self._heap and self._heap[0].time < time:
            self._bytes -= len(heapq.heappop(self._heap).encoded)

    def latest(self, limit: int, route: str = "", action: str = "") -> list[Entry]:
        """Newest first. `action` may also be a mark; an empty filter lets everything through."""
        # The heap's far end holds the newer entries, and meeting those first makes `nlargest` quick.
        matches = (
            entry
            for entry in reversed(self._heap)
            if (not route or entry.route == route)
            and (not action or entry.action == action or action in entry.marks)
        )
        return heapq.nlargest(limit, matches)

    def with_id(self, id: str) -> list[Entry]:
        """Those of the call, or the utterance, of that id."""
        return [entry for entry in self._heap if id in (entry.call_id, entry.id)]
