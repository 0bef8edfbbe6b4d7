"""Reports and comparisons as tables for a terminal."""

from collections.abc import Iterable, Sequence
from typing import get_args

import click
from msgspec import UNSET
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from callroute.evaluation import summary
from callroute.evaluation.compare import Answer, Comparison, Example
from callroute.evaluation.report import Report
from callroute.evaluation.same_rate import SameRate
from callroute.measures.paired import Difference
from callroute.messages import Action
from callroute.storage.sheets import visible

_ROWS = 10


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> None:
    """The first `labels` columns are words and the rest figures. No cell is read as markup."""
    table = Table(title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, min_width=len(title))
    for at, head in enumerate(heads):
        table.add_column(Text(head), justify="left" if at < labels else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def print_report(report: Report) -> None:
    columns = summary.measured(report)
    title = f"Model {report.model} ({report.method}) on {summary.counted(report.utterances, 'utterance')}"
    rows = [[measure.label, *map(measure.of, columns.values())] for measure in summary.MEASURES]
    print_table(title, ["", *columns], rows if columns else [])
    if report.labelled:
        print_table("What each misroute rate gives", summary.RATE_HEADS, summary.rate_rows(report))
        Console().print(Text(" ".join([*summary.how_counted(report), report.assurance])), end="\n\n")
    if report.confusions:
        pairs = [(c.truth or "(out of scope)", c.route, f"{c.count:,}") for c in report.confusions[:_ROWS]]
        print_table("Most confused routes", ["Belongs to", "Routed to", "Calls"], pairs, labels=2)


def print_comparison(comparison: Comparison) -> None:
    old, new, count = comparison.old, comparison.new, comparison.utterances
    print_table(
        f"Old {old.model} ({old.method}) and new {new.model} ({new.method}) on {count:,} utterances",
        ["Action", "Old", "New"],
        [(a, *(f"{side.actions.get(a, 0) / count:.1%}" for side in (old, new))) for a in get_args(Action)],
    )
    click.echo(
        f"{comparison.changed:,} decisions change ({comparison.changed / count:.1%}): "
        f"{comparison.route_changed:,} in route and {comparison.action_changed:,} in action.\n"
    )
    if comparison.changed:
        _print_routes(comparison)
        _print_changes(comparison)
    if comparison.accepted_rightly:
        _print_labelled(comparison)


def _print_routes(comparison: Comparison) -> None:
    heads = {"calls": "Old calls", "left": "Left", "arrived": "Arrived", "new_action": "New action"}
    if comparison.error:
        heads |= {"fixed": "Fixed", "broken": "Broken"}
    moved = [route for route in comparison.routes if route.left or route.arrived or route.new_action]
    print_table(
        _title("Routes that change", len(moved)),
        ["Route", *heads.values()],
        [(visible(route.route), *(f"{getattr(route, name):,}" for name in heads)) for route in moved[:_ROWS]],
    )


def _print_changes(comparison: Comparison) -> None:
    rerouted = [change for change in comparison.changes if change.old.route != change.new.route]
    kept = [change for change in comparison.changes if change.old.route == change.new.route]
    for title, changes in (("Changes of route", rerouted), ("Changes of action alone", kept)):
        if changes:
            rows = [
                (_answer(change.old), _answer(change.new), _example(change.examples[0]), f"{change.calls:,}")
                for change in changes[:_ROWS]
            ]
            print_table(_title(title, len(changes)), ["Old", "New", "Such as", "Calls"], rows, labels=3)


def _print_labelled(comparison: Comparison) -> None:
    measures = {
        "Routing error": comparison.error,
        "Accepted rightly": comparison.accepted_rightly,
        "Accepted wrongly": comparison.accepted_wrongly,
        f"Could accept at {100 * comparison.new.misroute_rate:g}%": comparison.at_same_rate,
    }
    print_table(
        "On labelled calls",
        ["", "Calls", "Old", "New", "Change", "95% interval"],
        [(name, *_figures(found)) for name, found in measures.items() if found],
    )
    if error := comparison.error:
        better = "The new" if error.high < 0 else "The old" if error.low > 0 else "Neither"
        click.echo(
            f"The new model fixes {error.only_old:,} routings and breaks {error.only_new:,}. "
            f"{better} model is shown to route better."
        )


def _figures(found: Difference | SameRate) -> list[str]:
    return [
        f"{found.calls:,}",
        f"{found.old:.1f}%",
        f"{found.new:.1f}%",
        f"{found.new - found.old:+.1f}",
        f"{found.low:+.1f} to {found.high:+.1f}",
    ]


def _title(title: str, count: int) -> str:
    return title if count <= _ROWS else f"{title}: the first {_ROWS} of {count:,} (--json has all)"


def _answer(answer: Answer) -> str:
    return f"{visible(answer.route or 'no route')}\n{answer.action}"


def _example(example: Example) -> str:
    truth = "" if example.truth is UNSET else f" (is {visible(example.truth or 'out of scope')})"
    return f"{visible(example.id)}: {example.words}{truth}"
