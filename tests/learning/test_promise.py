"""The promise, on made-up calls whose true chance of being wrong is known."""

from types import SimpleNamespace

import numpy as np
import pytest
from msgspec import UNSET
from msgspec.structs import replace

from callroute.decision.thresholds import HeldOut, Rates, thresholds_for
from callroute.learning.promise import audit_share, held_out_of, promise_of
from callroute.learning.sample import sample_of
from callroute.messages import Hypothesis, Utterance
from callroute.training.answers import Request
from tests.calls import requests, says, yes
from tests.decisions import decision

NAMES = ["right", "other"]
PROVEN = HeldOut(NAMES, np.zeros((0, 2), int), np.zeros((0, 2)), np.zeros(0, int), [])
FIRST_DAY = replace(PROVEN, estimated=True)
POPULATION = np.random.default_rng(99).beta(2, 0.5, 200_000)


def doubt(confidences, harder, blind=0.0):
    """The true chance of a mistake, which the model understates."""
    return np.minimum(blind + harder * (1 - confidences), 1)


def simulated(count, rng, threshold, share, harder=1.3, start=0, blind=0.0):
    """One caller in twenty agrees to anything, one in ten hangs up, and one yes in 200 is heard as a no."""
    for time, confidence in enumerate(rng.choice(POPULATION, count).tolist(), start):
        audit = confidence >= threshold and rng.random() < share
        asked = confidence < threshold or audit
        made = decision(str(time), "right", confidence, "confirm" if asked else "accept", "", audit=audit)
        request = Request(time, Utterance(str(time), [Hypothesis(f"call {time}")]), made)
        if asked and rng.random() > 0.1:
            wrong = rng.random() < (0.95 if rng.random() < doubt(confidence, harder, blind) else 0.005)
            request.route = ("other" if rng.random() < 0.5 else UNSET) if wrong else "right"
            request.answered, request.by = True, None if request.route is UNSET else "caller"
        yield request


def predictions_of(sample):
    """Only the fields that a promise reads."""
    return [
        SimpleNamespace(
            routes=NAMES,
            probabilities=[call.decision.confidence, 0],
            out_of_scope=False,
            slight=False,
            tied=False,
        )
        for call in sample.calls
    ]


def promise(calls, rate=0.05, before=FIRST_DAY):
    sample = sample_of(calls)
    held_out = held_out_of(sample, predictions_of(sample), before, rate)
    return held_out, thresholds_for(held_out, Rates(rate)).accept["right"], audit_share(held_out, rate)


def learning(rounds, rng, harder=1.3, calls=(), threshold=0.7, share=0.2, blind=0.0, before=FIRST_DAY):
    calls = list(calls)
    for _ in range(rounds):
        calls += simulated(500, rng, threshold, share, harder, len(calls), blind)
        held_out, threshold, share = promise(calls, before=before)
        before = held_out
    return calls, held_out, threshold, share


def true_rate(threshold, harder=1.3, blind=0.0):
    return doubt(POPULATION[threshold <= POPULATION], harder, blind).mean()


@pytest.mark.parametrize(("harder", "blind"), [(1.3, 0.0), (1.0, 0.015)])
def test_over_twenty_seeds_the_rate_is_broken_no_more_than_one_time_in_five(harder, blind):
    ends = [learning(4, np.random.default_rng(seed), harder, blind=blind) for seed in range(20)]
    rates = [true_rate(threshold, harder, blind) for _, _, threshold, _ in ends]
    assert sum(rate > 0.05 for rate in rates) <= 4
    assert np.mean(rates) > 0.025


def test_mistakes_that_no_confidence_warns_of_stop_the_transfers():
    ends = [learning(4, np.random.default_rng(seed), harder=1, blind=0.1) for seed in range(5)]
    assert sum(threshold < np.inf for _, _, threshold, _ in ends) <= 1


def test_weights_undo_the_asking():
    calls = list(simulated(20_000, np.random.default_rng(0), threshold=0.8, share=0.05))
    sample = sample_of(calls)
    wrong = np.array([call.misrouted for call in sample.calls])
    assert sample.weights.sum() == pytest.approx(len(calls))
    assert np.average(wrong, weights=sample.weights) == pytest.approx(0.95 * true_rate(0), abs=0.015)
    assert wrong[sample.weights > 0].mean() > 1.5 * true_rate(0)


