"""Turns the rates that a user asks for into thresholds, from predictions that were made out of fold."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from callroute.decision.estimate import Answers, chance_of_breaking
from callroute.decision.proof import (
    chance_of_so_few,
    effective_counts,
    effective_size,
    is_broken,
    totals_from,
)
from callroute.errors import CallrouteError
from callroute.scoring.kernel import Array
from callroute.settings import DEFAULT_MISROUTE_RATE

OUT_OF_SCOPE = -1

_AFFORDABLE_PROOF = 0.97  # the share of what an estimate accepts that a proof must accept too
_REPEATED_LEVEL = 0.05  # every round tries for a proof, so one lucky round must not be enough
_NEAR_THE_RATE = 0.25  # answers about calls with more doubt than the rate and this say little of sure ones


class Rates(Struct, frozen=True):
    """`misroute`: the share of accepted calls that may be wrong; `routes`: the same for single routes.

    `misses`: the share of a route's true calls that may be accepted elsewhere.
    """

    misroute: float = DEFAULT_MISROUTE_RATE
    routes: dict[str, float] = field(default_factory=dict)
    misses: dict[str, float] = field(default_factory=dict)

    def updated(
        self, misroute: float | None, routes: Mapping[str, float], misses: Mapping[str, float]
    ) -> "Rates":
        return Rates(
            self.misroute if misroute is None else misroute,
            {**self.routes, **routes},
            {**self.misses, **misses},
        )


class Margins(Struct, frozen=True):
    """How cautiously rates become thresholds. A model's file keeps those that it was trained under."""

    # A rate counts as kept when so few errors would turn up at most this often by luck, were it not. There is
    # a second margin besides: the predictions come from models that saw a fifth less than the real one.
    significance_level: float = 0.2
    lowest_threshold: float = 0.5
    # No call is accepted at more than so many times the rate. Easy training calls would otherwise pay for
    # near coin tosses, and the promise would break as soon as traffic got harder.
    riskiest_call: float = 6.0
    # Where the rate is an estimate, that bound is the threshold, and is tighter.
    riskiest_estimated_call: float = 2.0
    # A real recogniser misleads more than made-up errors do, so on those only this share of a rate is spent.
    simulated_share: float = 0.4
    # Some callers agree to a wrong route, so their answers hide a few mistakes.
    answered_share: float = 0.9


class HeldOut(Struct):
    """Out-of-fold predictions of random traffic. Routes are numbered as in `names`."""

    names: list[str]
    routes: np.ndarray  # (predictions, ranks), best first
    probabilities: np.ndarray  # (predictions, ranks)
    truth: np.ndarray  # (predictions,), or OUT_OF_SCOPE
    unproven: list[str]  # routes with too little traffic here to be accepted
    simulated: bool = False  # these are typed examples with made-up errors
    estimated: bool = False  # these are too few real calls to go by, so the confidences are trusted instead
    weights: np.ndarray | None = None  # (predictions,): the calls that each answered one stands for
    traffic: np.ndarray | None = None  # the confidences of recent calls, whether answered or not
    margins: Margins = Margins()
    once_proven: bool = False  # these are answers, and before them labelled calls had proven the rate

    @property
    def proven(self) -> bool:
        """Whether these are real calls, so that a rate which they keep is more than an estimate."""
        return not (self.simulated or self.estimated)

    @property
    def evidence(self) -> int:
        """How many real calls the rate rests on."""
        return len(self.truth) if self.proven or self.weights is not None else 0

    @property
    def counts(self) -> Array:
        return np.ones(len(self.truth)) if self.weights is None else self.weights

    @property
    def wrong(self) -> Array:
        return self.routes[:, 0] != self.truth

    @property
    def to_unproven(self) -> Array:
        return np.isin(self.routes[:, 0], [self.names.index(route) for route in self.unproven])

    @property
    def acceptable(self) -> Array:
        """Flags the calls that some threshold would accept."""
        return self.reaching(self.margins.lowest_threshold)

    def reaching(self, threshold: float) -> Array:
        return ~self.to_unproven & (self.probabilities[:, 0] >= threshold)

    @property
    def error(self) -> float:
        """The share of the calls in scope whose best route was wrong."""
        inside = self.truth != OUT_OF_SCOPE
        return float(self.counts[inside & self.wrong].sum() / max(self.counts[inside].sum(), 1))


