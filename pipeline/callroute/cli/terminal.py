"""What commands tell the person at the terminal, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from callroute.messages import Utterance
from callroute.storage.inputs import BadLine

if TYPE_CHECKING:
    from callroute.training.progress import Progress


class BadLines:
    """Reports bad lines as they are met, and fails the command once the good ones have been used."""

    def __init__(self) -> None:
        self.count = 0

    def skipped(self, items: Iterable[Utterance | BadLine]) -> Iterator[Utterance]:
        for item in items:
            if isinstance(item, BadLine):
                self.count += 1
                tell(item)
            else:
                yield item

    def fail_if_any(self, outcome: str) -> None:
        if self.count:
            lines = "1 line" if self.count == 1 else f"{self.count:,} lines"
            raise click.ClickException(f"{lines} could not be read; {outcome}")


def tell(text: object) -> None:
    click.echo(text, err=True)


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"Warning: {note}")


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """A bar for each step on a terminal, and otherwise a line at each step and quarter."""
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    tasks: dict[str, TaskID] = {}
    told: set[tuple[str, int]] = set()
    with Bars(console=Console(stderr=True), disable=not sys.stderr.isatty()) as bars:

        def show(step: str, finished: float) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step, total=1)
            bars.update(tasks[step], completed=finished)
            if bars.disable and (step, int(4 * finished)) not in told:
                told.add((step, int(4 * finished)))
                tell(f"{step}: {finished:.0%}")

        yield show
