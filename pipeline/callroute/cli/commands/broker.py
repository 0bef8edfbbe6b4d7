import signal
from contextlib import suppress
from pathlib import Path

import click

from callroute.cli.options import setting
from callroute.cli.terminal import tell
from callroute.stream.cluster import DEFAULT_PORT


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    envvar="CALLROUTE_BROKER_PORT",
    show_default=True,
    show_envvar=True,
    help="The port on 127.0.0.1; 0 picks a free one.",
)
@setting(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder that keeps the topics between runs. Without it they go when the broker stops.",
)
@setting(
    "--maven-repository",
    metavar="URL|FOLDER",
    help="Where to fetch Kafka from on the first run, in place of Maven Central.",
)
def command(port: int, data: Path | None, maven_repository: str | None) -> None:
    """Run a local single-node Apache Kafka.

    Its address is printed once it is ready. Ctrl-C stops it.
    """
    from callroute.stream.local_broker import LocalBroker

    for stopping in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stopping, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        LocalBroker(port, data=data, repository=maven_repository, report=tell) as broker,
    ):
        tell("Apache Kafka is ready. Ctrl-C stops it.")
        click.echo(broker.address)
        broker.wait()
