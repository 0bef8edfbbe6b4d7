"""Decisions beside the sample's labels, as lines of plain text. Colour only repeats what the text says."""

import re
import textwrap
from collections import Counter
from enum import StrEnum

import click

from callroute.messages import Decision, Utterance


class Verdict(StrEnum):
    RIGHT = "right"
    MISROUTE = "MISROUTE"
    OFFERED = "on offer"
    NOT_OFFERED = "not offered"
    NO_ROUTE = "fits none"
    HAD_ROUTE = "had a route"


DOUBTFUL = 0.5  # as on the dashboard

_COLUMNS = "{:<7} {:<16} {:>4} {:<11} "
_COLOURS = {"accept": "green", "confirm": "yellow", "reject": "magenta", Verdict.MISROUTE: "red"}
_NARROWEST = 60

HEADING = _COLUMNS.format("action", "route", "sure", "label says") + "heard, with [doubtful] words marked"


def decision_line(decision: Decision, verdict: Verdict, width: int | None = None) -> str:
    """With a `width`, long requests wrap under their own column."""
    lead = _COLUMNS.format(decision.action, decision.route or "-", f"{decision.confidence:.0%}", verdict)
    words = " ".join(f"[{w.word}]" if w.confidence < DOUBTFUL else w.word for w in decision.words)
    rows = [words]
    if width and width >= _NARROWEST:
        rows = textwrap.wrap(words, max(width - len(lead), 1), break_long_words=False, break_on_hyphens=False)
    heard = re.sub(r"\[\S+\]", lambda word: click.style(word[0], dim=True), f"\n{' ' * len(lead)}".join(rows))
    return click.style(lead, fg=_COLOURS.get(verdict) or _COLOURS[decision.action]) + (heard or "(silence)")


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