class Thresholds(Struct):
    accept: dict[str, float]  # the confidence from which a route is accepted; infinite for never
    guards: dict[str, float]  # the probability of a route from which no other is accepted
    warnings: list[str]
    never: dict[str, str] = {}  # for each route that is never accepted: why, and what would mend it


def thresholds_for(held_out: HeldOut, rates: Rates) -> Thresholds:
    check_rates(rates, held_out.names)
    names, chosen, confidences = held_out.names, held_out.routes[:, 0], held_out.probabilities[:, 0]
    general, warnings = general_threshold(held_out, rates.misroute), []
    if general == math.inf:
        warnings.append(_unsupported("Calls", held_out, ~held_out.to_unproven, rates.misroute))
    accept, never = dict.fromkeys(names, general), dict.fromkeys(names, warnings[0]) if warnings else {}
    for route, rate in rates.routes.items():
        own = chosen == names.index(route)
        if held_out.estimated and rate >= rates.misroute:
            threshold = general
        elif held_out.estimated and not held_out.evidence:
            threshold = math.inf
        else:
            threshold = _proven_threshold(held_out, own, rate)
        if threshold == math.inf:
            warnings.append(_unsupported(f"Calls to {route}", held_out, own, rate))
            never.setdefault(route, warnings[-1])
        accept[route] = max(general, threshold)
    for route in held_out.unproven:
        accept[route] = math.inf
        never[route] = "Training had too few examples of it. Add some, and train again."
    accepted = confidences >= np.array(list(accept.values()))[chosen]
    guards = {}
    for route, rate in rates.misses.items():
        guards[route], warning = _guard(held_out, route, rate, accepted & held_out.wrong)
        warnings += [warning] if warning else []
    return Thresholds(accept, guards, warnings, never)


def check_rates(rates: Rates, names: list[str]) -> None:
    for rate in (rates.misroute, *rates.routes.values(), *rates.misses.values()):
        if not 0 < rate < 1:
            raise CallrouteError(f"a rate must be between 0 and 1, such as 0.05 for 5%, not {rate}")
    for route in (*rates.routes, *rates.misses):
        if route not in names:
            raise CallrouteError(f"a rate is given for {route!r}, which is not a route: {', '.join(names)}")


def labels_needed(rate: float, significance_level: float = Margins().significance_level) -> int:
    """The fewest calls that can show a rate to be kept, which they do when all are right."""
    return math.ceil(math.log(significance_level) / math.log1p(-rate))


def sweep(confidences: Array, right: Array) -> tuple[Array, Array, Array]:
    """Each distinct confidence, highest first, with how many items reach it and how many are wrong."""
    levels, seen, wrong = totals_from(confidences, np.ones(len(right)), ~right)
    return levels, seen.astype(int), wrong.astype(int)


def proven_or_estimated(held_out: HeldOut, rate: float) -> HeldOut:
    """Answered calls prove a rate, unless a proof would accept clearly less than an estimate."""
    assert held_out.traffic is not None
    strict = replace(held_out, margins=replace(held_out.margins, significance_level=_REPEATED_LEVEL))
    proof = (held_out.traffic >= _proven_threshold(strict, held_out.acceptable, rate)).sum()
    estimate = (held_out.traffic >= _estimated_threshold(held_out, rate)).sum()
    if proof and proof >= _AFFORDABLE_PROOF * estimate:
        return replace(strict, estimated=False)
    return replace(held_out, estimated=True)


def general_threshold(held_out: HeldOut, rate: float) -> float:
    if held_out.estimated:
        return _estimated_threshold(held_out, rate)
    return _proven_threshold(held_out, held_out.acceptable, rate)


def _spent(held_out: HeldOut, rate: float) -> float:
    if held_out.weights is not None:
        return rate * held_out.margins.answered_share
    return rate * held_out.margins.simulated_share if held_out.simulated else rate


