import pytest

from callroute.learning.labels import examples_from
from callroute.learning.sample import BURST_SECONDS
from callroute.learning.traffic import MOST_KNOWN, OwnNames, traffic_of
from callroute.messages import Utterance
from tests.calls import no, picks, requests, says, yes
from tests.learning import line

UNLIKE = [
    "gone missing",
    "wallet trouble",
    "plastic vanished",
    "cannot see it",
    "some thief",
    "left on a bus",
]


@pytest.fixture
def taught(router):
    def labels(calls, examples=()):
        found = examples_from(traffic_of(calls, OwnNames(router)).requests, examples, router.model)
        assert all(example.picked for example in found)
        return {example.nbest[0].text: example.route for example in found}

    return labels


def test_a_sentence_is_one_example_and_an_agent_outranks_any_number_of_callers(taught):
    callers = [[says("billing"), yes()]] * 3 + [[says("billing"), picks("balance")]]
    assert taught(requests(callers)) == {"billing": "lost_card"}
    agent = [says("billing", action="accept", outcome=("Close Account", "agent"))]
    assert taught(requests([*callers, agent])) == {"billing": "close_account"}
    assert taught(requests(callers[2:])) == {}


def test_fifty_copies_of_an_answer_teach_nothing_unless_they_come_over_days(taught):
    calls = requests([[says("billing"), picks("balance")]] * 50)
    assert taught(calls) == {}
    calls[-1].time += BURST_SECONDS
    assert taught(calls) == {"billing": "balance"}


def test_a_sure_decision_is_overruled_only_by_callers_with_different_words(taught):
    def overruling(texts):
        return requests([[says(text, confidence=0.95, audit=True), picks("balance")] for text in texts])

    assert taught(overruling(f"my card is gone {word}" for word in "abcdefghij")) == {}
    assert taught(overruling(UNLIKE)) == dict.fromkeys(UNLIKE, "balance")


def test_nobody_overrules_the_teams_own_example(taught):
    typed = Utterance("t", reference="My card is gone!", route="lost_card")
    assert taught(requests([[says("my card is gone"), picks("balance")]]), [typed]) == {}


def test_a_change_of_subject_does_not_label_the_first_request(taught):
    said = [
        says("i lost my card"),
        no(action="reject"),
        says("what is my balance", "balance"),
        yes("balance"),
    ]
    assert taught(requests([said])) == {"what is my balance": "balance"}


def test_the_surest_half_of_calls_teach_their_own_route_unless_it_was_declined(taught):
    sure = [[says(text, action="accept", confidence=0.99 - at / 100)] for at, text in enumerate(UNLIKE[:5])]
    declined = [says(UNLIKE[0]), no(action="reject", reason="handoff")]
    assert taught(requests([*sure, declined])) == dict.fromkeys(UNLIKE[1:3], "lost_card")


def test_only_a_subject_that_many_callers_decline_is_learned_as_out_of_scope(taught):
    def said(route, phrase, count):
        return [text for text, _ in line.wishes(count, phrases={route: [phrase]})]

    hours, cards = said(None, "branch opening hours", 12), said("lost_card", "my card has gone missing", 12)
    handoff = {"action": "reject", "reason": "handoff"}
    found = [[says(text), yes()] for text in cards[1:]] + [[says(cards[0]), no(**handoff)]]
    declined = [[says(text), no(**handoff)] for text in hours]
    assert {text for text, route in taught(requests(found + declined)).items() if not route} == set(hours)
    never_asked = [[says(text, action="reject"), says(text, **handoff)] for text in hours]
    assert set(taught(requests(found + never_asked))) == set(cards[1:])


def test_a_slip_in_an_outcome_is_counted_and_is_no_label(router):
    calls = requests([[says("billing", action="accept", outcome=("blance", "agent"))]])
    traffic = traffic_of(calls, OwnNames(router))
    assert (traffic.unknown, traffic.requests[0].known) == ({"blance": 1}, False)


def test_a_round_takes_only_so_many_calls_and_the_latest(router):
    calls = requests([[says("billing"), yes()]] * (MOST_KNOWN + 100))
    kept = traffic_of(calls, OwnNames(router)).requests
    assert (len(kept), kept[-1].time) == (MOST_KNOWN, calls[-1].time)
