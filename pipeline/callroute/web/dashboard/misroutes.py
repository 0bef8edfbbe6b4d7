"""Sets transfers beside their outcomes, and tests whether more went wrong than a model's rate allows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from scipy.special import bdtrc

from callroute.language.normalising import route_key
from callroute.web.dashboard.board import Board
from callroute.web.dashboard.calls import Routed
from callroute.web.dashboard.window import MILLIONTHS

# The chance of a false alarm at one look, when the true rate is exactly the promised one. It is small
# because the dashboard looks all the time.
SIGNIFICANCE_LEVEL = 1e-4

Group = TypeVar("Group", bound=Hashable)


@dataclass
class TransferCounts:
    """Accepted calls, and the misroutes `expected` of them. The `checked` ones have a usable outcome."""

    accepted: int = 0
    expected: float = 0
    checked: int = 0
    checked_expected: float = 0
    wrong: int = 0


class BrokenPromise(NamedTuple):
    model: str
    promised: float
    wrong: int
    calls: int


def reached(board: Board, routed: Routed, reported: str | None) -> bool | None:
    """Whether a call went where its outcome says that it belonged; None when that name is no route."""
    if announcement := board.cards.announcement(routed.terms):
        return announcement.names.reaches(routed.route or "", reported)
    return reported is not None and route_key(reported) == route_key(routed.route or "")


class Misroutes:
    """The window's transfers, each judged under the card and the rate that it was decided under."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._transfers: defaultdict[Routed, TransferCounts] = defaultdict(TransferCounts)
        self.unknown_names: Counter[str | None] = Counter()
        totals = board.window.totals
        for routed, calls in totals["calls"].items():
            if routed.accepted_by:
                self._transfers[routed] = TransferCounts(
                    calls, calls - totals["confidence"][routed] / MILLIONTHS
                )
        for (routed, reported), calls in totals["outcomes"].items():
            right = reached(board, routed, reported)
            if right is None:
                self.unknown_names[reported] += calls
            elif routed.accepted_by:
                transfers = self._transfers[routed]
                transfers.checked += calls
                transfers.checked_expected += totals["outcome_risk"][routed, reported] / MILLIONTHS
                transfers.wrong += 0 if right else calls

    def by(self, group_of: Callable[[Routed], Group]) -> defaultdict[Group, TransferCounts]:
        groups: defaultdict[Group, TransferCounts] = defaultdict(TransferCounts)
        for routed, transfers in self._transfers.items():
            group = groups[group_of(routed)]
            group.accepted += transfers.accepted
            group.expected += transfers.expected
            group.checked += transfers.checked
            group.checked_expected += transfers.checked_expected
            group.wrong += transfers.wrong
        return groups

    def broken_promises(self) -> list[BrokenPromise]:
        """When only mistakes are reported, a call with no outcome counts as right."""
        rate_of, sampled = self._board.cards.misroute_rate, self._board.settings.outcomes == "sample"
        promises = self.by(lambda routed: (routed.accepted_by, routed.terms.model, rate_of(routed.terms)))
        broken = []
        for (accepted_by, model, rate), transfers in promises.items():
            calls = transfers.checked if sampled else transfers.accepted
            if accepted_by == "model" and rate and is_broken(transfers.wrong, calls, rate):
                broken.append(BrokenPromise(model, rate, transfers.wrong, calls))
        return sorted(broken)


def is_broken(wrong: int, calls: int, promised_rate: float) -> bool:
    """An exact one-sided binomial test of `wrong` misroutes in `calls` accepted calls."""
    return wrong > 0 and bool(bdtrc(wrong - 1, calls, promised_rate) < SIGNIFICANCE_LEVEL)
