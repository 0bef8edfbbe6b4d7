"""Remembers recent decisions, to join each outcome to its own and to find one again by its id."""

import sys
from itertools import count
from typing import Literal, NamedTuple

from msgspec import Struct

from callroute.messages import Decision, Outcome
from callroute.stream.records import Place
from callroute.web.dashboard.cards import Terms
from callroute.web.dashboard.window import Recent, Window

# On whose word a call was transferred. The misroute rate covers only the model's.
AcceptedBy = Literal["model", "answer", "rule", "urgent"]


class Routed(NamedTuple):
    """What a decision is counted by. `accepted_by` is None unless it was accepted."""

    terms: Terms
    route: str | None
    accepted_by: AcceptedBy | None


class Reported(Struct, gc=False):
    """An outcome. Of two about one decision, that of the higher `rank` counts."""

    time: float
    route: str | None
    rank: tuple[int, float, int]
    matched: bool = False


class Remembered(Struct, gc=False):
    """A decision. `risk` is its chance of being wrong, in millionths."""

    slot: int
    routed: Routed
    risk: int
    place: Place | None
    previous: int | None = None  # the hashed id of its call's turn before it
    by_id: Reported | None = None
    by_call: Reported | None = None

    @property
    def outcome(self) -> Reported | None:
        if self.by_id and self.by_call:
            return max(self.by_id, self.by_call, key=lambda reported: reported.rank)
        return self.by_id or self.by_call


class Calls:
    """Keeps the window's `outcomes` and `outcome_risk`, by (`Routed`, the reported route), and `unmatched`.

    Outcomes and decisions may come in any order, and the counts end the same.
    """

    def __init__(self, window: Window, size: int) -> None:
        self._window = window
        self._turns: Recent[Remembered] = Recent(size)
        self._last_turns: Recent[int] = Recent(size)
        self._reported: Recent[Reported] = Recent(size)
        self._numbers = count()

    def add_decision(self, decision: Decision, turn: Remembered) -> None:
        """An outcome judges its utterance's first decision only: replaying a mistake is no new evidence."""
        id, call_id = hash(decision.id), decision.call_id
        if self._turn(id):
            return
        self._turns.put(id, turn)
        by_call = None
        if call_id:
            turn.previous = self._last_turns.get(call_id)
            self._last_turns.put(call_id, id)
            by_call = self._reported.get((None, call_id))
        if by_call and (before := self._turn(turn.previous)):
            self._attach(before, before.by_id, None)
        if (by_id := self._reported.get((decision.id, None))) or by_call:
            self._attach(turn, by_id, by_call)

    def add_outcome(self, time: float, outcome: Outcome) -> None:
        """One with only a `call_id` is about the call's last decision, and moves on when there is a later."""
        key = (outcome.id, None) if outcome.id else (None, outcome.call_id)
        rank = outcome.authority, time, next(self._numbers)
        reported = Reported(time, outcome.route and sys.intern(outcome.route), rank)
        if earlier := self._reported.get(key):
            if earlier.rank > rank:
                return
            self._match(earlier)
        self._reported.put(key, reported)
        self._window.add(time, {"notes": {"unmatched": 1}})
        if outcome.id:
            if turn := self._turn(hash(outcome.id)):
                self._attach(turn, reported, turn.by_call)
        elif turn := self._turn(self._last_turns.get(outcome.call_id)):
            self._attach(turn, turn.by_id, reported)

    def turn(self, id: str) -> Remembered | None:
        return self._turn(hash(id))

    def turns(self, id: str, limit: int) -> list[Remembered]:
        """The decision of that id, and the latest of the call of that id."""
        turns = [turn] if (turn := self.turn(id)) else []
        turn = self._turn(self._last_turns.get(id))
        while turn and len(turns) < limit:
            turns.append(turn)
            turn = self._turn(turn.previous)
        return turns

    def _turn(self, hashed_id: int | None) -> Remembered | None:
        turn = self._turns.get(hashed_id)
        return turn if turn and turn.slot >= self._window.start else None

    def _attach(self, turn: Remembered, by_id: Reported | None, by_call: Reported | None) -> None:
        self._count(turn, -1)
        turn.by_id, turn.by_call = by_id, by_call
        self._count(turn, 1)
        for reported in filter(None, (by_id, by_call)):
            self._match(reported)

    def _match(self, reported: Reported) -> None:
        if not reported.matched:
            reported.matched = True
            self._window.add(reported.time, {"notes": {"unmatched": -1}})

    def _count(self, turn: Remembered, sign: int) -> None:
        if outcome := turn.outcome:
            key = turn.routed, outcome.route
            self._window.add(turn.slot, {"outcomes": {key: sign}, "outcome_risk": {key: sign * turn.risk}})
