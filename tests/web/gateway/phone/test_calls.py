"""Whole calls on every platform, against the real gateway."""

import json
import re

import aiohttp
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callroute.errors import CallrouteError
from callroute.router import Router
from callroute.runtime.settings import PhoneSettings
from callroute.settings import RouterSettings
from callroute.web.gateway.phone.any_ivr import KEYS
from tests import builders
from tests.damage import damaged_json
from tests.gateways import running_gateway
from tests.kafka import read_topic
from tests.recognisers import writers
from tests.web.gateway.phone.platforms import (
    DEPLOY,
    JAMBONZ_SECRET,
    TOKEN,
    TWILIO_TOKEN,
    AmazonConnect,
    Dialplan,
    Jambonz,
    Refused,
    TwilioGather,
    TwilioRelay,
    query_of,
)

every_platform = pytest.mark.parametrize(
    "platform", [TwilioGather, TwilioRelay, Jambonz, AmazonConnect, Dialplan]
)

GENERAL, CARDS, RETENTION = ("queue", "general"), ("number", "+442079460001"), ("queue", "retention")
LOST, BALANCE = "my card has been stolen", "what is my balance"


@pytest.fixture(scope="module")
def unsure(line):
    """A request that the model asks about, with the card desk as its first guess."""
    for text in (
        "card",
        "lost",
        "my card",
        "my wallet",
        "stolen money",
        "cancel my card",
        "card account",
        "find",
    ):
        decision = line.post(json={"text": text}, auth=("", TOKEN)).json()
        if (decision["action"], decision["destination"]) == ("confirm", "cards"):
            return text
    pytest.fail("the model asks about none of these")


@every_platform
def test_a_clear_request_is_put_through_at_once(dial, platform):
    call = dial(platform)
    assert call.prompt.endswith("Welcome to Marks & Sons.") and call.transfer is None
    assert call.hints == (None if platform is AmazonConnect else ["lost card", "balance"])
    call.say(LOST)
    assert call.transfer == CARDS and "lost card" in call.prompt


@every_platform
@pytest.mark.parametrize("answer", [lambda call: call.say("the first one"), lambda call: call.press("1")])
def test_a_question_is_answered_by_voice_or_by_key(dial, platform, unsure, answer):
    call = dial(platform)
    call.say(unsure)
    assert call.transfer is None and "lost card" in call.prompt
    answer(call)
    assert call.transfer == CARDS


@every_platform
def test_a_silent_caller_is_asked_again_and_then_reaches_a_person(dial, platform, monkeypatch):
    monkeypatch.setattr("callroute.web.gateway.phone.twilio.SILENCE_SECONDS", 0.05)
    monkeypatch.setattr("callroute.web.gateway.phone.twilio.SPOKEN_CHARACTERS_A_SECOND", 1e6)
    call = dial(platform)
    for _ in range(2):
        call.stay_silent()
        assert call.transfer is None and "didn't hear" in call.prompt
    call.stay_silent()
    assert call.transfer == GENERAL


@every_platform
def test_a_caller_who_asks_for_a_person_gets_one(dial, platform):
    call = dial(platform)
    call.say("let me speak to an operator")
    assert call.transfer == GENERAL and "someone who can help" in call.prompt


@every_platform
def test_a_turn_that_fails_goes_to_the_default_destination(dial, platform):
    call = dial(platform)
    call.break_down()
    assert call.transfer == GENERAL


@every_platform
def test_so_does_a_turn_that_meets_a_bug(dial, platform, monkeypatch):
    call = dial(platform)
    monkeypatch.setattr(Router, "decide", lambda *_: 1 / 0)
    call.say(LOST)
    assert call.transfer == GENERAL


@every_platform
def test_each_unanswered_destination_gives_way_to_the_next(dial, platform):
    call = dial(platform)
    call.say(LOST)
    for following in (RETENTION, GENERAL, ("end", "")):
        call.ring_out()
        assert call.transfer == following


