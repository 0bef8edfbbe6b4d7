import random

import pytest
from msgspec.structs import replace

from callroute.language.masking import mask_utterance
from callroute.router import Router
from tests.builders import traffic, utterance
from tests.conversation.calls import ROUTES, UNSURE, Call, asked, offered, prediction, verdict, with_routes

REPLIES = [
    "yes",
    "no",
    "neither",
    "2",
    "the third",
    "mortgage",
    "no my card",
    "hmm",
    "",
    "agent",
    "pin 1 2 3",
]


def test_without_a_policy_a_first_turn_is_the_models_verdict_and_a_context(plain):
    for odds in ({"balance": 0.99}, UNSURE, {"balance": 0.2}, None):
        found = prediction("yes", odds)
        decision = plain.decide([utterance("yes")], [found])[0]
        assert (
            decision.action,
            decision.reason,
            decision.alternatives,
        ) == plain._dialogue.destinations.rule.verdict(found)
        assert (decision.route, decision.confidence) == (found.routes[0], found.probabilities[0])
        assert (decision.context is None) == (decision.action == "accept")
        assert decision.destination is decision.prompt is decision.policy is None


@pytest.mark.parametrize(
    ("text", "route"),
    [("yes", "lost_card"), ("the second one", "card_not_working"), ("no, my debit card", "debit_card_fee")],
)
def test_an_answer_transfers_whatever_the_model_makes_of_its_words(plain, text, route):
    decision = asked(plain).say(text, unknown=["yes"], close_account=0.99)
    assert verdict(decision) == ("accept", route)
    assert 0.95 < decision.confidence < 1
    assert (decision.context, decision.unknown, decision.alternatives) == (None, [], [])


def test_a_no_moves_on_and_is_never_itself_a_transfer(plain):
    call = Call(plain)
    call.say("my card", lost_card=0.55, card_not_working=0.44)
    assert verdict(call.say("no")) == ("confirm", "card_not_working")
    assert verdict(call.say("yes")) == ("accept", "card_not_working")


def test_a_new_request_is_routed_as_one(plain):
    for opening in ("", "no "):
        decision = asked(plain).say(opening + "how much have I got", balance=0.96)
        assert (*verdict(decision), decision.confidence) == ("accept", "balance", 0.96)


@pytest.mark.parametrize(
    "text",
    [
        *("no I never mislaid it", "not a card that I mislaid", "this, not a lost card"),
        *("my card wasn't lost", "I don't have a lost card", "it's not my card"),
    ],
)
def test_words_that_deny_a_route_do_not_transfer_to_it(plain, text):
    assert asked(plain).say(text, lost_card=0.98, balance=0.01).action != "accept"


def test_a_denied_option_is_left_out_for_one_turn_and_is_no_likelier_after_it(plain):
    call = asked(plain)
    decision = call.say("I haven't lost my card", lost_card=0.99)
    assert (decision.action, decision.alternatives, decision.act) == ("reject", [], "denial")
    assert call.say("hmm").confidence == pytest.approx(UNSURE["lost_card"], abs=0.01)
    assert verdict(asked(plain).tell("how much have I got, not a lost card")) == ("accept", "balance")
    assert asked(plain).tell("it is not a fee").action != "accept"


def test_against_a_damaged_context_any_route_may_have_been_denied(plain):
    assert Call(plain, "1-damaged").say("I haven't lost my card", lost_card=0.99).action == "reject"
    assert Call(plain, "1-damaged").say("my card is not working", card_not_working=0.99).action == "accept"


def test_a_yes_stands_unless_its_other_words_point_elsewhere(plain):
    assert verdict(asked(plain).say("yes it fell in the river", lost_card=0.3)) == ("accept", "lost_card")
    assert asked(plain).say("yes how much have I got", balance=0.99).action == "confirm"


def test_an_ordinal_with_other_words_chooses_only_if_they_lead_there(plain):
    broken = asked(plain).say("the second one, it snapped", card_not_working=0.4)
    assert verdict(broken) == ("accept", "card_not_working")
    assert asked(plain).say("the second one came late", cancel_transfer=0.4).action != "accept"


