"""How long callers wait when one of three nodes freezes: `python -m benchmarks.worker.frozen_node`.

The node's process is suspended, so it closes no connection, as when its machine dies. A real client calls a
real worker throughout. Kafka keeps its default of nine seconds for dropping a silent node.
"""

import asyncio
import itertools
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass

import click
from aiokafka import errors
from aiokafka.protocol.metadata import MetadataRequest

from benchmarks.tables import print_table
from callroute.stream import connections
from callroute.stream.client import AsyncClient, TimedOut
from callroute.stream.local_broker import LocalBroker
from callroute.stream.sending import partition_for
from tests.kafka import another_node, create_topic, fresh_cluster, frozen
from tests.workers import Worker

CALL_SECONDS = 0.02
TIMEOUT = 40


@dataclass
class Waits:
    """Seconds until Kafka dropped the node, and callers' longest waits by whether it had their partition."""

    election: float = 0.0
    spared: float = 0.0
    affected: float = 0.0
    calls: int = 0
    unanswered: int = 0


def freeze_under_calls(first, second, replicas, model, *worker_options):
    """`second` is frozen. `replicas` lists each partition's nodes, for the inputs and the decisions alike."""
    cluster = fresh_cluster(f"{second.address},{first.address}")
    for topic in (*cluster.topics.inputs, cluster.topics.decisions):
        create_topic(cluster, topic, config={"message.timestamp.type": "LogAppendTime"}, replicas=replicas)
    with Worker(cluster, model, *worker_options, quiet=True), ExitStack() as stack:

        def freeze():
            stack.enter_context(frozen(second))

        return asyncio.run(_call_throughout(cluster, fresh_cluster(first.address), freeze, replicas))


async def _call_throughout(cluster, healthy, freeze, replicas):
    waits, numbers = Waits(), itertools.count()

    async def call(client, id):
        started = time.monotonic()
        try:
            await client.route({"id": id, "text": "i lost my card"}, timeout=TIMEOUT)
        except TimedOut:
            waits.unanswered += 1
        kind = "affected" if 2 in replicas[partition_for(id.encode(), len(replicas))] else "spared"
        setattr(waits, kind, max(getattr(waits, kind), time.monotonic() - started))
        waits.calls += 1

    async with AsyncClient(cluster) as client, connections.nodes(healthy) as nodes:
        for at in range(4 * len(replicas)):
            await client.route({"id": f"warm-{at}", "text": "hello"}, timeout=TIMEOUT)
        freeze()
        frozen_at = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            while not waits.election or time.monotonic() < frozen_at + waits.election + 1:
                calls.create_task(call(client, str(next(numbers))))
                await asyncio.sleep(CALL_SECONDS)
                brokers = (await nodes.send(1, MetadataRequest([]))).brokers
                if not waits.election and 2 not in [node for node, *_ in brokers]:
                    waits.election = time.monotonic() - frozen_at
    return waits


def _group_coordinated_by_node_2(first):
    async def find():
        async with connections.admin(fresh_cluster(first.address)) as admin:
            for number in itertools.count():
                try:
                    if await admin.find_coordinator(f"group-{number}") == 2:
                        return f"group-{number}"
                except errors.GroupCoordinatorNotAvailableError:
                    await asyncio.sleep(0.2)
        return None

    return asyncio.run(find())


@click.command()
@click.option("--replicas", type=click.IntRange(2, 3), default=2, help="With 3, no partition is spared.")
@click.option("--model", help="A model file, in place of one trained on Banking77.")
def main(replicas, model):
    from benchmarks import corpora

    model = model or corpora.model_path("banking77", "fast")
    shared = {"offsets.topic.num.partitions": 3, "offsets.topic.replication.factor": 3}
    shared["default.replication.factor"] = replicas
    layout = [[1 + (partition + at) % 3 for at in range(replicas)] for partition in range(6)]
    with ExitStack() as stack:
        first = stack.enter_context(LocalBroker(properties=shared))
        second, _ = (stack.enter_context(another_node(first, node, **shared)) for node in (2, 3))
        waits = freeze_under_calls(
            first, second, layout, model, "--group", _group_coordinated_by_node_2(first)
        )
    figures = {
        "Replicas": replicas,
        "Calls": waits.calls,
        "Unanswered": waits.unanswered,
        "Kafka dropped the node after": f"{waits.election:.1f} s",
        "Longest wait, its partitions": f"{waits.affected:.1f} s",
        "Longest wait, the others": f"{waits.spared:.2f} s" if waits.spared else "none",
    }
    print_table(figures.keys(), [figures.values()])
    sys.exit(bool(waits.unanswered or waits.affected > waits.election + 5))


if __name__ == "__main__":
    main()
