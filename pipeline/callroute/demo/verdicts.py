"""Judges decisions against the sample's labels."""

from collections import Counter
from enum import StrEnum

from callroute.messages import Decision, Utterance


class Verdict(StrEnum):
    RIGHT = "right"
    MISROUTE = "MISROUTE"
    OFFERED = "on offer"
    NOT_OFFERED = "not offered"
    NO_ROUTE = "fits none"
    HAD_ROUTE = "had a route"


def judge(decision: Decision, call: Utterance) -> Verdict:
    """A request that fits no route is labelled None, and accepting it is a misroute."""
    if decision.action == "accept":
        return Verdict.RIGHT if decision.route == call.route else Verdict.MISROUTE
    if decision.action == "confirm":
        offered = [decision.route, *(alternative.route for alternative in decision.alternatives)]
        return Verdict.OFFERED if call.route in offered else Verdict.NOT_OFFERED
    return Verdict.NO_ROUTE if call.route is None else Verdict.HAD_ROUTE


def summary(verdicts: Counter[Verdict], misroute_rate: float) -> list[str]:
    calls = verdicts.total()

    def line(action: str, counted: Verdict, other: Verdict, meaning: str) -> str:
        count = verdicts[counted] + verdicts[other]
        detail = f": {verdicts[counted]} ({verdicts[counted] / count:.1%}) {meaning}" if count else ""
        return f"  {action:<9} {count:3} ({count / calls:3.0%}){detail}"

    asked = f"misrouted; at most {percent(misroute_rate)} was asked for"
    return [
        f"{calls} calls against their labels:",
        line("accepted", Verdict.MISROUTE, Verdict.RIGHT, asked),
        line("confirmed", Verdict.OFFERED, Verdict.NOT_OFFERED, "with the right route on offer"),
        line("rejected", Verdict.NO_ROUTE, Verdict.HAD_ROUTE, "fit no route"),
    ]


def percent(rate: float) -> str:
    return f"{100 * rate:g}%"
