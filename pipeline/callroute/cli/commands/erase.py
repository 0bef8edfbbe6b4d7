from collections import Counter
from pathlib import Path

import click

from callroute.cli.caller_search import caller_options, paths_argument, search
from callroute.cli.terminal import tell
from callroute.storage.call_files import erase_entries
from callroute.storage.erasure import Caller


@click.command()
@paths_argument
@caller_options
def command(paths: tuple[Path, ...], caller: Caller) -> None:
    """Remove a caller's calls for good. `callroute find` shows what would go.

    A PATH is a recording, a sheet, a labelled file, a learner's store, or a folder that holds any of them.
    """
    from callroute.evaluation.summary import counted
    from callroute.learning.erasing import erase_calls

    found = search(paths, caller)
    erase_entries(found.files)
    changed = [file for file in found.files if file.entries]
    for file in changed:
        kinds = Counter("frames message" if entry.kind == "frames" else entry.kind for entry in file.entries)
        click.echo(f"{file.name}: removed {', '.join(counted(n, kind) for kind, n in kinds.items())}.")
    for store in found.stores:
        for sentence in erase_calls(store, found.caller):
            click.echo(f"{store}: {sentence}")
    if not changed and not any(found.stores.values()):
        searched = len(found.files) + len(found.stores)
        tell(f"Found nothing of the caller's. Files and stores searched: {searched:,}.")
    found.fail_on_faults()
