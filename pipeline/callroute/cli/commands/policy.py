"""`callroute policy`: write a starting policy file, or check an edited one."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from callroute.cli.input_options import file_options
from callroute.cli.options import FILE, INPUT_FILE, model_option
from callroute.cli.terminal import BadLines, warn
from callroute.errors import CallrouteError
from callroute.settings import RouterSettings
from callroute.storage.atomic import replacing
from callroute.storage.inputs import FileReader
from callroute.storage.redaction import Redaction

if TYPE_CHECKING:
    from callroute.conversation.transfers import Transfer
    from callroute.router import Router


@click.command()
@click.argument("path", metavar="[FILE]", type=FILE, required=False)
@model_option
@click.option("--out", type=FILE, help="Write the starting file here, and not to standard output.")
@click.option(
    "--hints-from",
    "example_paths",
    metavar="EXAMPLES",
    type=INPUT_FILE,
    multiple=True,
    help="Draw hints for the recogniser from this training file. With a FILE, only print them. Repeatable.",
)
@file_options
def command(
    path: Path | None, model: Path, out: Path | None, example_paths: tuple[Path, ...], files: FileReader
) -> None:
    """Check the policy FILE against a model, or with no FILE write one to start from."""
    from callroute.storage.model_files import load_model
    from callroute.storage.policies import hints_setting, starting_policy
    from callroute.storage.routers import load_router

    if path and out:
        raise click.UsageError("give a FILE to check, or --out to write a new one, but not both")
    if out and out.exists():
        raise CallrouteError(f"{out} already exists, and its edits would be lost: choose another name")
    hints = _hints(example_paths, files, Redaction.under("masked", path)) if example_paths else []
    if path:
        router = load_router(RouterSettings(model, path))
        if hints:
            click.echo(hints_setting(hints), nl=False)
        else:
            _describe(router)
        warn(router.thresholds.warnings)
    elif out:
        with replacing(out) as file:
            file.write(starting_policy(load_model(model), hints).encode())
    else:
        click.echo(starting_policy(load_model(model), hints), nl=False)


def _hints(paths: tuple[Path, ...], files: FileReader, redaction: Redaction) -> list[str]:
    """Examples may be real calls, and hints go to the recogniser's maker, so secrets are masked first."""
    from callroute.training.hints import draw_hints

    bad_lines = BadLines()
    hints = draw_hints(map(redaction.utterance, bad_lines.skipped(files.read(paths))))
    bad_lines.fail_if_any("no hints were drawn")
    if not hints:
        warn(["No hint was drawn: no route has two written examples that share a phrase of their own."])
    return hints


def _describe(router: "Router") -> None:
    from callroute.cli.reports import print_table

    assert router.policy_file
    thresholds = router.card.thresholds
    routes = defaultdict(list)
    for route, entry in router.entries.items():
        if entry.enabled:
            threshold = thresholds[entry.name]
            when = "only once confirmed" if threshold is None else f"from {threshold:.1%}"
            if entry.urgent:
                when = "if likelier than not"
            notes = [f"as {entry.name}"] * (route != entry.name)
            notes += [f"({flag})" for flag in ("urgent", "staffed") if getattr(entry, flag)]
            routes[entry.destination, when].append(" ".join([route, *notes]))
        else:
            routes[router.policy_file.default_destination, "handed off"].append(f"{route} (off)")
    rows = [[destination, when, ", ".join(names)] for (destination, when), names in routes.items()]
    rows += [
        [
            rule.destination,
            "at once" if rule.enabled else "never",
            f"rule {rule.name}: {', '.join(rule.phrases)}",
        ]
        for rule in router.policy_file.rules
    ]
    rows.append([router.policy_file.default_destination, "handed off", "anyone else"])
    title = f"Policy {router.policy_id} fits model {router.model.id}"
    print_table(title, ["Destination", "Transferred", "Calls"], rows, labels=3)
    for name, transfer in router.policy_file.destinations.items():
        click.echo(_in_words(name, transfer, router.policy_file.default_destination))


def _in_words(name: str, transfer: "Transfer", default: str) -> str:
    if transfer.ends_call:
        return f"{name} plays a message."
    place = transfer.number or transfer.sip or f"the queue {transfer.queue}"
    if not transfer.hours:
        return f"{name} is {place}."
    hours = f"{', '.join(transfer.hours)} ({transfer.timezone})"
    return (
        f"{name} is {place}, open {hours}. At other times, callers go to {transfer.when_closed or default}."
    )