def test_a_few_bad_audits_outweigh_many_good_answers_about_calls_that_were_asked_anyway():
    held_out, *_ = promise(list(simulated(2000, np.random.default_rng(0), 1, 0, harder=1)))
    audits = np.flatnonzero(held_out.probabilities[:, 0] > 0.95)[:40]
    held_out.truth[audits[:8]] = 1
    before = thresholds_for(replace(held_out, estimated=True), Rates()).accept["right"]
    held_out.weights[audits] = 100
    assert before < 0.95 < thresholds_for(replace(held_out, estimated=True), Rates()).accept["right"]


@pytest.mark.parametrize(("harder", "moves"), [(0.3, False), (5, True)])
def test_without_audits_answers_may_tighten_a_first_days_estimate_and_never_loosen_it(harder, moves):
    sample = sample_of(list(simulated(1000, np.random.default_rng(0), 0.9, 0, harder)))
    held_out = promise_of(sample, predictions_of(sample), FIRST_DAY, 0.05, enough=sample.audited)
    threshold = thresholds_for(held_out, Rates()).accept["right"]
    assert threshold > 0.9 if moves else threshold == 0.9


def test_a_proof_from_labelled_calls_does_not_outlast_calls_that_are_a_little_harder():
    assert true_rate(0.86, harder=1) < 0.05 < true_rate(0.86, harder=1.4) < 0.07
    ends = [
        learning(3, np.random.default_rng(seed), 1.4, threshold=0.86, before=PROVEN) for seed in range(10)
    ]
    assert sum(true_rate(threshold, 1.4) > 0.05 for _, _, threshold, _ in ends) <= 2


def test_confidences_that_were_once_proven_are_trusted_sooner():
    calls = list(simulated(1000, np.random.default_rng(0), 0.9, 0.2, harder=1))
    held_out, trusted, _ = promise(calls, 0.02, PROVEN)
    assert trusted < promise(calls, 0.02)[1] and true_rate(trusted, harder=1) < 0.02
    assert promise(calls, 0.02, held_out)[1] == trusted


def test_a_routes_own_answers_prove_its_stricter_rate_while_the_general_one_is_an_estimate():
    def threshold(count):
        held_out, *_ = promise(list(simulated(count, np.random.default_rng(0), 1, 0, harder=0.5)))
        return thresholds_for(replace(held_out, estimated=True), Rates(routes={"right": 0.02})).accept[
            "right"
        ]

    assert threshold(2000) < 1 < threshold(60)


def test_audits_fall_once_the_rate_is_proven_and_harder_calls_bring_them_back_and_tighten():
    rng = np.random.default_rng(0)
    calls, held_out, threshold, share = learning(8, rng, harder=0.3)
    assert (held_out.proven, sample_of(calls).changed, share < 0.025) == (True, False, True)
    calls, _, tighter, more = learning(2, rng, 2.5, calls, threshold, share)
    assert sample_of(calls).changed
    assert true_rate(tighter, 2.5) < 0.05 < true_rate(threshold, 2.5)
    assert more > 2 * share


def test_without_audits_nothing_is_proven():
    held_out, _, share = promise(list(simulated(5000, np.random.default_rng(0), threshold=0.8, share=0)))
    assert (held_out.proven, share > 0.15) == (False, True)


def test_copies_are_one_piece_of_evidence_with_the_commonest_answer_and_a_burst_is_none():
    copies = [[says("billing"), yes("balance" if at > 6 else "lost_card")] for at in range(50)]
    [only] = sample_of(requests(copies[:9])).calls
    assert only.truth == "lost_card"
    assert not sample_of(requests(copies)).calls


@pytest.mark.parametrize(
    ("reported", "evidence"), [(lambda at: at % 2 == 0, 50), (lambda at: at % 20 == 0, 0)]
)
def test_outcomes_are_evidence_unless_only_mistakes_are_reported(reported, evidence):
    def said(at):
        outcome = ("balance" if at % 20 == 0 else "lost_card", "agent") if reported(at) else None
        return [says(f"call {at}", action="accept", outcome=outcome)]

    assert sample_of(requests(map(said, range(100)))).answers == evidence
