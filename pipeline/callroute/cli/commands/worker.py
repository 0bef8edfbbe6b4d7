from pathlib import Path
from typing import Any

import click

from callroute.cli.input_options import reader_options
from callroute.cli.kafka_options import cluster_options
from callroute.cli.options import FILE, router_options, setting
from callroute.cli.server_options import log_options
from callroute.runtime.settings import LogSettings
from callroute.settings import RouterSettings
from callroute.stream.cluster import Cluster


@click.command()
@router_options
@cluster_options
@reader_options
@setting("--group", metavar="NAME", help="The workers' consumer group, if it is not the topic prefix.")
@setting(
    "--from-beginning",
    is_flag=True,
    help="If the group is new, decide all that the topics hold, and not only the last five minutes.",
)
@setting("--processes", type=click.IntRange(1, 256), default=1, help="Workers to run; one can use one core.")
@setting("--partitions", type=click.IntRange(1), help="How many partitions new topics get.")
@setting(
    "--frames-deadline-ms",
    type=click.IntRange(0, 600_000),
    default=250,
    help="How long an utterance waits for frames that are not yet in Kafka.",
)
@setting(
    "--held-megabytes",
    type=click.IntRange(1),
    default=256,
    help="Memory for utterances and frames that wait for each other, in each process.",
)
@setting(
    "--forwarding/--no-forwarding",
    default=True,
    help="Move a message to its key's partition when its partner is not beside it.",
)
@setting("--shadow-model", type=FILE, help="A second model, whose decisions go to the shadow topic.")
@setting(
    "--session-timeout",
    type=click.FloatRange(2, 300),
    default=6,
    help="Seconds of silence after which the group gives a worker's partitions to the others.",
)
@setting(
    "--broker-patience",
    type=click.FloatRange(10, 3600),
    default=60,
    help="Seconds without Kafka after which the worker exits.",
)
@setting("--metrics-host", default="127.0.0.1", help="The address of /metrics, /healthz and /readyz.")
@setting(
    "--metrics-port",
    type=click.IntRange(0, 65_000),
    default=0,
    help="Their port; each further process takes the next. 0 takes a free one, and logs it.",
)
@log_options
def command(
    router_settings: RouterSettings,
    cluster: Cluster,
    log_settings: LogSettings,
    group: str | None,
    processes: int,
    frames_deadline_ms: int,
    held_megabytes: int,
    shadow_model: Path | None,
    **others: Any,
) -> None:
    """Decide the utterances on Kafka, until stopped.

    Joins each N-best list with its frame statistics and publishes a decision, at least once. Start more
    workers to share the load. Replace the model's file to swap it in.
    """
    from callroute.stream.worker import WorkerSettings
    from callroute.stream.worker.processes import run

    settings = WorkerSettings(
        cluster=cluster,
        router=router_settings,
        logs=log_settings,
        group=group or cluster.prefix,
        frames_deadline=frames_deadline_ms / 1000,
        held_bytes=held_megabytes * 1_000_000,
        shadow_model=shadow_model,
        **others,
    )
    run(settings, processes)
