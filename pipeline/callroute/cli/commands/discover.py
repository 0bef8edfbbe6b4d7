from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from callroute import codec
from callroute.cli.input_options import file_options
from callroute.cli.options import FILE, files_argument, setting
from callroute.cli.terminal import BadLines, tell, warn
from callroute.messages import Utterance
from callroute.settings import RouterSettings
from callroute.storage.inputs import FileReader
from callroute.storage.review_sheets import GROUP, PICKED_AS
from callroute.storage.sheets import check_sheet_path, visible, write_table

if TYPE_CHECKING:
    from callroute.evaluation.discovery import Discovery
    from callroute.training.answers import Request

SHOWN_GROUPS = 20
# Naming a group labels its rows, so the sheet holds only its most typical calls, which are surest to belong.
ROWS_A_GROUP = 30

_COLUMNS = {
    GROUP: 8,
    "route": 28,
    "heard": 60,
    "typical words": 36,
    "nearest route": 28,
    PICKED_AS: 12,
    "id": 24,
    "call id": 18,
}


@click.command()
@files_argument
@setting("--model", type=FILE, required=True, help="The model whose routes may be too few.")
@click.option("--json", "as_json", is_flag=True, help="Print every group as JSON, in place of the table.")
@click.option("--out", metavar="SHEET", type=FILE, help="Write an .xlsx or .csv file, for naming the groups.")
@file_options
def command(paths: tuple[Path, ...], model: Path, as_json: bool, out: Path | None, files: FileReader) -> None:
    """Find missing routes, by grouping the calls that the model is unsure of or that callers declined."""
    if out:
        check_sheet_path(out)

    from callroute.evaluation.discovery import MOST_CALLS, discover
    from callroute.storage.routers import load_router

    router, bad_lines = load_router(RouterSettings(model)), BadLines()
    found = discover(router.model, _requests(paths, files, bad_lines))
    if found.unsure > MOST_CALLS:
        warn([f"Only the first {MOST_CALLS:,} of the {found.unsure:,} unsure calls were grouped."])
    if as_json:
        click.echo(codec.encode({"requests": found.requests, "unsure": found.unsure, "groups": found.groups}))
    else:
        _print_groups(found)
    if out:
        write_table(out, _COLUMNS, _rows(found), router.model.routes)
        tell(
            f"Wrote {out}. To add a route, write its name in the route column of a group's first row, and "
            "give the sheet to `callroute train` together with these calls and your other files."
        )
    bad_lines.fail_if_any("the others were grouped")


def _requests(
    paths: tuple[Path, ...], files: FileReader, bad_lines: BadLines
) -> Iterator["Request | Utterance"]:
    """A recording also tells which routes its callers declined."""
    from callroute.storage.recording import is_recording, read_turns
    from callroute.training.answers import requests_of

    for path in paths:
        if is_recording(path):
            yield from requests_of(read_turns(path))
            yield from (t.utterance for t in read_turns(path) if not (t.decision or t.utterance.context))
        else:
            yield from (u for u in bad_lines.skipped(files.read([path], score_typed=True)) if not u.context)


def _print_groups(found: "Discovery") -> None:
    from callroute.cli.reports import print_table

    title = f"{len(found.groups):,} groups among the {found.unsure:,} unsure calls of {found.requests:,}"
    if not found.groups:
        click.echo(f"{title}.")
        return
    rows = [
        (
            str(number),
            " ".join(group.words),
            "\n".join(f"- {example}" for example in group.examples),
            visible(group.nearest),
            f"{group.size:,}",
        )
        for number, group in enumerate(found.groups[:SHOWN_GROUPS], 1)
    ]
    more = f": the largest {SHOWN_GROUPS} (--json has all)" * (len(found.groups) > SHOWN_GROUPS)
    print_table(title + more, ["Group", "Typical words", "Such as", "Nearest route", "Calls"], rows, labels=4)


def _rows(found: "Discovery") -> list[dict[str, str | float]]:
    return [
        {
            GROUP: number,
            "heard": found.calls[id].heard,
            "typical words": " ".join(group.words),
            "nearest route": visible(group.nearest),
            PICKED_AS: GROUP,
            "id": visible(id),
            "call id": visible(found.calls[id].call_id or ""),
        }
        for number, group in enumerate(found.groups, 1)
        for id in group.ids[:ROWS_A_GROUP]
    ]
