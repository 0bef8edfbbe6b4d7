"""Turns of calls in a line, for testing what is learned from them without a model."""

from callroute.messages import Features, Outcome
from callroute.training.answers import RecordedTurn, requests_of
from tests.builders import utterance
from tests.decisions import decision


def says(text, route="lost_card", action="confirm", confidence=0.6, outcome=None, **fields):
    """One turn. A bare yes or no is not scored, and so has no features."""
    bare = (
        {"features": Features()}
        if text in ("yes", "no", "the second one")
        else {"features": Features(mean=0.5)}
    )
    return text, outcome, {"route": route, "action": action, "confidence": confidence, **bare, **fields}


def yes(route="lost_card", **fields):
    return says("yes", route, "accept", act="yes", **fields)


def picks(route):
    return says("the second one", route, "accept", act="pick")


def no(route="balance", action="confirm", **fields):
    return says("no", route, action, act="no", **fields)


def call(*said, id="c1", time=0.0, meta=None):
    turns = []
    for number, (text, outcome, fields) in enumerate(said):
        name = f"{id}:{number}"
        heard = utterance(text, id=name, call_id=id, context=f"{number}-x" if number else None, meta=meta)
        made = decision(name, text="", call_id=id, context=f"{number + 1}-x", **fields)
        turns.append(RecordedTurn(time + number / 10, heard, made, outcome and Outcome(name, *outcome)))
    return turns


def requests(conversations):
    """The requests of calls that come a second apart."""
    turns = [turn for at, said in enumerate(conversations) for turn in call(*said, id=f"c{at}", time=at)]
    return sorted(requests_of(turns), key=lambda request: request.time)
