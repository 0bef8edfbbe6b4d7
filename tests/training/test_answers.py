import pytest
from msgspec import UNSET
from msgspec.structs import replace

from callroute.training.answers import requests_of
from tests.calls import call, no, picks, says, yes

REQUEST = says("my card is gone")


def labels(turns):
    return [(r.utterance.nbest[0].text, r.route, r.by) for r in requests_of(turns)]


@pytest.mark.parametrize(
    ("said", "route", "by"),
    [
        ([REQUEST, yes()], "lost_card", "caller"),
        ([REQUEST, picks("balance")], "balance", "caller"),
        ([REQUEST, no(), yes("balance")], "balance", "caller"),
        ([says("hello", action="reject", act="greeting"), REQUEST, yes()], "lost_card", "caller"),
        ([says("i do not want to close it", act="denial"), REQUEST, yes()], "lost_card", "caller"),
        ([REQUEST, says("no my balance", "balance", "accept", act="no")], UNSET, None),
        ([REQUEST, yes(outcome=("balance", "agent"))], "balance", "agent"),
        ([says("my card is gone", outcome=(None, "analyst")), yes(outcome=("a", "agent"))], None, "analyst"),
        ([says("my card is gone", action="accept")], UNSET, None),
    ],
)
def test_only_the_turn_that_made_the_request_is_labelled(said, route, by):
    assert labels(call(*said)) == [("my card is gone", route, by)]


def test_two_requests_in_a_turn_a_rule_and_a_replay_label_nothing():
    assert labels(call(says("my card and my balance", act="two", also=["balance"]), yes())) == []
    assert labels(call(REQUEST, says("fraud", action="accept", rule="fraud"))) == []
    assert labels([replace(turn, replayed=True) for turn in call(REQUEST, yes())]) == []


def test_a_calls_next_request_is_a_conversation_of_its_own():
    turns = call(REQUEST) + call(says("and my balance", "balance"), yes("balance"), time=5)
    assert labels(turns) == [("my card is gone", UNSET, None), ("and my balance", "balance", "caller")]


def test_a_no_says_what_a_turn_was_not_and_a_hang_up_says_nothing():
    [declined] = requests_of(call(REQUEST, no(), no(action="reject", reason="handoff")))
    assert (declined.declined, declined.misrouted, declined.truth, declined.hung_up) == (
        True,
        True,
        None,
        False,
    )
    for said in (
        [REQUEST],
        [REQUEST, says("", None, "reject", reason="no_input")],
        [REQUEST, says("price", "balance"), no()],
        [REQUEST, says("could you where", action="reject", reason="handoff")],
    ):
        [gone] = [request for request in requests_of(call(*said)) if request.opening]
        assert (gone.hung_up, gone.known, gone.misrouted) == (True, False, False)


def test_a_no_counts_when_the_question_had_to_be_asked_twice():
    [declined] = requests_of(call(REQUEST, says("price"), no()))
    assert (declined.declined, declined.misrouted) == (True, True)


def test_answers_find_their_questions_when_calls_overlap_or_have_no_id():
    first, second = call(REQUEST, yes(), id="a"), call(says("how much", "balance"), yes("balance"), id="b")
    expected = [("how much", "balance", "caller"), ("my card is gone", "lost_card", "caller")]
    assert labels([first[0], *second, first[1]]) == expected
    for turn in second:
        turn.utterance.call_id = None
    assert labels([first[0], *second, first[1]]) == expected
