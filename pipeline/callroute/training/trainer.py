"""From labelled utterances to a model: fit on folds, calibrate on what each had not seen, fit on all."""

import random
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from callroute.cards import profile_of
from callroute.errors import CallrouteError
from callroute.messages import Hypothesis, Utterance
from callroute.router import Router
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.kernel import Array
from callroute.scoring.model import Model
from callroute.scoring.routings import routings_of
from callroute.scoring.thresholds import HeldOut, Rates, check_rates
from callroute.settings import Method
from callroute.training import methods
from callroute.training.calibration import Trial, calibrate_as_paper
from callroute.training.corpus import UNLABELLED, Corpus, corpus_of, listed
from callroute.training.folds import folds_of
from callroute.training.mishearing import Garbler
from callroute.training.progress import Progress, silent

ENOUGH_TRAFFIC = 500  # recognised calls that can calibrate alone, however many typed examples there are
PROOF_OF_A_ROUTE = 5  # calls of a route that calibration must have seen before it is accepted


def fit_model(
    examples: Iterable[Utterance], method: Method, rates: Rates, progress: Progress = silent
) -> Model:
    notes: list[str] = []
    corpus = corpus_of(examples, notes)
    check_rates(rates, corpus.routes)
    if not corpus.transcribed.any():
        notes.append("No recognised example has a reference, so word confidences are not calibrated.")
    folds = folds_of(corpus)
    judges = _judges(corpus, notes)
    scorers = methods.fit_paper(corpus, folds, progress)
    trials = []
    for fold, scorer in enumerate(scorers[:-1]):
        if held := _as_heard(corpus.take(judges & (folds == fold)), corpus):
            trials.append(Trial(held, scorer.read(held.batch)))
    calibration = calibrate_as_paper(trials)
    held_out = _held_out(trials, calibration, corpus, notes)
    model = Model(method, scorers[-1], calibration, held_out, rates, profile_of([]), notes)
    router = Router(model)
    decisions = [
        router.decision(utterance, routing)
        for trial in trials
        for utterance, routing in zip(
            trial.corpus.utterances,
            routings_of(trial.corpus.batch, trial.reading, calibration, corpus.routes),
            strict=True,
        )
    ]
    return replace(model, profile=profile_of(decisions))


def _judges(corpus: Corpus, notes: list[str]) -> Array:
    """Flags the examples that calibration and the promise rest on: random traffic, when there is enough."""
    fair = (corpus.labels != UNLABELLED) & ~np.array([utterance.picked for utterance in corpus.utterances])
    if not fair.any():
        raise CallrouteError(
            "every labelled call was picked for review: calibration needs some met at random"
        )
    recognised, typed = (fair & ~corpus.typed).sum(), (fair & corpus.typed).sum()
    if recognised >= min(ENOUGH_TRAFFIC, typed):
        return fair & ~corpus.typed
    notes.append(
        f"With {recognised:,} recognised calls, confidence could not be calibrated on real traffic. It rests on "
        "typed examples with a third of their words garbled; train again when calls have been recorded."
    )
    return fair


def _as_heard(held: Corpus, whole: Corpus) -> Corpus:
    """Typed examples would flatter a router that is going to meet a recogniser."""
    if not held.typed.any():
        return held
    garble, rng = Garbler(whole.tops), random.Random(0)
    return held.heard_as(
        [
            replace(utterance, nbest=[Hypothesis(garble(top, rng))]) if typed else utterance
            for utterance, top, typed in zip(held.utterances, held.tops, held.typed, strict=True)
        ]
    )


def _held_out(trials: list[Trial], calibration: Calibration, corpus: Corpus, notes: list[str]) -> HeldOut:
    ranked = [calibration.rank(t.values, t.reading.logits, t.corpus.batch.sources) for t in trials]
    routes, probabilities, foreign = (np.concatenate(parts) for parts in zip(*ranked, strict=True))
    probabilities[foreign] = 0  # these are never accepted
    truth = np.concatenate([trial.corpus.labels for trial in trials])
    counts = np.bincount(truth[truth >= 0], minlength=len(corpus.routes))
    unproven = [route for route, count in zip(corpus.routes, counts, strict=True) if count < PROOF_OF_A_ROUTE]
    if unproven:
        notes.append(
            f"Only confirmed, never accepted, until training has {PROOF_OF_A_ROUTE} calls for each: {listed(unproven)}."
        )
    return HeldOut(corpus.routes, routes.astype(np.int32), probabilities, truth.astype(np.int32), unproven)
