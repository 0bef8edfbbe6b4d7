from dataclasses import replace
from pathlib import Path

import click

from callroute import codec
from callroute.cli.input_options import file_options
from callroute.cli.options import FILE, files_argument, router_options
from callroute.cli.terminal import BadLines, warn
from callroute.settings import RouterSettings
from callroute.storage.atomic import check_writable, replacing
from callroute.storage.inputs import FileReader


@click.command()
@files_argument
@click.option("--json", "as_json", is_flag=True, help="Print the whole report as JSON, in place of tables.")
@click.option("--html", metavar="OUT", type=FILE, help="Also write the report as one self-contained page.")
@router_options
@file_options
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    html: Path | None,
    router_settings: RouterSettings,
    files: FileReader,
) -> None:
    """Measure a model on labelled traffic that it was not trained on."""
    from callroute.api import measure
    from callroute.cli.reports import print_report
    from callroute.evaluation.summary import cautions, counted
    from callroute.storage.routers import load_router

    if html:
        check_writable(html, sources=[*paths, *router_settings.files])
    router, bad_lines = load_router(router_settings), BadLines()
    warnings: list[str] = []

    def notify(warning: str) -> None:
        warn([warning])
        warnings.append(warning)

    for warning in router.thresholds.warnings:
        notify(warning)
    calls = bad_lines.skipped(replace(files, notify=notify).read(paths, score_typed=True))
    report = measure(router, calls, notify)
    warn(cautions(report))
    if html:
        from callroute.web.report import Origin, render

        if bad_lines.count:
            warnings.append(
                f"{counted(bad_lines.count, 'line')} could not be read; the others were measured."
            )
        origin = Origin(paths, router_settings.model, router_settings.policy, warnings)
        with replacing(html, private=True) as page:
            page.write(render(report, origin).encode())
    if as_json:
        click.echo(codec.encode(report))
    else:
        print_report(report)
    bad_lines.fail_if_any("the others were measured")
