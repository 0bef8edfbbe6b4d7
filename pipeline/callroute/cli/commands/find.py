import sys
from pathlib import Path

import click

from callroute import codec
from callroute.cli.caller_search import caller_options, paths_argument, search
from callroute.cli.terminal import tell
from callroute.storage.erasure import Caller


@click.command()
@paths_argument
@caller_options
def command(paths: tuple[Path, ...], caller: Caller) -> None:
    """Print all that is kept of a caller's calls, as JSON Lines.

    A PATH is a recording, a sheet, a labelled file, a learner's store, or a folder that holds any of them.
    """
    found = search(paths, caller)
    lines = [
        {"file": entry.file, "line": entry.line, "kind": entry.kind, "content": entry.content}
        for file in found.files
        for entry in file.entries
    ]
    lines += [
        {"file": str(store), "line": None, "kind": "utterance", "content": call}
        for store, calls in found.stores.items()
        for call in calls
    ]
    sys.stdout.buffer.write(codec.encode_lines(lines))
    searched = len(found.files) + len(found.stores)
    tell(f"Found {len(lines):,} of the caller's entries. Files and stores searched: {searched:,}.")
    found.fail_on_faults()
