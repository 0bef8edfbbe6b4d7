from collections import Counter
from itertools import islice

import click
import pytest

from callroute.demo.runner import answer, repeated
from callroute.demo.screen import Verdict, decision_line, judge, summary
from callroute.messages import Alternative, Decision, Features, ScoredWord, Utterance


def decision(action="accept", route="pin", words=()):
    scored = [ScoredWord(*word) for word in words]
    return Decision("1", None, route, 0.9, action, None, [Alternative("fees", 0.1)], scored, Features(), "m")


@pytest.mark.parametrize(
    ("action", "label", "verdict"),
    [
        ("accept", "pin", Verdict.RIGHT),
        ("accept", "fees", Verdict.MISROUTE),
        ("accept", None, Verdict.MISROUTE),
        ("confirm", "pin", Verdict.OFFERED),
        ("confirm", "fees", Verdict.OFFERED),
        ("confirm", "loans", Verdict.NOT_OFFERED),
        ("confirm", None, Verdict.NOT_OFFERED),
        ("reject", None, Verdict.NO_ROUTE),
        ("reject", "pin", Verdict.HAD_ROUTE),
    ],
)
def test_verdicts(action, label, verdict):
    assert judge(decision(action), Utterance("1", route=label)) == verdict


def test_the_summary_gives_each_share_of_its_own_action():
    verdicts = Counter({Verdict.RIGHT: 7, Verdict.MISROUTE: 1, Verdict.OFFERED: 2})
    assert summary(verdicts, 0.025) == [
        "10 calls against their labels:",
        "  accepted    8 (80%): 1 (12.5%) misrouted; at most 2.5% was asked for",
        "  confirmed   2 (20%): 2 (100.0%) with the right route on offer",
        "  rejected    0 ( 0%)",
    ]


def test_doubtful_words_are_marked_without_colour_and_none_is_markup():
    line = decision_line(decision(words=[("my", 0.5), ("red", 0.49), ("/b", 0.1), ("{0}", 1)]), Verdict.RIGHT)
    assert click.unstyle(line).split() == ["accept", "pin", "90%", "right", "my", "[red]", "[/b]", "{0}"]


def test_a_long_request_wraps_under_its_column():
    line = decision_line(decision(words=[("word", 0.1)] * 30), Verdict.RIGHT, width=80)
    rows = click.unstyle(line).splitlines()
    assert max(map(len, rows)) <= 80
    assert len({row.index("[") for row in rows}) == 1
    assert line.count("[word]") == 30


def test_silence_has_a_line_too():
    assert decision_line(decision("reject", None), Verdict.NO_ROUTE, width=80).endswith("(silence)")


def test_later_laps_never_reuse_an_id():
    calls = [Utterance("a:0", call_id="a"), Utterance("b:0", call_id="b")]
    sent = [*calls, *islice(repeated(calls), 6)]
    assert len({call.id for call in sent}) == len({call.call_id for call in sent}) == 8


@pytest.mark.parametrize(
    ("label", "said"), [("pin", "yes"), ("fees", "2"), ("loans", "none of those"), (None, "none of those")]
)
def test_a_caller_answers_truthfully(label, said):
    reply = answer(Utterance("a:0", call_id="a", route=label), decision("confirm"))
    assert (reply.id, reply.call_id, reply.nbest[0].text) == ("a:1", "a", said)
