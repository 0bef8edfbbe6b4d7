"""One input partition as the join sees it: what is held, and how far it has been read."""

from collections import OrderedDict
from math import inf
from typing import Any

from msgspec import Struct


class Held(Struct, gc=False):
    """A message that has a partner on the other topic. The join never looks inside `content`.

    `born` is when it reached Kafka, and `due` when it has waited long enough, on the caller's clock.
    `spare` is the frames that an earlier utterance with the same id was joined with.
    """

    id: str
    offset: int
    size: int
    born: float
    content: Any
    due: float = 0.0
    spare: "Held | None" = None


class Side:
    """Messages that await a partner, in offset order. `strays` are those away from their key's partition."""

    def __init__(self) -> None:
        self.settled: OrderedDict[int, Held] = OrderedDict()
        self.strays: OrderedDict[int, Held] = OrderedDict()
        self._by_id: dict[str, list[Held]] = {}
        self.size = 0

        self.position: int | None = None
        self.behind = True
        self.last_joined = -1
        # How many held messages in a row were on their key's partition.
        self.settled_run = 0
        # Everything that was in the log at this time has been read.
        self.complete_at = -inf
        self._end_in_sight: tuple[int, float] | None = None
        # For how long this partition has kept a message waiting while the rest of the cluster answered.
        self.silence = 0.0

    def __len__(self) -> int:
        return len(self.settled) + len(self.strays)

    def hold(self, held: Held, stray: bool) -> None:
        (self.strays if stray else self.settled)[held.offset] = held
        self._by_id.setdefault(held.id, []).append(held)
        self.size += held.size

    def first(self, id: str) -> Held | None:
        namesakes = self._by_id.get(id)
        return namesakes[0] if namesakes else None

    def remove(self, held: Held) -> bool:
        """Let a message go, and say whether it was a stray."""
        namesakes = self._by_id[held.id]
        if len(namesakes) == 1:
            del self._by_id[held.id]
        else:
            namesakes.remove(held)
        self.size -= held.size
        if self.settled.pop(held.offset, None) is not None:
            return False
        del self.strays[held.offset]
        return True

    def heads(self) -> list[Held]:
        """The oldest settled message and the oldest stray, where there are any."""
        return [oldest(queue) for queue in (self.settled, self.strays) if queue]

    def first_unfinished(self) -> int | None:
        return min(held.offset for held in self.heads()) if self.size else self.position

    def advance(self, position: int, end: int | None, answering: bool = False) -> None:
        if position != self.position:
            self.position, self.silence = position, 0.0
            self._reach_end()
        self.behind = end is None or position < end
        if answering and self.behind:
            self.silence = 0.0  # It only waits for its turn in a fetch.

    def saw_end(self, end: int, asked_at: float) -> None:
        # An end that is kept moving would never be reached.
        if self._end_in_sight is None:
            self._end_in_sight = end, asked_at
            self._reach_end()

    @property
    def end_in_sight(self) -> bool:
        return self._end_in_sight is not None

    def _reach_end(self) -> None:
        if self._end_in_sight and self.position is not None and self.position >= self._end_in_sight[0]:
            self.complete_at = max(self.complete_at, self._end_in_sight[1])
            self._end_in_sight, self.silence = None, 0.0


def oldest(queue: OrderedDict[int, Held]) -> Held:
    return next(iter(queue.values()))
