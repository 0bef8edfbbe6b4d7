import json
import re
from datetime import UTC, datetime

import click

from callroute.cli.kafka_options import cluster_options
from callroute.cli.terminal import tell
from callroute.cli.times import TIME
from callroute.stream.cluster import Cluster

_PLACE = re.compile(r"([\w.-]+):([0-9]{1,9}):([0-9]{1,18})")

_since_option = click.option(
    "--since", type=TIME, help="Only dead letters from this time on: 2026-03-01T09:00, or an age such as 2h."
)


def _places(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, int, int]]:
    places = []
    for text in texts:
        if not (match := _PLACE.fullmatch(text)):
            raise click.BadParameter(f"{text!r} is not TOPIC:PARTITION:OFFSET, such as callroute.nbest:0:17")
        places.append((match[1], int(match[2]), int(match[3])))
    return places


@click.group()
def command() -> None:
    """List the messages that workers could not read, or send them again."""


@command.command("list")
@_since_option
@cluster_options
def list_letters(since: float | None, cluster: Cluster) -> None:
    """Print the dead letters as JSON Lines."""
    import asyncio

    from callroute.stream.dead_letters import read_letters

    async def show() -> None:
        async for place, cause, time in read_letters(cluster, since or 0.0, tell):
            written = datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
            click.echo(json.dumps({**place._asdict(), "cause": cause, "time": written}))

    asyncio.run(show())


@command.command()
@click.argument("places", metavar="[TOPIC:PARTITION:OFFSET]...", nargs=-1, callback=_places)
@click.option("--all", "everything", is_flag=True, help="Resend the message of every dead letter.")
@_since_option
@cluster_options
def resend(
    places: list[tuple[str, int, int]], everything: bool, since: float | None, cluster: Cluster
) -> None:
    """Send messages to the workers again, from their offsets."""
    import asyncio

    from callroute.stream import dead_letters
    from callroute.stream.records import Place

    listed = everything or since is not None
    if listed == bool(places):
        raise click.UsageError("give either the places to resend, or --all or --since")

    async def send() -> tuple[int, dict[Place, str]]:
        chosen = [Place(*place) for place in places]
        if listed:
            chosen = [each.place async for each in dead_letters.read_letters(cluster, since or 0.0, tell)]
        return await dead_letters.resend(cluster, chosen, skip_copies=listed)

    sent, failures = asyncio.run(send())
    for place, cause in failures.items():
        tell(f"{place}: {cause}")
    tell(f"Messages resent: {sent:,}")
    if failures:
        raise click.ClickException(f"{len(failures):,} could not be resent; see above")
