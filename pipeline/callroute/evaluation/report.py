"""Measures a model on labelled traffic. Errors, shares and coverage are percentages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from callroute.decision.thresholds import sweep
from callroute.errors import CallrouteError
from callroute.evaluation.judged import Judged, batches_of, judge, percent
from callroute.evaluation.route_names import RouteNames
from callroute.evaluation.route_results import (
    Confusion,
    Mistake,
    Mistakes,
    RouteResult,
    confusions_of,
    route_results,
)
from callroute.language.masking import mask_text
from callroute.language.normalising import MASK
from callroute.language.rules import heard_words
from callroute.measures.confidence import Bin, Quality, quality, reliability
from callroute.measures.words import right_words
from callroute.messages import TYPED, Utterance
from callroute.model_card import ModelCard
from callroute.router import Router
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction

TRIED_RATES = (0.01, 0.02, 0.05, 0.1)
_CONFUSIONS, _CURVE_POINTS, _PLANE_POINTS = 20, 200, 3_000
_FEWEST_OF_A_SOURCE = 100


class RouteQuality(Quality):
    """Over the calls in scope, but for `misroutes`: the accepted calls that were wrong or out of scope.

    Transfers to an urgent route, or by a rule, are no part of `misroutes`.
    """

    accepted: float
    confirmed: float
    misroutes: float | None
    piecewise_error: float


class OutOfScope(Struct):
    count: int
    accepted: float


class Actions(Struct):
    """What becomes of the labelled calls, in scope or not, at a `misroute_rate` (from 0 to 1). All counts.

    The rate covers `promised` of the accepted calls, and `wrong` of those were misrouted.
    """

    misroute_rate: float
    accepted: int = 0
    confirmed: int = 0
    rejected: int = 0
    promised: int = 0
    wrong: int = 0

    def add(self, calls: list[Judged]) -> None:
        actions = Counter(call.decision.action for call in calls)
        self.accepted += actions["accept"]
        self.confirmed += actions["confirm"]
        self.rejected += actions["reject"]
        self.promised += sum(call.promised for call in calls)
        self.wrong += sum(call.promised and not call.right for call in calls)


class TransferCounts(Struct):
    count: int
    wrong: int


class CurvePoint(Struct):
    """Accepting from `threshold` up: the share of labelled calls accepted, and of those the share wrong."""

    threshold: float
    coverage: float
    misroutes: float


class PlanePoint(Struct):
    entropy: float
    mean: float
    right: bool


class Report(Struct, kw_only=True):
    """`misroute_rate` (from 0 to 1) is what was asked for, and `threshold` the lowest that keeps it.

    Of the `utterances`, `labelled` have a route or are marked as out of scope, and `typed` were never spoken.
    `actions` is at the rate asked for, and `rates` at that and the usual ones. `unknown_labels` counts the
    calls whose label is no route of the model.
    """

    model: str
    method: str
    policy: str | None
    misroute_rate: float
    threshold: float | None
    proven: bool
    evidence: int
    assurance: str
    utterances: int
    labelled: int
    typed: int
    unknown_labels: dict[str, int]
    actions: Actions
    rates: list[Actions]
    urgent: TransferCounts
    by_rule: TransferCounts
    audits: int
    second_requests: int
    route: RouteQuality | None
    out_of_scope: OutOfScope | None
    word: Quality | None
    sources: dict[str, RouteQuality]
    routes: list[RouteResult]
    confusions: list[Confusion]
    mistakes: list[Mistake]
    reliability: list[Bin]
    word_reliability: list[Bin]
    curve: list[CurvePoint]
    plane: list[PlanePoint]


def evaluate(router: Router, utterances: Iterable[Utterance]) -> Report:
    measurement = _Measurement(router)
    for batch in batches_of(utterances):
        measurement.add(batch)
    return measurement.report()


class _Measurement:
    """Takes utterances a batch at a time, and keeps little of each, so that long files fit in memory."""

    def __init__(self, router: Router) -> None:
        self._router, self._card = router, router.card
        self._actions = Actions(router.rates.misroute)
        others = [rate for rate in TRIED_RATES if self._card.promise not in (None, rate)]
        self._other_rates = [(router.at_rate(rate), Actions(rate)) for rate in others]
        self._calls: list[Judged] = []
        self._mistakes = Mistakes(partial(_shown_reference, router))
        self._word_confidences, self._words_right = [np.zeros(0)], [np.zeros(0, bool)]
        self._utterances = self._typed = self._labelled_answers = 0

    def add(self, batch: list[Utterance]) -> None:
        self._utterances += len(batch)
        self._typed += sum(turn.source == TYPED for turn in batch)
        self._labelled_answers += sum(bool(turn.context) and turn.route is not UNSET for turn in batch)
        batch = [turn.unlabelled_if_answer() for turn in batch]
        predictions = self._router.score(batch)
        self._add_words(batch, predictions)
        labelled = _labelled(judge(self._router, batch, predictions))
        self._actions.add(labelled)
        self._mistakes.add(labelled)
        self._calls += map(_without_words, labelled)
        for router, actions in self._other_rates:
            actions.add(_labelled(judge(router, batch, predictions)))

    def _add_words(self, batch: list[Utterance], predictions: Sequence[Prediction | None]) -> None:
        """Words come from the predictions, since decisions may hide them. A masked one cannot be judged."""
        known = [
            (prediction, " ".join(heard_words(turn.reference, self._router.model.text_rules)))
            for turn, prediction in zip(batch, predictions, strict=True)
            if prediction and turn.reference is not None and turn.source != TYPED
        ]
        right = right_words([" ".join(heard.words) for heard, _ in known], [said for _, said in known])
        shown = np.array([word != MASK for heard, _ in known for word in heard.words], bool)
        self._word_confidences.append(
            np.array([c for heard, _ in known for c in heard.word_confidences])[shown]
        )
        self._words_right.append(right[shown])

    def report(self) -> Report:
        calls, card = self._calls, self._card
        words = np.concatenate(self._word_confidences), np.concatenate(self._words_right)
        if not calls and not len(words[0]):
            raise CallrouteError(
                f'none of the {self._utterances:,} utterances has a "route" or "reference" to measure against'
                + ", except answers to a question. A recording joins those to requests by call_id"
                * bool(self._labelled_answers)
            )
        inside, outside = (
            [call for call in calls if call.truth],
            [call for call in calls if call.truth is None],
        )
        rates = (
            [self._actions, *(actions for _, actions in self._other_rates)] if card.promise and calls else []
        )
        return Report(
            model=card.model,
            method=card.method,
            policy=card.policy,
            misroute_rate=card.misroute_rate,
            threshold=min(filter(None, card.thresholds.values()), default=None),
            proven=bool(card.proven),
            evidence=card.evidence,
            assurance=card.assurance,
            utterances=self._utterances,
            labelled=len(calls),
            typed=self._typed,
            unknown_labels=_unknown_labels(inside, card),
            actions=self._actions,
            rates=sorted(rates, key=lambda actions: actions.misroute_rate),
            urgent=_transfers([c for c in calls if c.decision.urgent and c.decision.rule is None]),
            by_rule=_transfers([c for c in calls if c.decision.rule is not None]),
            audits=sum(call.decision.audit for call in calls),
            second_requests=sum(bool(call.decision.also) for call in calls),
            route=route_quality(calls) if inside else None,
            out_of_scope=OutOfScope(len(outside), percent([c.accepted for c in outside]) or 0.0)
            if outside
            else None,
            word=quality(*words) if len(words[0]) else None,
            sources=_by_source(calls),
            routes=route_results(calls, self._mistakes, card),
            confusions=confusions_of(calls)[:_CONFUSIONS],
            mistakes=self._mistakes.worst(),
            reliability=reliability(*_stated_and_right(inside)),
            word_reliability=reliability(*words),
            curve=_curve(calls),
            plane=_plane(calls),
        )


def route_quality(calls: list[Judged]) -> RouteQuality:
    inside = [call for call in calls if call.truth]
    return RouteQuality(
        **asdict(quality(*_stated_and_right(inside))),
        accepted=percent([call.accepted for call in inside]) or 0.0,
        confirmed=percent([call.decision.action == "confirm" for call in inside]) or 0.0,
        misroutes=percent([not call.right for call in calls if call.promised]),
        piecewise_error=percent([call.decision.features.piecewise != call.right for call in inside]) or 0.0,
    )


def _labelled(calls: list[Judged]) -> list[Judged]:
    return [call for call in calls if call.truth is not UNSET]


def _stated_and_right(calls: list[Judged]) -> tuple[Array, Array]:
    confidences = np.array([call.decision.confidence for call in calls])
    return confidences, np.array([call.right for call in calls], bool)


def _without_words(call: Judged) -> Judged:
    decision = replace(call.decision, words=[], alternatives=[], supporting=[], unknown=[], meta=None)
    return replace(call, decision=decision, reference=None)


def _shown_reference(router: Router, reference: str) -> str | None:
    if router.words == "none":
        return None
    return reference if router.words == "plain" else mask_text(reference, router.patterns)


def _unknown_labels(inside: list[Judged], card: ModelCard) -> dict[str, int]:
    names, labels = (
        RouteNames(card.thresholds, card.destinations),
        Counter(str(call.truth) for call in inside),
    )
    return {label: calls for label, calls in labels.most_common() if not names.routes(label)}


def _transfers(calls: list[Judged]) -> TransferCounts:
    return TransferCounts(sum(c.accepted for c in calls), sum(c.accepted and not c.right for c in calls))


def _by_source(calls: list[Judged]) -> dict[str, RouteQuality]:
    groups = defaultdict(list)
    for call in calls:
        groups[call.decision.source or ""].append(call)
    return {
        source: route_quality(group)
        for source, group in sorted(groups.items())
        if len(groups) > 1 and sum(bool(call.truth) for call in group) >= _FEWEST_OF_A_SOURCE
    }


def _curve(calls: list[Judged]) -> list[CurvePoint]:
    levels, seen, wrong = sweep(*_stated_and_right(calls))
    picks = np.linspace(0, len(levels) - 1, min(_CURVE_POINTS, len(levels))).round().astype(int)
    return [
        CurvePoint(float(levels[at]), float(100 * seen[at] / len(calls)), float(100 * wrong[at] / seen[at]))
        for at in picks
    ]


def _plane(calls: list[Judged]) -> list[PlanePoint]:
    scored = [call for call in calls if call.decision.route]
    spread = scored[:: len(scored) // _PLANE_POINTS + 1]
    return [PlanePoint(c.decision.features.entropy, c.decision.features.mean, c.right) for c in spread]