@every_platform
def test_a_closed_destination_gives_way_too(dial, platform):
    call = dial(platform)
    call.say("the night desk please")
    assert (call.transfer, call.prompt) == (("end", ""), "We are closed. Please ring tomorrow.")


@every_platform
def test_the_agent_is_told_the_route_and_what_else_was_asked(dial, platform, monkeypatch):
    decide = Router.decide

    def with_a_second_request(*arguments):
        [decision] = decide(*arguments)
        decision.also = ["lost_card", "café"]
        return [decision]

    monkeypatch.setattr(Router, "decide", with_a_second_request)
    call = dial(platform)
    call.say(BALANCE)
    # Amazon Connect cannot dial a SIP address.
    assert call.transfer == (GENERAL if platform is AmazonConnect else ("sip", "sip:balances@example.com"))
    assert (call.agent["route"], call.agent["also"]) == ("balance", "lost_card,café")
    assert 0.5 < float(call.agent["confidence"]) <= 1 and call.agent["id"]


@pytest.mark.parametrize("platform", [TwilioGather, TwilioRelay, Jambonz, Dialplan])
@pytest.mark.parametrize("secret", ["wrong", ""])
def test_a_bad_or_missing_signature_is_refused(dial, platform, secret):
    with pytest.raises(Refused, match="401" if platform is Dialplan else "403"):
        dial(platform, secret)


def test_every_signed_path_checks_its_signature_and_no_other_is_open(line):
    twilio = ["", "/turn", "/transferred", "/whisper", "/relay", "/relay/ended"]
    paths = [f"/v1/twilio{each}" for each in twilio]
    paths += [f"/v1/jambonz{each}" for each in ("", "/turn", "/transferred", "/status")]
    assert {line.post(path, data={"CallSid": "1"}).status_code for path in paths} == {403}
    assert line.get("/v1/twilio/relay/socket").status_code == 403
    assert {line.post(path, json={}).status_code for path in ("/v1/route", "/v1/lex", "/v1/call/turn")} == {
        401
    }


def test_a_changed_context_or_socket_signature_is_refused(dial, line, unsure):
    call = dial(TwilioGather)
    url, fields = f"{line.url}/v1/twilio/turn?context=1-a", {"CallSid": "1", "Digits": "1"}
    assert (
        line.post("/v1/twilio/turn?context=2-a", data=fields, headers=call.signed(url, fields)).status_code
        == 403
    )
    relay = dial(TwilioRelay)
    relay._runner.run(relay._session.close())
    relay.secret = "wrong"
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        relay._runner.run(relay._open(relay.twiml.find(".//ConversationRelay").get("url")))


def test_a_caller_is_not_lost_with_the_gateway(dial):
    relay, jambonz = dial(TwilioRelay), dial(Jambonz)
    relay.lose_the_socket()
    jambonz.lose_the_gateway()
    assert relay.transfer == jambonz.transfer == GENERAL
    assert dial(AmazonConnect, "wrong").transfer == ("queue", "DEFAULT_QUEUE_ARN")


def test_a_prompt_never_becomes_markup(dial):
    assert dial(TwilioGather).prompt == "<speak>Welcome to Marks & Sons."
    assert "<" not in dial(TwilioRelay).prompt + dial(Jambonz).prompt


def test_twilio_whispers_to_a_number_and_gives_a_workflow_a_task(dial):
    call = dial(TwilioGather)
    call.say(LOST)
    assert re.fullmatch(
        r"lost card\. \d+%\.", call.fetch(call.twiml.find(".//Number").get("url")).findtext("Say")
    )
    call = dial(TwilioGather)
    call.say(f"{LOST} and i want the flex desk")
    assert call.transfer[1].startswith("WW")
    assert json.loads(call.twiml.findtext(".//Task"))["callroute"]["route"] == "lost_card"


