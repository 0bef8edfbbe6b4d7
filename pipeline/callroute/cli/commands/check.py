import click

from callroute.cli.kafka_options import cluster_options
from callroute.cli.options import setting
from callroute.stream.acls import NEEDS
from callroute.stream.cluster import Cluster

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@click.option(
    "--for",
    "programs",
    type=click.Choice(list(NEEDS)),
    multiple=True,
    default=["worker"],
    show_default=True,
    help="What these credentials are to run. Repeatable.",
)
@setting("--group", help="The workers' consumer group, if it is not the topic prefix.")
@cluster_options
def command(programs: tuple[str, ...], group: str | None, cluster: Cluster) -> None:
    """Check a cluster's topics and ACLs, without writing to it."""
    import asyncio

    from callroute.stream.check import check

    findings = asyncio.run(check(cluster, programs, group or cluster.prefix))
    for level, text in findings:
        click.echo(f"{click.style(level.ljust(7), fg=_COLOURS[level])} {text}")
    if faults := sum(finding.level == "fault" for finding in findings):
        raise click.ClickException(f"the cluster is not ready for {', '.join(programs)}: {faults} to mend")
