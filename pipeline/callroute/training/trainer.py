"""From labelled utterances to a model: fit on folds, calibrate on what each had not seen, fit on all."""

import dataclasses
import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from callroute.decision.thresholds import OUT_OF_SCOPE, HeldOut, Rates, check_rates
from callroute.errors import CallrouteError
from callroute.messages import Hypothesis, Utterance
from callroute.model import Model
from callroute.model_card import Call, Profile, describe
from callroute.scoring.confidence.calibration import RANKED_ROUTES
from callroute.scoring.encoder import SentenceEncoder
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction
from callroute.scoring.scorer import Scorer
from callroute.training.calibration import Trials
from callroute.training.classifier import Classifier
from callroute.training.corpus import Corpus, corpus_of, listed
from callroute.training.folds import FOLDS, NO_FOLD, folds_of, withheld_routes
from callroute.training.mishearing import Garbler
from callroute.training.progress import Progress, silent
from callroute.training.run import FINAL, Run

ENOUGH_TRAFFIC = 500  # recognised calls that can calibrate alone, however many typed examples there are
PROOF_OF_A_ROUTE = 5  # calls of a route that calibration must have seen before it is accepted
EXAMPLES_OF_A_ROUTE = 3  # the same, of any kind, where the rate is an estimate
# Labelled traffic seldom shows the requests that fit no route, so a rate allows for this share of them.
STRANGER_SHARE = 0.06
_ENOUGH_REAL_STRANGERS = 0.02


class Fitted(NamedTuple):
    model: Model
    predictions: list[Prediction | None]  # of the trial calls, each made without its fold


def fit_model(
    examples: Iterable[Utterance],
    method: type[Classifier],
    rates: Rates,
    progress: Progress = silent,
    *,
    language: str = "en",
    encoder: str | SentenceEncoder | None = None,
    trial: Sequence[Utterance] = (),
) -> Fitted:
    """`trial` calls teach nothing. Those with a route calibrate as examples do, unless they were picked."""
    notes: list[str] = []
    corpus = corpus_of(examples, notes, language, named=method.PRETRAINED, trial=trial)
    check_rates(rates, corpus.routes)
    if not corpus.transcribed.any():
        notes.append(
            "No recognised call comes with what was really said, so word confidences are not calibrated."
        )
    judges = _judges(corpus, method, notes)
    estimated = method.PRETRAINED and bool(judges.sum() < ENOUGH_TRAFFIC)

    run = Run(corpus, folds_of(corpus), progress, encoder, estimated)
    if trial and not corpus.typed[judges].any():
        # Otherwise the trial would be of models that lack a fifth of the spreadsheet.
        run.folds[corpus.typed] = NO_FOLD
    real_strangers = (corpus.labels[judges] == OUT_OF_SCOPE).sum() >= _ENOUGH_REAL_STRANGERS * judges.sum()
    if method.PRETRAINED and not (estimated or real_strangers or trial):
        run.withheld = withheld_routes(corpus.take(judges))
    run.words = method.fit_words(run)
    scorers = {
        fold: Scorer(run.lexicons[fold], run.words[fold], each) for fold, each in method.fit(run).items()
    }

    progress("Calibrating", 0)
    trials = _trials(run, scorers, judges)
    counted = corpus.take(~corpus.described & ~corpus.trial if estimated else judges)
    unproven, simulated = _unproven(counted, estimated, notes), bool(corpus.typed[judges].any())
    none = np.zeros(0, np.int32)
    model = Model(
        method=method.__module__.rpartition(".")[2],
        text_rules=corpus.rules,
        scorer=scorers[FINAL],
        calibration=method.calibrate(trials),
        held_out=HeldOut(corpus.routes, none, none, none, unproven, simulated, estimated),
        rates=rates,
        profile=describe([]),
        notes=notes,
    )
    fitted = Fitted(_with_held_out(model, trials), _predict_trial(model, run, trials, trial))
    progress("Calibrating", 1)
    return fitted


def with_predictions(held_out: HeldOut, predictions: Sequence[Prediction], truth: Array) -> HeldOut:
    numbers = {name: number for number, name in enumerate(held_out.names)}
    shape = len(predictions), min(RANKED_ROUTES, len(numbers))
    routes = np.array([[numbers[route] for route in each.routes] for each in predictions], np.int32)
    probabilities = np.array([each.probabilities for each in predictions], float).reshape(shape)
    never_accepted = np.array([each.out_of_scope or each.slight or each.tied for each in predictions], bool)
    probabilities[never_accepted] = 0
    return replace(
        held_out, routes=routes.reshape(shape), probabilities=probabilities, truth=truth.astype(np.int32)
    )


def profile_of_predictions(predictions: Sequence[Prediction]) -> Profile:
    return describe(
        [Call(each.routes[0], each.probabilities[0], each.features, each.words) for each in predictions]
    )


