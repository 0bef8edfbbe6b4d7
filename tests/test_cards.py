from callroute import codec
from callroute.cards import profile_of
from callroute.messages import Features
from tests.decisions import decision


def test_a_profile_counts_what_was_scored():
    profile = profile_of(
        [
            decision(confidence=1.0, features=Features(agreement=0.0, unknown=0.25)),
            decision(route="balance", confidence=0.3, features=Features(agreement=None)),
            decision(route=None, confidence=0.0, action="reject"),
        ]
    )
    assert (profile.calls, profile.routes) == (2, {"balance": 1, "lost_card": 1})
    assert profile.confidence == [0, 0, 0, 1, 0, 0, 0, 0, 0, 1]
    assert profile.agreement == [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    assert profile.unknown == [1, 0, 1, 0, 0, 0, 0, 0, 0, 0]


def test_a_profile_counts_unknown_words_by_call_and_keeps_none():
    profile = profile_of(
        [decision(unknown=["okafor", "okafor", "4929", "#"])] * 2 + [decision(unknown=["#"])]
    )
    assert profile.commonest_unknown == 2
    assert b"okafor" not in codec.encode(profile)
