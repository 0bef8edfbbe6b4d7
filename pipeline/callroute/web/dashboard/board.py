"""Everything that the dashboard knows, built from messages. It reads no clock and no network."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from callroute.evaluation.drift import DriftWatch
from callroute.learning.history import History
from callroute.messages import DeadLetter, Decision, Features, Outcome
from callroute.runtime.settings import DashboardSettings
from callroute.web.dashboard.calls import AcceptedBy, Calls, Remembered, Routed
from callroute.web.dashboard.cards import Cards, Terms
from callroute.web.dashboard.causes import cause_of
from callroute.web.dashboard.feed import Arrival, Feed, Mark
from callroute.web.dashboard.window import KEYS, MILLIONTHS, Recent, Tally, Window

REMEMBERED = 300_000  # calls, for telling a repeat and for joining an outcome
WATCHED_MODELS = 16
TICKS = 3_600  # the timeline's finest division of the window
BINS_PER_DOUBLING = 8

_NOTHING_MEASURED = Features()


class _Question(NamedTuple):
    """What a call's last decision left open. `audited` is the route, when the question was an audit."""

    audited: str | None


class Board:
    """Call `advance` with the time before adding messages or reading figures."""

    def __init__(self, settings: DashboardSettings) -> None:
        self.settings = settings
        self.tick_seconds = math.ceil(settings.window_minutes * 60 / TICKS)
        self.window = Window(settings.window_minutes)
        self.feed = Feed()
        self.cards = Cards()
        self.calls = Calls(self.window, REMEMBERED)
        self.watches: dict[str, DriftWatch] = {}
        self.progress: History | None = None
        self.outcomes_read = 0
        self.latest: dict[str, tuple[float, Terms]] = {}  # the time and terms of each model's last decision
        self._questions: Recent[_Question | None] = Recent(REMEMBERED)
        self._seen: Recent[bool] = Recent(REMEMBERED)
        self._shared: dict[Routed, Routed] = {}

    def advance(self, now: float) -> None:
        start = self.window.start
        self.window.advance(now)
        if self.window.start != start:
            self.feed.forget_before(self.window.start)
            self._shared = {routed: routed for routed in self.window.totals["calls"]}
            in_use = {routed.terms.model for routed in self._shared}
            self.watches = {model: watch for model, watch in self.watches.items() if model in in_use}
            self.latest = {model: last for model, last in self.latest.items() if model in in_use}

    def forget_repeats(self) -> None:
        """For when a topic starts again from nothing, and with it the ids that were made from offsets."""
        self._seen = Recent(REMEMBERED)

    def add_dead_letter(self, time: float, letter: DeadLetter) -> None:
        if self._is_new((letter.topic, letter.partition, letter.offset)):
            self.window.add(time, {"dead_letters": {(letter.topic[:250], letter.cause[:250]): 1}})

    def add_unreadable(self, time: float) -> None:
        self.window.add(time, {"notes": {"unreadable": 1}})

    def add_outcome(self, time: float, outcome: Outcome) -> None:
        self.outcomes_read += 1
        self.calls.add_outcome(time, outcome)

    def add_decisions(self, arrivals: Iterable[Arrival]) -> None:
        timely = sorted((each for each in arrivals if each.time >= self.window.start), key=attrgetter("time"))
        requests: defaultdict[Terms, list[Decision]] = defaultdict(list)
        for slot, together in groupby(timely, lambda arrival: self.window.slot(arrival.time)):
            tally: Tally = defaultdict(Counter)
            for arrival in together:
                decision = arrival.decision
                if not self._is_new((decision.id, arrival.replay)):
                    tally["notes"]["repeated"] += 1
                    continue
                question = self._follow_call(arrival, tally)
                routed = self._routed(arrival, _accepted_by(decision, was_asked=question is not None))
                marks = marks_of(decision, routed.accepted_by)
                self._count(arrival, routed, marks, tally)
                risk = round((1 - decision.confidence) * MILLIONTHS)
                self.calls.add_decision(decision, Remembered(slot, routed, risk, arrival.place))
                self.feed.add(arrival, marks)
                # Profiles describe requests as the model reads them, and not answers such as "no, my card".
                if not question and decision.rule is None and decision.features != _NOTHING_MEASURED:
                    requests[routed.terms].append(decision)
            self.window.add(slot, tally)
        for terms, decisions in requests.items():
            self._watch(terms, decisions)

    def _is_new(self, key: tuple[object, ...]) -> bool:
        if self._seen.get(key):
            return False
        self._seen.put(key, True)
        return True

    def _follow_call(self, arrival: Arrival, tally: Tally) -> _Question | None:
        """The question that this turn replies to. A reply to an audit is counted."""
        decision = arrival.decision
        if not decision.call_id:
            return None
        call = decision.call_id, arrival.replay
        question = self._questions.get(call)
        if question or decision.context:
            asked = _Question(decision.route if decision.audit else None)
            self._questions.put(call, asked if decision.context else None)
        if question and question.audited:
            if decision.action == "accept":
                tally["audits"]["agreed" if decision.route == question.audited else "declined"] += 1
            # "Not the second one" is a no that leaves the route on offer.
            elif decision.act in ("no", "denial") and not _offers(decision, question.audited):
                tally["audits"]["declined"] += 1
        return question

    def _routed(self, arrival: Arrival, accepted_by: AcceptedBy | None) -> Routed:
        """The many calls that are counted alike share one key, which spares memory."""
        terms = self.cards.terms_of(arrival.decision, arrival.time)
        routed = Routed(terms, arrival.decision.route, accepted_by)
        if routed not in self._shared and len(self._shared) >= KEYS:
            return routed
        last = self.latest.get(terms.model)
        if last is None or arrival.time >= last[0]:
            self.latest[terms.model] = arrival.time, terms
        return self._shared.setdefault(routed, routed)

    def _count(self, arrival: Arrival, routed: Routed, marks: tuple[Mark, ...], tally: Tally) -> None:
        decision = arrival.decision
        tally["timeline"][int(arrival.time // self.tick_seconds), decision.action] += 1
        tally["calls"][routed] += 1
        tally["confidence"][routed] += round(decision.confidence * MILLIONTHS)
        for mark in marks:
            tally["marks"][mark] += 1
        for route in decision.also:
            tally["also"][route] += 1
        if decision.action != "accept":
            tally["causes"][decision.action, cause_of(decision).label] += 1
        if decision.action == "confirm" and decision.route and decision.alternatives and not decision.audit:
            tally["pairs"][tuple(sorted((decision.route, decision.alternatives[0].route)))] += 1
        if arrival.latency is not None:
            tally["latency"][latency_bin(arrival.latency)] += 1
        if arrival.replay is not None:
            tally["notes"]["replayed"] += 1

    def _watch(self, terms: Terms, decisions: list[Decision]) -> None:
        if card := self.cards.card(terms):
            watch = self.watches.pop(terms.model, None)
            if watch is None or watch.profile != card.profile:
                watch = DriftWatch(card.profile)
            self.watches[terms.model] = watch
            if len(self.watches) > WATCHED_MODELS:
                del self.watches[next(iter(self.watches))]
            watch.add(decisions)


def latency_bin(seconds: float) -> int:
    """Bins are 9% wide, from a microsecond to a day."""
    return round(math.log2(min(max(seconds, 1e-6), 86_400)) * BINS_PER_DOUBLING)


def marks_of(decision: Decision, accepted_by: AcceptedBy | None) -> tuple[Mark, ...]:
    holds: dict[Mark, object] = {
        "rule": decision.rule is not None,
        "answer": accepted_by == "answer",
        "urgent": decision.urgent,
        "audit": decision.audit,
        "also": decision.also,
    }
    return tuple(mark for mark, value in holds.items() if value)


def _offers(decision: Decision, route: str) -> bool:
    return decision.action == "confirm" and decision.route == route


def _accepted_by(decision: Decision, *, was_asked: bool) -> AcceptedBy | None:
    if decision.action != "accept":
        return None
    if decision.rule is not None:
        return "rule"
    if decision.urgent:
        return "urgent"
    # Older workers give no `act`, but they too leave the features out when an answer has decided.
    if decision.act in ("yes", "pick") or (was_asked and decision.features == _NOTHING_MEASURED):
        return "answer"
    return "model"
