import gc
import sys
from pathlib import Path

import click

from callroute import codec
from callroute.cli.input_options import file_options
from callroute.cli.options import files_argument, router_options
from callroute.cli.terminal import BadLines, warn
from callroute.settings import RouterSettings
from callroute.storage.inputs import FileReader


@click.command()
@files_argument
@router_options
@file_options
def command(paths: tuple[Path, ...], router_settings: RouterSettings, files: FileReader) -> None:
    """Print a decision for each utterance, as JSON Lines in input order. `-` is standard input."""
    from callroute.storage.routers import load_router

    router, bad_lines = load_router(router_settings), BadLines()
    warn(router.thresholds.warnings)
    for number, batch in enumerate(files.read_batches(paths, score_typed=True)):
        sys.stdout.buffer.write(codec.encode_lines(router.decide(list(bad_lines.skipped(batch)))))
        sys.stdout.buffer.flush()
        if not number:
            gc.freeze()  # or each collection walks all of Numba's objects again
    bad_lines.fail_if_any("the others were routed")