def _is_kept(held_out: HeldOut, errors: Array, calls: Array | float, rate: float) -> Array:
    return chance_of_so_few(errors, calls, _spent(held_out, rate)) <= held_out.margins.significance_level


def _lowest(levels: Array, rate: float, margins: Margins) -> float:
    lowest = float(levels[levels >= margins.lowest_threshold].min(initial=math.inf))
    return max(lowest, round(1 - margins.riskiest_call * rate, 6))


def _proven_threshold(held_out: HeldOut, among: Array, rate: float) -> float:
    counts = effective_counts(held_out.probabilities[among, 0], held_out.wrong[among], held_out.counts[among])
    kept = _is_kept(held_out, counts.errors, counts.calls, rate)
    return _lowest(counts.levels[kept], rate, held_out.margins)


def _estimated_threshold(held_out: HeldOut, rate: float) -> float:
    """From the confidences, corrected by how often they have come true in any answered calls."""
    margins, traffic = held_out.margins, held_out.traffic
    if traffic is None:
        return max(round(1 - margins.riskiest_estimated_call * rate, 6), margins.lowest_threshold)
    among = held_out.reaching(max(1 - rate - _NEAR_THE_RATE, margins.lowest_threshold))
    confidences = held_out.probabilities[among, 0]
    wrong, weights = held_out.wrong[among], held_out.counts[among]

    def threshold(counts: Array, level: float) -> float:
        answers = Answers(confidences, wrong, counts, margins.answered_share, held_out.once_proven)
        levels, chances = chance_of_breaking(rate, answers, traffic)
        return _lowest(levels[chances <= level], rate, margins)

    # Each answer counts once, which wastes none, unless audits show that the unasked calls are worse.
    lowest = threshold(np.ones(len(wrong)), margins.significance_level)
    if not is_broken(wrong[confidences >= lowest], weights[confidences >= lowest], rate):
        return lowest
    # The weights are used only when they look bad, which is margin enough.
    return max(lowest, threshold(weights * effective_size(weights) / weights.sum(), level=0.5))


def _guard(held_out: HeldOut, route: str, asked: float, misrouted: Array) -> tuple[float, str | None]:
    number, rate, weights = held_out.names.index(route), _spent(held_out, asked), held_out.counts
    own = held_out.truth == number
    count, needed = effective_size(weights[own]), labels_needed(rate, held_out.margins.significance_level)
    if count < needed or held_out.estimated:
        # Markov's inequality keeps the rate if the probabilities are true, which is all there is to go on.
        return float(rate * max(weights[own].sum(), 1) / max(weights.sum(), len(held_out.names))), (
            f"A miss rate of {_percent(asked)} for {route} needs at least {needed:,} of its calls, "
            f"and there are {0 if held_out.estimated else count:,.0f}. "
            "Until then a call with any hint of it is confirmed."
        )
    missed = own & misrouted
    routes, probabilities = held_out.routes[missed], held_out.probabilities[missed]
    hints = np.maximum((probabilities * (routes == number)).sum(axis=1), probabilities[:, -1])
    order = np.argsort(hints)
    errors = weights[missed][order].cumsum() * count / weights[own].sum()
    return float(hints[order][~_is_kept(held_out, errors, count, asked)].min(initial=math.inf)), None


def _unsupported(calls: str, held_out: HeldOut, among: Array, rate: float) -> str:
    needed = labels_needed(_spent(held_out, rate), held_out.margins.significance_level)
    wrong = held_out.wrong[among]
    state = f"There are {len(wrong):,} in all, with {int(wrong.sum()):,} mistakes."
    return (
        f"{calls} are confirmed and never accepted: a misroute rate of {_percent(rate)} needs at least "
        f"{needed:,} labelled calls routed confidently without a mistake, and more with any. "
        + (
            "This model has met too few real calls."
            if not held_out.evidence and held_out.estimated
            else state
        )
    )


def _percent(rate: float) -> str:
    return f"{100 * rate:g}%"
