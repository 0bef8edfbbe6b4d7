"""Notices when the latest calls stop looking like the traffic that a model was measured on.

Every measure is a share of calls, counted in the window and in the model's profile. Given both counts'
sum, the window's part of it is binomial (the conditional test of two Poisson rates), so the profile's own
sampling error is allowed for. A share must move by more than `TOLERANCE`, and that beyond chance.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import betainc

from callroute.cards import BINS, Profile, profile_of, unknown_words
from callroute.messages import Decision

Signal = Literal["routes", "confidence", "unknown_words", "agreement"]

BLOCK_CALLS = 100  # the window moves on, and is tested, this many calls at a time
WINDOW_BLOCKS = 10
# No two days are alike, and a profile comes from models that saw only part of the training data.
TOLERANCE = 1.25
# Chances of a false finding in one test of the window, over all measures. Two levels keep an alert steady.
RAISE_BELOW = 1e-3
CLEAR_ABOVE = 5e-2
FEWEST_CALLERS = 3  # a word is named only when several calls share it, which a caller's name is not
NAMED = 8


class Change(Struct, frozen=True):
    """A share of calls that has moved, such as those "routed to lost_card". A new word has no `usual`."""

    signal: Signal
    calls: str
    usual: float | None
    now: float


class _Measure(NamedTuple):
    signal: Signal
    calls: str
    usual: int
    now: int
    may_fall: bool = False
    # Measures of one family say the same thing at different cut-offs; only the clearest is reported.
    family: str | None = None
    usual_is_bound: bool = False


class _Block(NamedTuple):
    profile: Profile
    words: Counter[str]
    ids: list[str]


class DriftWatch:
    """Takes one model's decisions in order; `changes` is empty unless its traffic has drifted."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.changes: list[Change] = []
        self._blocks: deque[_Block] = deque()
        self._filling: list[Decision] = []
        self._ids: set[str] = set()
        self._words: Counter[str] = Counter()
        self._suspects: set[Signal] = set()

    @property
    def calls(self) -> int:
        """How many calls the last test covered."""
        return len(self._blocks) * BLOCK_CALLS

    @property
    def new_words(self) -> list[tuple[str, int]]:
        """The unknown words that most of the window's calls share, with the number of calls."""
        ranked = sorted(self._words.items(), key=lambda pair: (-pair[1], pair[0]))
        return [(word, calls) for word, calls in ranked[:NAMED] if calls >= FEWEST_CALLERS]

    def add(self, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            # An utterance that comes round again, as in a looping replay, is no new evidence.
            if decision.route is None or decision.id in self._ids:
                continue
            self._ids.add(decision.id)
            self._filling.append(decision)
            if len(self._filling) == BLOCK_CALLS:
                self._advance()
                self._test()

    def _advance(self) -> None:
        full, self._filling = self._filling, []
        self._blocks.append(_Block(profile_of(full), unknown_words(full), [each.id for each in full]))
        self._words += self._blocks[-1].words
        if len(self._blocks) > WINDOW_BLOCKS:
            oldest = self._blocks.popleft()
            self._words -= oldest.words
            self._ids.difference_update(oldest.ids)

    def _test(self) -> None:
        if not self.profile.calls:
            return
        window = _merged([block.profile for block in self._blocks])
        measures = list(_measures(self.profile, window, self._words))
        chances = _chances(measures, self.profile.calls, window.calls)
        drifting = {change.signal for change in self.changes}
        ranked = [(chances[at], measures[at]) for at in np.argsort(chances) if chances[at] < CLEAR_ABOVE]
        # Sustained: a signal is raised by its second finding in a row.
        findings: dict[str, _Measure] = {}
        for chance, measure in ranked:
            if measure.signal in drifting or (chance < RAISE_BELOW and measure.signal in self._suspects):
                findings.setdefault(measure.family or measure.calls, measure)
        self._suspects = {measure.signal for chance, measure in ranked if chance < RAISE_BELOW}
        self.changes = [
            Change(
                each.signal,
                each.calls,
                None if each.usual_is_bound else each.usual / self.profile.calls,
                each.now / window.calls,
            )
            for each in findings.values()
        ]


def _merged(profiles: list[Profile]) -> Profile:
    routes: Counter[str] = Counter()
    for profile in profiles:
        routes.update(profile.routes)
    histograms = np.sum([[each.confidence, each.agreement, each.unknown] for each in profiles], axis=0)
    return Profile(sum(profile.calls for profile in profiles), routes, *histograms.tolist())


def _measures(usual: Profile, now: Profile, words: Counter[str]) -> Iterator[_Measure]:
    for route in sorted(usual.routes.keys() | now.routes.keys()):
        counts = usual.routes.get(route, 0), now.routes.get(route, 0)
        yield _Measure("routes", f"routed to {route}", *counts, may_fall=True)
    yield from _tails("confidence", "confidence", usual.confidence, now.confidence)
    yield from _tails("unknown_words", "unknown words", usual.unknown, now.unknown)
    yield from _tails("agreement", "N-best agreement", usual.agreement, now.agreement)
    lone = usual.calls - sum(usual.agreement), now.calls - sum(now.agreement)
    yield _Measure("agreement", "with a single hypothesis", *lone, may_fall=True, family="agreement")
    # The profile keeps no words, so each is given the benefit of the commonest one's count.
    for word, calls in sorted(words.items()):
        if calls >= FEWEST_CALLERS:
            counts = usual.commonest_unknown, calls
            yield _Measure("unknown_words", f"with the new word “{word}”", *counts, usual_is_bound=True)


def _tails(signal: Signal, name: str, usual: list[int], now: list[int]) -> Iterator[_Measure]:
    """The calls on each side of each edge between bins. Only rises count, as a fall is the other's rise."""
    for edge, usual_below, now_below in zip(range(1, BINS), accumulate(usual), accumulate(now), strict=False):
        cut = f"{edge / BINS:.0%}"
        above = sum(usual) - usual_below, sum(now) - now_below
        yield _Measure(signal, f"with {name} under {cut}", usual_below, now_below, family=signal)
        yield _Measure(signal, f"with {name} of {cut} or more", *above, family=signal)


def _chances(measures: list[_Measure], usual_calls: int, now_calls: int) -> np.ndarray:
    """Each measure's p-value, times the number of tests (Bonferroni)."""
    usual, now, may_fall = np.array([(each.usual, each.now, each.may_fall) for each in measures]).T
    rise = _excess(now, usual, now_calls, usual_calls)
    fall = np.where(may_fall, _excess(usual, now, usual_calls, now_calls), 1)
    return np.minimum(rise, fall) * (len(measures) + may_fall.sum())


def _excess(count: np.ndarray, other: np.ndarray, calls: int, other_calls: int) -> np.ndarray:
    """The chance of `count` or more, were its share `TOLERANCE` times the other's."""
    part = TOLERANCE * calls / (TOLERANCE * calls + other_calls)
    return np.where(count > 0, betainc(np.maximum(count, 1), other + 1, part), 1)