def _judges(corpus: Corpus, method: type[Classifier], notes: list[str]) -> Array:
    """Flags the examples that calibration and the promise rest on: random traffic, when there is enough."""
    requests = corpus.labelled & ~corpus.described
    fair = requests & ~np.array([utterance.picked for utterance in corpus.utterances])
    recognised, typed = (fair & ~corpus.typed).sum(), (fair & corpus.typed).sum()
    if method.PRETRAINED or recognised >= max(min(ENOUGH_TRAFFIC, typed), 1):
        return fair & ~corpus.typed
    if not requests.any():
        raise CallrouteError("only the `auto` method can learn from descriptions alone: add some examples")
    if not fair.any():
        raise CallrouteError(
            "every labelled call was picked for review: calibration needs some met at random"
        )
    notes.append(
        f"With {recognised:,} recognised calls, confidence could not be calibrated on real traffic. "
        "It rests on typed examples with a third of their words garbled; train again on recorded calls."
    )
    return fair


def _with_held_out(model: Model, trials: Trials) -> Model:
    """The model with the predictions that its thresholds and its profile of the traffic rest on."""
    # Where the rate is an estimate, typed examples are most of what there is to describe the traffic.
    calls, strangers = trials.calls if trials.examples is None else trials.examples, _some_strangers(trials)
    predictions = _predict(model, trials, calls)
    truth = np.concatenate(
        [model.held_out.truth, *(each.labels for each in [*calls.values(), *strangers.values()])]
    )
    held_out = with_predictions(model.held_out, predictions + _predict(model, trials, strangers), truth)
    return replace(model, held_out=held_out, profile=profile_of_predictions(predictions))


def _predict_trial(
    model: Model, run: Run, trials: Trials, trial: Sequence[Utterance]
) -> list[Prediction | None]:
    tried = _by_fold(run, run.corpus.trial)
    calls = [id(call) for each in tried.values() for call in each.utterances]
    by_call = dict(zip(calls, _predict(model, trials, tried), strict=True))
    return [by_call.get(id(call)) for call in trial]


def _by_fold(run: Run, flags: Array) -> dict[int, Corpus]:
    return {fold: own for fold in run.tried if (own := run.corpus.take(flags & (run.folds == fold)))}


def _predict(model: Model, trials: Trials, calls: Mapping[int, Corpus]) -> list[Prediction]:
    """Each fold's calls, by the scorer that has not seen them."""
    scored = (
        replace(model, scorer=trials.scorers[fold]).score(own.utterances) for fold, own in calls.items()
    )
    return [prediction for predictions in scored for prediction in predictions if prediction]


def _trials(run: Run, scorers: dict[int, Scorer], judges: Array) -> Trials:
    corpus, garble = run.corpus, Garbler(run.corpus.tops)
    examples = _by_fold(run, corpus.labelled) if run.estimated else None
    trials = Trials(scorers, {}, {}, len(corpus.routes), examples)
    for fold in sorted(scorers.keys() - {FINAL}):
        if calls := corpus.take(judges & (run.folds == fold) & ~run.strangers(fold)):
            trials.calls[fold] = _as_heard(calls, garble)
        near = np.isin(run.folds, [fold, (fold + 1) % FOLDS])  # two folds of them are plenty to learn from
        if strangers := corpus.take(judges & run.strangers(fold) & near):
            labels = np.full(len(strangers), OUT_OF_SCOPE)
            trials.strangers[fold] = dataclasses.replace(strangers, labels=labels)
    return trials


def _as_heard(held: Corpus, garble: Garbler) -> Corpus:
    """Typed examples would flatter a classifier that is going to meet a recogniser."""
    if not held.typed.any():
        return held
    rng = random.Random(0)
    return held.heard_as(
        [
            replace(utterance, nbest=[Hypothesis(garble(top, rng))]) if typed else utterance
            for utterance, top, typed in zip(held.utterances, held.tops, held.typed, strict=True)
        ]
    )


def _some_strangers(trials: Trials) -> dict[int, Corpus]:
    """As many as make `STRANGER_SHARE` of the held-out calls."""
    wanted = STRANGER_SHARE / (1 - STRANGER_SHARE) * sum(map(len, trials.calls.values()))
    share, rng = wanted / max(sum(map(len, trials.strangers.values())), 1), np.random.default_rng(0)
    return {fold: corpus.take(rng.random(len(corpus)) < share) for fold, corpus in trials.strangers.items()}


def _unproven(examples: Corpus, estimated: bool, notes: list[str]) -> list[str]:
    fewest, kind = (EXAMPLES_OF_A_ROUTE, "examples") if estimated else (PROOF_OF_A_ROUTE, "calls")
    unproven = [
        route for route, count in zip(examples.routes, examples.counts, strict=True) if count < fewest
    ]
    if unproven:
        notes.append(f"Only confirmed, never accepted, until each has {fewest} {kind}: {listed(unproven)}.")
    return unproven
