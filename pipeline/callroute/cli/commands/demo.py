"""`callroute demo`: the whole pipeline, from nothing."""

import sys

import click

from callroute.cli.options import RATE
from callroute.runtime.running import run_until_stopped
from callroute.settings import DEFAULT_MISROUTE_RATE


# Flags with no variables: a user's CALLROUTE_* settings are meant for their own traffic.
@click.command()
@click.option("--once", is_flag=True, help="Send the calls once, fast, and end; as without a terminal.")
@click.option(
    "--misroute-rate",
    type=RATE,
    default=DEFAULT_MISROUTE_RATE,
    show_default=True,
    help="The share of accepted calls that may be wrong.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The dashboard's, or else a free one.")
def command(once: bool, misroute_rate: float, port: int) -> None:
    """See it work: broker, model, worker, calls and dashboard.

    Trains on a packaged sample of calls to a bank, sends others through Kafka and the worker, prints each
    decision, and sums them up against the labels. On a terminal the calls keep flowing until Ctrl-C,
    and the learner learns from the callers' answers.
    """
    from rich.console import Console

    from callroute.demo.runner import Demo
    from callroute.demo.services import Services

    endless = sys.stdout.isatty() and not once
    with Services() as services:
        # Training's progress bars hide the cursor, and it may be stopped halfway.
        click.get_current_context().call_on_close(Console(stderr=True).show_cursor)
        demo = Demo(services, misroute_rate, port, endless=endless)
        finished = run_until_stopped(demo.run())
        demo.summarise()
    if not finished and not endless:
        raise click.Abort
