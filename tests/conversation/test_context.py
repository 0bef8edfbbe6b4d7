import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callroute.conversation.context import Context, Contexts
from callroute.router import Router
from tests.conversation.calls import ROUTES, Call, asked, verdict, with_routes

CONTEXTS = Contexts("9f2c41d07a", ROUTES)
KNOWN = Context(2, ROUTES[:8], [0.5, 0.25, 0.125, *[1 / 128] * 5], ROUTES[8:10], ROUTES[:3], 2)
JSON = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(min_size=1) | st.from_regex(r"\d-\w{0,70}"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


def test_it_is_short_url_safe_and_read_back_whole():
    text = CONTEXTS.write(KNOWN)
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,80}", text)
    read = CONTEXTS.read(text)
    read.probabilities = list(read.probabilities)
    assert read == KNOWN


def test_no_change_of_a_character_and_no_cut_is_read_as_another_context():
    text = CONTEXTS.write(KNOWN)
    whole = CONTEXTS.read(text)
    changed = [text[:at] + other + text[at + 1 :] for at in range(len(text)) for other in "Az3-é "]
    assert all(read.lost or read == whole for read in map(CONTEXTS.read, changed))
    assert all(CONTEXTS.read(text[:end]).lost for end in range(len(text)))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(JSON, st.sampled_from(["yes", "1", "the second one", "no", "no, not my lost card"]))
def test_no_answer_to_an_unknown_question_is_a_transfer(plain, context, text):
    assert Call(plain, context).say(text, lost_card=0.99).action != "accept"


def test_another_models_context_is_not_trusted_but_a_request_is_still_routed(plain, bank):
    other, context = Router(with_routes(bank, seed=1)), asked(plain).context
    decision = Call(other, context).say("yes", lost_card=0.99)
    assert (decision.action, decision.reason) == ("reject", "low_confidence")
    assert verdict(Call(other, context).say("how much have I got", balance=0.99)) == ("accept", "balance")


@pytest.mark.parametrize("kept", [2, 20])
def test_an_ivr_that_cuts_contexts_short_does_not_ask_for_ever(plain, kept):
    call, reasons = asked(plain), []
    for _ in range(2):
        call.context = call.context[:kept]
        reasons.append(call.say("yes").reason)
    assert reasons == ["low_confidence", "handoff"]


def test_the_context_does_not_depend_on_the_callers_words(plain):
    contexts = {Call(plain).say(text, lost_card=0.6).context for text in ("my pin is 4321", "a card")}
    assert len(contexts) == 1
