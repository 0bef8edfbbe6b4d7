"""Real models and the shipped networks, on turns that they have not met."""

from collections import Counter

import pytest

import callroute
from benchmarks import understanding
from callroute.conversation.phrasebook import phrasebook_for
from callroute.conversation.policy_file import PolicyFile, RouteSettings
from callroute.messages import TYPED
from callroute.router import Router
from callroute.storage.policies import load_policy
from tests.builders import utterance
from tests.conversation.calls import Call, verdict

STORY = (
    "hello there sorry to bother you i was in town with my sister this morning and we were paying for lunch "
    "and she said i should ring so anyway i would like to get a new pin thanks very much"
)
LANGUAGES = {
    "es": (
        "quiero pagar la factura",
        "cancelar el contrato",
        "no quiero cancelar el contrato",
        "sí, claro",
        "páseme con alguien",
    ),
    "fr": (
        "payer ma facture",
        "résilier le contrat",
        "je ne veux pas résilier le contrat",
        "oui c'est ça",
        "je veux parler à un humain",
    ),
    "de-CH": (
        "rechnung bezahlen",
        "vertrag kündigen",
        "ich will den vertrag nicht kündigen",
        "ja genau",
        "ich möchte mit jemandem sprechen",
    ),
    "zh": ("我要交话费", "取消合同", "我不想取消合同", "是的", "请给我转人工"),
}


@pytest.fixture(scope="module")
def banking(shared):
    examples = callroute.read(shared / "data/first-day/banking/train.csv")
    return Router(callroute.train(examples, method="fast"))


@pytest.mark.parametrize(
    "text",
    [
        "i don't want to close my account",
        "please do not cancel the transfer",
        "i'm not calling to change my pin",
        "i ain't asking to change my pin",
        "i dinnae want to close my account",
        "i don t want to close my account",
        "i do n't want to close my account",
    ],
)
def test_a_denial_is_asked_again_with_no_encoder(banking, text):
    decision = Call(banking).tell(text)
    assert (decision.action, decision.why) == ("reject", "denial")


@pytest.mark.parametrize(
    "text",
    [
        "change my pin? not likely",
        "i refuse to change my pin",
        "who said i want to change my pin",
        "my pin shouldn't be changed",
        "please make sure my pin isn't changed",
    ],
)
def test_a_denial_in_other_words_is_not_accepted(banking, text):
    assert Call(banking).tell(text).why in ("denial", "possible_denial")


@pytest.mark.parametrize(
    "text", ["1", "one", "are there certain currencies you support", "is there a reason my top up failed"]
)
def test_a_turn_that_only_resembles_a_request_for_a_person_is_not_handed_off(banking, text):
    assert Call(banking).tell(text).reason != "handoff"


@pytest.mark.parametrize("text", ["you must not put me through to an agent", "i don't need an agent"])
def test_a_refusal_of_a_person_is_not_handed_off(banking, text):
    assert Call(banking).tell(text).reason != "handoff"


@pytest.mark.parametrize(
    "text",
    [
        "i want to talk to someone please",
        "put me through to one of your people",
        "it shouldn't be this hard to speak to a person",
        "shouldn't i be speaking to a human",
    ],
)
def test_a_request_for_a_person_is_handed_off_with_no_encoder(banking, text):
    assert Call(banking).tell(text).reason == "handoff"


def test_two_requests_are_named_with_no_encoder(banking):
    decision = Call(banking).tell("i need to change my pin and also my top up failed")
    assert {decision.route, *decision.also} == {"change_pin", "top_up_failed"}


def test_a_story_is_left_out(banking, router):
    [turn] = banking.read([utterance(STORY)])
    assert "i would like to get a new pin" in " ".join(turn.request.words)
    assert "lunch" not in turn.request.words
    assert Call(router).tell(STORY.replace("get a new pin", "check my balance")).route == "balance"


def test_a_domain_that_the_examples_are_not_about():
    examples, turns, urgent = understanding.written_domain(understanding.DOMAINS / "car_hire.yaml")
    policy = PolicyFile("general", routes={urgent: RouteSettings(urgent=True)})
    decisions = Router(callroute.train(examples), policy_file=policy).decide(turns)
    seen, happened = Counter(), Counter()
    for turn, decision in zip(turns, decisions, strict=True):
        for check, did in understanding.checks(turn, decision, urgent):
            seen[check] += 1
            happened[check] += did
    assert happened["Denied route accepted"] == happened["Others sent to the urgent route"] == 0
    wanted = [check for check in seen if check.startswith("`") and "stranger" not in check]
    assert sum(happened[check] for check in wanted) > 0.9 * sum(seen[check] for check in wanted)


def tiny_router(language, pay, cancel):
    pairs = [(text, route) for text, route in ((pay, "pay"), (cancel, "cancel")) for _ in range(6)]
    examples = [
        utterance(f"{text} {'xyzuvw'[at % 6]}", id=str(at), route=route, source=TYPED)
        for at, (text, route) in enumerate(pairs)
    ]
    model = callroute.train(examples, method="paper", language=language)
    return Router(model, policy_file=PolicyFile("general", choices=1))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_conversation_in_the_models_language(language, tmp_path):
    pay, cancel, denial, yes, person = LANGUAGES[language]
    router = tiny_router(language, pay, cancel)
    assert (
        Call(router).tell(denial).prompt
        == phrasebook_for(language).prompts.instead
        != phrasebook_for("en").prompts.instead
    )
    assert Call(router).tell(person).reason == "handoff"
    call = Call(router)
    assert call.tell(f"{pay} {phrasebook_for(language).replies.additions[0]} {cancel}").act == "two"
    assert verdict(call.tell(yes))[0] == "accept"
    (tmp_path / "policy.yaml").write_text("default_destination: general")
    assert load_policy(tmp_path / "policy.yaml", router.model).prompts == phrasebook_for(language).prompts


def test_a_language_without_a_phrasebook_is_warned_of():
    router = tiny_router("it", "pagare la bolletta", "disdire il contratto")
    assert any("No phrasebook" in warning for warning in router.thresholds.warnings)
    assert Call(router).tell("0").reason == "handoff"


@pytest.mark.parametrize(
    "text",
    ["card not delivered", "my transfer not received", "clear out the old cards", "search for my payment"],
)
def test_a_curt_complaint_or_a_bare_command_is_no_denial(banking, text):
    [turn] = banking.read([utterance(text)])
    assert not turn.denial and turn.request is turn.whole


def test_a_bare_hesitation_is_read_when_the_model_spells_otherwise_than_the_phrasebook():
    router = tiny_router("de", "rechnung prüfen", "vertrag kündigen")
    assert Call(router).tell("äh|ähm").action != "accept"


def test_a_turn_that_is_all_masked_is_not_accepted():
    """A phone number and a size look alike once they are masked."""
    texts = {
        "size": ["180 200", "90 190", "150 200", "which size"],
        "price": ["how much", "the price", "cost"],
    }
    pairs = [(text, route) for route, each in texts.items() for text in each * 20]
    examples = [utterance(text, id=str(at), route=route) for at, (text, route) in enumerate(pairs)]
    router = Router(callroute.train(examples, method="fast"), rates=callroute.Rates(0.3))
    number, words = router.decide([utterance("07700 900123"), utterance("which size")])
    assert (number.route, number.action, words.action) == ("size", "confirm", "accept")