def test_twilio_signs_the_public_url_whose_options_last_the_call(dial, line_settings):
    public, call = "https://calls.example.org/ivr", dial(TwilioGather)
    path, fields = "/v1/twilio?language=en-GB&voice=Polly.Amy", {"CallSid": "1"}
    with running_gateway(**line_settings | {"phone": PhoneSettings(TWILIO_TOKEN, public_url=public)}) as http:
        twiml = http.post(path, data=fields, headers=call.signed(public + path, fields)).text
        assert http.post(path, data=fields, headers=call.signed(http.url + path, fields)).status_code == 403
    action = re.search(r'action="(.*?)"', twiml)[1].replace("&amp;", "&")
    assert action.startswith(f"{public}/v1/twilio/turn") and query_of(action) == query_of(path)
    assert 'voice="Polly.Amy"' in twiml and call.twiml[0].get("language") == "en-US"


def test_what_is_published_is_masked_and_has_every_hypothesis(dial, line_settings, cluster):
    platforms = [TwilioGather, TwilioRelay, Jambonz, Dialplan, AmazonConnect]
    with running_gateway(**line_settings, cluster=cluster) as http:
        calls = [dial(platform, http=http) for platform in platforms]
        for call in calls:
            call.press("73917391")
            call.say(f"{LOST} 7391 7391", "my cart has been stolen")
        heard = read_topic(cluster, cluster.topics.nbest, 10)
        decided = read_topic(cluster, cluster.topics.decisions, 10)
        calls[1].close()
        calls[1].close = lambda: None
    turns = [json.loads(record.value) for record in heard]
    assert [turn["nbest"][0]["text"] for turn in turns[::2]] == ["#"] * 5
    assert [len(turn["nbest"]) for turn in turns[1::2]] == [1, 1, 2, 2, 2]
    assert [turn["source"] for turn in turns[::2]] == ["twilio", "twilio", "jambonz", "asterisk", "lex"]
    assert {record.key for record in heard} == {b"call-1"}
    assert all(turn["nbest"][0]["text"] == f"{LOST} # #" for turn in turns[1::2])
    assert not any(word["word"].isdigit() for record in decided for word in json.loads(record.value)["words"])


@pytest.mark.parametrize("writer", ["lex", "jambonz"])
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_a_damaged_event_is_answered_or_clearly_refused(line, writer, data):
    body = data.draw(damaged_json(writers.WRITERS[writer](builders.utterance("zebra", "cobra"))))
    path = "/v1/lex" if writer == "lex" else "/v1/jambonz/turn"
    answer = line.post(path, data=body, headers=Jambonz.signed(body, JAMBONZ_SECRET), auth=("", TOKEN))
    assert answer.status_code == 200 or (answer.status_code == 400 and "zebra" not in answer.json()["error"])


def test_a_line_needs_a_policy_and_lex_a_token(gateway, line_settings, model_path):
    assert gateway.post("/v1/call/start").status_code == 409
    assert gateway.post("/v1/lex", json={}).status_code == 403
    assert gateway.post("/v1/twilio").status_code == 404
    with (
        pytest.raises(CallrouteError, match="needs --policy"),
        running_gateway(**line_settings | {"model": RouterSettings(model_path)}),
    ):
        pass


def test_the_dialplan_reads_keys_that_exist_and_jumps_to_its_own_labels():
    dialplan = re.sub(r";.*", "", (DEPLOY / "asterisk/extensions.conf").read_text())
    assert (
        {"step", "context", "handover"}
        <= set(re.findall(r"JSON_DECODE\(ANSWER,(\w+)", dialplan))
        <= set(KEYS)
    )
    jumps = set(re.findall(r"(?:\]\?(?:end:)?|Goto\()([a-z-]+)", dialplan)) | {
        "queue",
        "number",
        "sip",
        "end",
    }
    assert jumps == set(re.findall(r"=> n\(([a-z-]+)\)", dialplan))
    assert all(
        line.count("(") == line.count(")") and line.count("{") == line.count("}")
        for line in dialplan.split("\n")
    )
