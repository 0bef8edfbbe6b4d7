"""Rests a model's thresholds on the evidence, and sets the share of its sure calls that is audited."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from callroute.decision.proof import is_broken
from callroute.decision.thresholds import (
    OUT_OF_SCOPE,
    HeldOut,
    Margins,
    general_threshold,
    labels_needed,
    proven_or_estimated,
)
from callroute.evaluation.judged import Judged
from callroute.learning.sample import Sample
from callroute.model import Model
from callroute.model_card import Learned, promised_rate
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction
from callroute.training.answers import Request
from callroute.training.trainer import with_predictions

FEWEST_ANSWERS = 30
MOST_AUDITS, LEAST_UNPROVEN_AUDITS, PROVEN_AUDITS = 0.2, 0.02, 0.01
# An IVR that sends answers back does so for most questions, and a stray test call proves nothing.
ANSWERS_SEEN, ANSWERED_SHARE = 5, 0.2
_LATEST_QUESTIONS = 500


class Figures(Struct):
    """Shares of present traffic, or None when they are not known. `error` is over calls with a route."""

    error: float | None = None
    accepted: float | None = None
    misroutes: float | None = None
    broken: bool = False  # the misroutes are clearly over the rate


def can_rest_on(sample: Sample, promise: HeldOut) -> bool:
    """Training's promise stands until sure calls have answers too."""
    return sample.answers >= FEWEST_ANSWERS and (sample.audited or promise.weights is not None)


def held_out_of(
    sample: Sample, predictions: Sequence[Prediction | None], like: HeldOut, rate: float
) -> HeldOut:
    """`predictions` are of the sample's calls, by a model that had not seen them.

    A call that ended with no route counts against whatever was predicted. To leave such calls out would
    hide the very mistakes that nobody could confirm.
    """
    numbers = {route: number for number, route in enumerate(like.names)}
    heard = np.array([prediction is not None for prediction in predictions], bool)
    truth = np.array([numbers.get(call.truth or "", OUT_OF_SCOPE) for call in sample.calls])
    every = with_predictions(like, list(filter(None, predictions)), truth[heard])
    answered = sample.weights[heard] > 0
    held_out = replace(
        every,
        routes=every.routes[answered],
        probabilities=every.probabilities[answered],
        truth=every.truth[answered],
        simulated=False,
        margins=Margins(),
        once_proven=like.once_proven or (like.proven and like.weights is None),
        weights=sample.weights[heard][answered],
        traffic=every.probabilities[sample.latest[heard] & every.acceptable, 0],
    )
    return proven_or_estimated(held_out, rate)


def promise_of(
    sample: Sample, predictions: Sequence[Prediction | None], standing: HeldOut, rate: float, *, enough: bool
) -> HeldOut:
    """Answers that are not `enough` to rest on may still tighten a promise that is only an estimate."""
    if not enough and (standing.proven or sample.answers < FEWEST_ANSWERS):
        return standing
    answered = held_out_of(sample, predictions, standing, rate)
    tighter = general_threshold(answered, rate) > general_threshold(standing, rate)
    return answered if enough or tighter else standing


def audited(model: Model, rate: float, requests: Sequence[Request], until: float) -> Model:
    share = audit_share(model.held_out, rate) if can_audit(model, requests) else 0.0
    return replace(model, learned=Learned(until, share))


def audit_share(held_out: HeldOut, rate: float) -> float:
    """It falls as evidence grows, and rises again when a change in traffic voids the old evidence."""
    if held_out.weights is None:
        return MOST_AUDITS
    if held_out.proven:
        return PROVEN_AUDITS
    answers = int(held_out.reaching(general_threshold(held_out, rate)).sum())
    return round(max(MOST_AUDITS / (1 + answers / labels_needed(rate)), LEAST_UNPROVEN_AUDITS), 3)


def can_audit(model: Model, requests: Sequence[Request]) -> bool:
    """Whether it has a rate to prove, and the IVR sends callers' answers back."""
    if promised_rate(model.method, model.rates.misroute) is None:
        return False
    asked = [request for request in requests if request.decision.action == "confirm"][-_LATEST_QUESTIONS:]
    return sum(request.answered for request in asked) >= max(ANSWERS_SEEN, ANSWERED_SHARE * len(asked))


def figures_of(judged: Sequence[Judged], weights: Array, rate: float) -> Figures:
    """A call without an answer has no weight."""
    judged, weights = list(compress(judged, weights)), weights[weights > 0]
    wrong = np.array([not call.right for call in judged], bool)
    routed = np.array([bool(call.truth) for call in judged], bool)
    accepted = np.array([call.accepted or call.decision.audit for call in judged], bool)

    def share(part: Array, whole: Array) -> float | None:
        return float(weights[part & whole].sum() / weights[whole].sum()) if whole.any() else None

    return Figures(
        error=share(wrong, routed),
        accepted=share(accepted, np.ones_like(accepted)),
        misroutes=share(wrong, accepted),
        broken=is_broken(wrong[accepted], weights[accepted], rate),
    )