def test_two_unsure_turns_that_agree_are_pooled(plain):
    call = Call(plain)
    assert call.say("one way", fraud=0.6, lost_card=0.35).action == "confirm"
    decision = call.say("another way", fraud=0.6, overdraft=0.35)
    assert verdict(decision) == ("accept", "fraud")
    assert decision.confidence > 0.8


def test_the_same_turn_twice_is_no_more_evidence_than_once(plain):
    call = Call(plain)
    first, second = (call.say("one way", fraud=0.7, lost_card=0.2) for _ in range(2))
    assert second.action == "confirm"
    assert second.confidence <= first.confidence


def test_an_unheard_answer_gets_the_question_again(plain):
    call = asked(plain)
    assert offered(call.say("hmm")) == list(UNSURE)
    assert verdict(call.say("yes")) == ("accept", "lost_card")


@pytest.mark.parametrize("between", ["", "neither"])
def test_a_yes_after_a_reject_answers_nothing(plain, between):
    call = asked(plain)
    assert call.say(between).action == "reject"
    assert call.say("yes", lost_card=0.99).action == "reject"


def test_a_request_for_a_person_yields_only_to_a_route_that_the_model_has_for_it(plain, bank):
    assert Call(plain).say("let me talk to a human", balance=0.4).reason == "handoff"
    assert Call(plain).say("0").reason == "handoff"
    assert Call(plain).say("an agent", unknown=["agent"], fraud=0.99).reason == "handoff"
    assert Call(plain).say("an agent", fraud=0.99).reason == "handoff"
    staffed = Router(with_routes(bank, routes=[*ROUTES, "live_agent"]))
    assert verdict(Call(staffed).say("an agent", live_agent=0.99)) == ("accept", "live_agent")
    assert Call(plain).say("someone took it", lost_card=0.6).action == "confirm"
    for text in (
        "agent",
        "talk to a proper human",
        "a person, not a machine",
        "just let me speak to someone now",
    ):
        assert asked(plain).say(text, fraud=0.99).reason == "handoff"


def test_the_papers_verdict_accepts_no_pool(bank):
    router = Router(replace(bank, method="paper"))
    call = asked(router)
    call.say("no")
    sure = replace(
        prediction("mislaid", {"lost_card": 0.6, "balance": 0.3}),
        features=replace(prediction("").features, piecewise=True),
    )
    assert router.decide([utterance("mislaid", context=call.context)], [sure])[0].action != "accept"


def test_whatever_is_said_a_call_ends_and_never_returns_to_a_declined_route(governed):
    router, rng = governed("attempts: 5\nchoices: 1"), random.Random(0)
    for _ in range(300):
        call, declined, question = Call(router), set(), None
        for _ in range(5):
            text = rng.choice(REPLIES)
            best, rival = rng.sample(ROUTES[:4], 2)
            share = rng.uniform(0.5, 0.98)
            declined |= {question} if question and text in ("no", "neither", "2", "no my card") else set()
            decision = call.say(text, **{best: share, rival: 0.99 - share})
            assert 0 <= decision.confidence <= 1
            assert decision.action == "reject" or declined.isdisjoint(offered(decision))
            question = decision.route if decision.action == "confirm" else None
            if decision.action == "accept" or decision.reason == "handoff":
                break
        else:
            pytest.fail("the caller is still being asked")


def test_a_masked_reply_gets_the_decision_of_its_original_in_any_batch(router):
    first = router.decide([*traffic(200, seed=5), utterance("")])
    contexts = [decision.context for decision in first if decision.context]
    texts = [
        "yes 4111 1111",
        "one two three",
        "no, two two two",
        "1",
        "0",
        "000",
        "my card is 1234",
        "2nd 99",
    ]
    replies = [utterance(text, "know", context=context) for text in texts for context in contexts[-8:]]
    decisions = router.decide(replies)
    assert decisions == [router.decide([mask_utterance(reply)])[0] for reply in replies]
