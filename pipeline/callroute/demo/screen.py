"""Decisions as lines of plain text. Colour only repeats what the text says."""

import re
import textwrap

import click

from callroute.demo.verdicts import Verdict
from callroute.messages import Decision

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
