"""What `find` and `erase` share: the options that name a caller, and the search for their calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from callroute.cli.options import option_group
from callroute.cli.terminal import tell
from callroute.learning.store import is_store, store_beside
from callroute.messages import Utterance
from callroute.storage.call_files import CallFile, call_file, may_hold_calls
from callroute.storage.erasure import Caller


def _caller(call_ids: tuple[str, ...], meta_values: tuple[str, ...]) -> Caller:
    names = (*call_ids, *meta_values)
    if not names:
        raise click.UsageError("say whose calls, with --call-id or --meta")
    # As from a shell variable that is not set. It would match every call with an empty value.
    if not all(name.strip() for name in names) or any(value.endswith("=") for value in meta_values):
        raise click.UsageError("a --call-id or a --meta value is empty")
    return Caller(frozenset(call_ids), frozenset(meta_values))


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
caller_options = option_group(
    "caller",
    _caller,
    click.option("--call-id", "call_ids", metavar="ID", multiple=True, help="A call's id. Repeatable."),
    click.option(
        "--meta",
        "meta_values",
        metavar="[KEY=]VALUE",
        multiple=True,
        help="A value in a call's `meta`, such as a phone number or a customer's id. Repeatable.",
    ),
)


@dataclass
class Found:
    """`caller` is known by all the calls that were found. `stores` holds each learner's store's share."""

    caller: Caller
    files: list[CallFile]
    stores: dict[Path, list[Utterance]]

    def fail_on_faults(self) -> None:
        faults = [fault for file in self.files for fault in file.faults]
        for fault in faults:
            tell(fault)
        if faults:
            raise click.ClickException(
                "the places above may still hold the caller's words: check them by hand"
            )


def search(paths: Sequence[Path], caller: Caller) -> Found:
    """Searches again while one file's calls lead to more, as from a recording to its review sheet."""
    from callroute.learning.erasing import find_calls

    places = {place.resolve(): place for path in paths for place in _places(path)}.values()
    files = [call_file(place) for place in places if not is_store(place)]
    while True:
        for file in files:
            file.search(caller)
        stores = {place: list(find_calls(place, caller)) for place in places if is_store(place)}
        wider = caller.including(entry.identity for file in files for entry in file.entries)
        wider = wider.including(call for calls in stores.values() for call in calls)
        if wider == caller:
            return Found(caller, files, stores)
        caller = wider


def _places(path: Path) -> Iterator[Path]:
    """The files and stores that a path stands for. A model stands for its learner's store."""
    if path.is_dir() and not is_store(path):
        for inner in sorted(path.iterdir()):
            if may_hold_calls(inner) or is_store(inner) or (inner.is_dir() and not inner.is_symlink()):
                yield from _places(inner)
    elif not (path.is_file() or path.is_dir()):
        raise click.UsageError(f"{path} is neither a file nor a folder")
    else:
        yield store_beside(path) if path.is_file() and is_store(store_beside(path)) else path
