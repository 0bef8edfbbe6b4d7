"""One round of learning: from the team's examples and recent calls to a new model, judged by the gate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress

from msgspec.structs import replace

from callroute.errors import CallrouteError
from callroute.evaluation.judged import judge
from callroute.learning.checks import traffic_failures, typed_failures
from callroute.learning.labels import examples_from
from callroute.learning.promise import (
    Figures,
    audited,
    can_audit,
    can_rest_on,
    figures_of,
    promise_of,
)
from callroute.learning.sample import sample_of
from callroute.learning.traffic import OwnNames, Traffic
from callroute.messages import Utterance
from callroute.methods import classifier_of
from callroute.model import Model
from callroute.router import Router
from callroute.training.answers import Request
from callroute.training.corpus import listed
from callroute.training.trainer import PROOF_OF_A_ROUTE, fit_model, profile_of_predictions

# Fitted to fewer, the confidence takes on their luck, and the same calls can then no longer check it.
ANSWERS_TO_CALIBRATE = 1_000

_REMEMBERED_VECTORS = 40_000


@dataclass
class Result:
    """`model` is the one to release, or None. `figures` are of whichever model serves afterwards.

    `failures` say why the retrained model was refused. The old one may still be released, with tighter
    thresholds. `used` holds the utterances on which a released model rests.
    """

    model: Model | None = None
    figures: Figures = field(default_factory=Figures)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    used: list[Utterance] = field(default_factory=list)
    trained_on: int | None = None  # calls, or None when the classifier is the old one


def learn(
    old: Router,
    examples: Sequence[Utterance],
    traffic: Traffic,
    *,
    gated: bool = True,
    unattended: bool = False,
) -> Result:
    """Without `gated` the retrained model is released whatever it is like, as it must be after an erasure.

    An `unattended` learner starts audits even when the new model fails, or it might never find out why.
    """
    examples, strangers = _own_examples(examples, old)
    if old.model.method == "best":
        result = _retune(old, traffic.requests, always=True)
        result.notes.append("A `best` model cannot be trained from its file, so only its thresholds move.")
    elif (result := _retrain(old, examples, traffic.requests)).failures and gated:
        start = unattended and not old.model.audit_share and can_audit(old.model, traffic.requests)
        failures, result = result.failures, _retune(old, traffic.requests, always=start)
        result.failures = failures
    if unknown := traffic.unknown + strangers:
        result.notes.append(
            f"{unknown.total():,} labels were left out, since they name no route of the model: "
            f"{listed([repr(name) for name, _ in unknown.most_common()])}. Only `train` adds a route."
        )
    return result


def router_like(old: Router, model: Model) -> Router:
    return Router(model, rates=old.rates, policy_file=old.policy_file)


def _retrain(old: Router, examples: list[Utterance], requests: list[Request]) -> Result:
    sample, labelled = sample_of(requests), examples_from(requests, examples, old.model)
    counts = Counter(example.route for example in (*examples, *labelled))
    if missing := [route for route in old.model.routes if not counts[route]]:
        raise CallrouteError(
            f"the files hold no example of {listed(missing)}: give the files that the model was trained on"
        )
    rate, enough = old.rates.misroute, can_rest_on(sample, old.model.held_out)
    calls = [call.as_evidence() for call in sample.calls]
    calibrating = enough and sample.answers >= ANSWERS_TO_CALIBRATE
    fit = partial(
        fit_model,
        [*examples, *labelled],
        classifier_of(old.model.method),
        old.model.rates if old.policy_file else old.rates,  # a policy's rates stay in the policy
        language=old.model.text_rules.language,
        encoder=old.model.encoder and old.model.encoder.remembering(_REMEMBERED_VECTORS),
    )
    model, predictions = fit(trial=[replace(call, picked=not calibrating) for call in calls])
    standing = model.held_out
    if enough:
        unproven = [route for route in old.model.held_out.unproven if counts[route] < PROOF_OF_A_ROUTE]
        standing = replace(old.model.held_out, names=model.routes, unproven=unproven)
    if calls and standing.proven and not enough:
        # Training's proof stands. It withholds routes to allow for new subjects, but not in a trial.
        model = fit().model
    else:
        model = replace(model, held_out=promise_of(sample, predictions, standing, rate, enough=enough))
    if requests:
        # Training's notes may quote what it was given.
        model = audited(replace(model, notes=[]), rate, requests, requests[-1].time)
    if latest := list(filter(None, compress(predictions, sample.latest))):
        model = replace(model, profile=profile_of_predictions(latest))
    new = router_like(old, model)
    judged, unseen = judge(new, calls, predictions), set(map(id, _unseen_by(old.model, requests)))
    fair = [id(call) in unseen for call in sample.calls]
    return Result(
        model,
        figures_of(judged, sample.weights, rate) if enough else Figures(),
        failures=[
            *typed_failures(old, new, examples),
            *traffic_failures(old, new, list(compress(sample.calls, fair)), list(compress(judged, fair))),
        ],
        notes=["Calls have become harder, so the earlier ones are no longer evidence."] * sample.changed,
        used=[*examples, *labelled, *calls],
        trained_on=len(labelled),
    )


def _retune(old: Router, requests: list[Request], *, always: bool) -> Result:
    """The old classifier with new thresholds, when the calls that it has not seen break its promise."""
    model, rate, sample = old.model, old.rates.misroute, sample_of(_unseen_by(old.model, requests))
    enough, calls = can_rest_on(sample, model.held_out), [call.as_evidence() for call in sample.calls]
    predictions = old.score(calls)

    def figures(router: Router) -> Figures:
        return figures_of(judge(router, calls, predictions), sample.weights, rate) if enough else Figures()

    result = Result(figures=figures(old), used=calls)
    if old.card.promise:
        model = replace(model, held_out=promise_of(sample, predictions, model.held_out, rate, enough=enough))
    if always or (old.card.promise and result.figures.broken):
        result.model = audited(model, rate, requests, model.learned.until if model.learned else 0.0)
        result.figures = figures(router_like(old, result.model))
    return result


def _unseen_by(model: Model, requests: list[Request]) -> list[Request]:
    """A model is flattered by the calls that it was trained on. One that it decided came after training."""
    if model.learned:
        return [r for r in requests if r.time > model.learned.until or r.decision.model == model.id]
    first = min((request.time for request in requests if request.decision.model == model.id), default=0.0)
    return [request for request in requests if request.time >= first]


def _own_examples(examples: Sequence[Utterance], router: Router) -> tuple[list[Utterance], Counter[str]]:
    """The examples whose label is a route of the model or null, and a count of the other labels."""
    kept, strangers, names = [], Counter[str](), OwnNames(router)
    for example in examples:
        if not isinstance(example.route, str):
            kept.append(example)
        elif len(routes := names.routes(example.route)) == 1:
            kept.append(replace(example, route=routes[0]))
        else:
            strangers[example.route] += 1
    return kept, strangers
