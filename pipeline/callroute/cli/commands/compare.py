from pathlib import Path

import click

from callroute import codec
from callroute.cli.input_options import file_options
from callroute.cli.options import FILE, RATE_OPTIONS, files_argument, option_group, setting, words_option
from callroute.cli.terminal import BadLines, tell, warn
from callroute.settings import RouterSettings
from callroute.storage.inputs import FileReader

GATE_FAILED = 3

_SHARE = click.FloatRange(0, 1, max_open=True)


@click.command()
@files_argument
@click.option("--model", "models", type=FILE, multiple=True, help="Twice: the old model, then the new.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print the whole comparison as JSON, in place of tables."
)
@setting(
    "--max-error-rise",
    type=_SHARE,
    help="Fail unless labels show that routing error rises by at most this share: 0.01 is one point.",
)
@setting("--max-changed", type=_SHARE, help="Fail if more than this share of the decisions change.")
@option_group(
    "for_both",
    dict,
    setting("--policy", type=FILE, help="A policy file, for both models."),
    *RATE_OPTIONS,
    words_option,
)
@file_options
def command(
    paths: tuple[Path, ...],
    models: tuple[Path, ...],
    as_json: bool,
    max_error_rise: float | None,
    max_changed: float | None,
    for_both: dict,
    files: FileReader,
) -> None:
    """Show what a new model changes. Exits with 3 when it is shown to be worse, or passes a limit."""
    if len(models) != 2:
        raise click.UsageError("Give --model twice: --model OLD --model NEW.")

    from callroute.cli.reports import print_comparison
    from callroute.evaluation.compare import compare
    from callroute.evaluation.gate import failures
    from callroute.evaluation.review import without_picked_labels
    from callroute.storage.routers import load_router

    old, new = (load_router(RouterSettings(model, **for_both)) for model in models)
    for name, router in (("Old", old), ("New", new)):
        warn(f"{name} model: {warning}" for warning in router.thresholds.warnings)
    bad_lines = BadLines()
    calls = without_picked_labels(bad_lines.skipped(files.read(paths, score_typed=True)), files.notify)
    comparison = compare(old, new, calls)
    if comparison.answers:
        warn([f"Left out {comparison.answers:,} turns that answer an earlier decision's question."])
    comparison.failures = failures(comparison, max_error_rise=max_error_rise, max_changed=max_changed)
    if as_json:
        click.echo(codec.encode(comparison))
    else:
        print_comparison(comparison)
    for failure in comparison.failures:
        tell(f"The new model fails. {failure}")
    bad_lines.fail_if_any("the others were compared")
    if comparison.failures:
        raise SystemExit(GATE_FAILED)
