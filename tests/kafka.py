"""A real broker for the tests, and blocking helpers to write to it and read from it."""

import asyncio
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from callroute.cli import main
from callroute.stream.cluster import Cluster

PATIENCE = 120  # seconds; only a failing test waits this long


@pytest.fixture(scope="session")
def broker():
    """One Kafka for the whole run. A test that stops or restarts it makes a `LocalBroker` of its own."""
    from callroute.stream.local_broker import LocalBroker

    with LocalBroker() as running:
        yield running


@pytest.fixture
def cluster(broker):
    """A topic prefix that no other test uses. Its topics are created by whatever first needs them."""
    return fresh_cluster(broker.address)


@contextmanager
def another_node(first, node_id, **properties):
    """A broker that joins the cluster of `first`, which is node 1 and its controller."""
    from callroute.stream.local_broker import LocalBroker
    from callroute.stream.topics import cluster_id

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    properties |= {
        "process.roles": "broker",
        "node.id": node_id,
        "controller.quorum.voters": f"1@{first.addresses['CONTROLLER']}",
        **dict.fromkeys(("listeners", "advertised.listeners"), f"PLAINTEXT://127.0.0.1:{port}"),
    }
    same_cluster = f"--cluster-id={asyncio.run(cluster_id(Cluster(first.address)))}"
    with LocalBroker(port, properties=properties, format_options=[same_cluster]) as node:
        yield node


def fresh_cluster(address, **options):
    return Cluster(address, prefix=f"test-{secrets.token_hex(4)}", **options)


def flags(cluster):
    """The command-line flags that name a plain `cluster`."""
    return ["--broker", cluster.broker, "--topic-prefix", cluster.prefix]


def run(*arguments, **options):
    """Run a `callroute` command in this process. What a user would see as a traceback is raised."""
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **options)


@contextmanager
def started(*arguments, program=("-m", "callroute"), **options):
    """A `callroute` command as a process of its own, killed at the end if it still runs."""
    command = [sys.executable, *program, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def frozen(process):
    """A broker or a started command stands still, with its connections open, until the block ends."""

    def has_stopped():
        with suppress(FileNotFoundError, ProcessLookupError):  # a thread has just ended
            threads = Path(f"/proc/{process.pid}/task").glob("*/status")
            return all("(stopped)" in thread.read_text() for thread in threads)

    os.kill(process.pid, signal.SIGSTOP)
    try:
        # On a busy machine its threads run on after the signal, for long enough to answer a request.
        wait_until(has_stopped)
        yield
    finally:
        os.kill(process.pid, signal.SIGCONT)


def create_topics(cluster, partitions=2):
    """Create all of callroute's topics, as its commands do."""
    from callroute.stream.topics import ensure_topics

    return asyncio.run(ensure_topics(cluster, partitions))


def make_anew(cluster, name, *messages):
    """Delete a topic, and make it again with one partition that holds `messages`."""
    from callroute.stream import connections, topics

    async def delete():
        async with connections.admin(cluster) as admin:
            await admin.delete_topics([name])
            while (await topics.describe_topics(admin, [name]))[name].partitions:
                await asyncio.sleep(0.01)

    asyncio.run(delete())
    create_topic(cluster, name)
    publish(cluster, name, *messages)


def create_topic(cluster, name, partitions=1, config=None, replicas=None):
    """Create one topic, as an operator might. `replicas` lists each partition's nodes, its leader first."""
    from aiokafka.admin import NewTopic

    from callroute.stream import connections, topics

    layout = (-1, -1, dict(enumerate(replicas))) if replicas else (partitions, 1)

    async def create():
        async with connections.admin(cluster) as admin:
            response = await admin.create_topics([NewTopic(name, *layout, topic_configs=config)])
            assert [code for _, code, _ in response.topic_errors] == [0], response
            await topics.await_leaders(admin, [name])

    asyncio.run(create())


@asynccontextmanager
async def producer(cluster, **options):
    """aiokafka's own producer, as another program would use it."""
    from aiokafka import AIOKafkaProducer

    options = cluster.client_options() | {"acks": "all", "max_request_size": 10_000_000} | options
    async with AIOKafkaProducer(retry_backoff_ms=20, **options) as started:
        yield started


def publish(cluster, topic, *messages, key=None, **options):
    """Send bytes as they are, and records as JSON under their own key. Returns where each one landed.

    `options` are those of aiokafka's `send`: `headers`, `partition`, `timestamp_ms`.
    """
    from callroute import codec

    async def send():
        async with producer(cluster) as client:
            deliveries = []
            for message in messages:
                name = key or getattr(message, "call_id", None) or getattr(message, "id", None)
                value = message if isinstance(message, bytes) else codec.encode(message)
                name = name.encode() if isinstance(name, str) else name
                deliveries.append(await client.send(topic, value, name, **options))
            return await asyncio.gather(*deliveries)

    return asyncio.run(send())


def read_topic(cluster, topic, count=0, until=None, timeout=PATIENCE):
    """Every record of a topic from its start, once there are `count` of them and `until(records)` holds."""
    from aiokafka import TopicPartition

    from callroute.stream import connections, topics

    async def read():
        deadline = time.monotonic() + timeout
        async with connections.admin(cluster) as admin:
            state = (await topics.await_leaders(admin, [topic]))[topic]
        partitions = [TopicPartition(topic, number) for number in range(state.partitions)]
        async with connections.consumer(cluster, auto_offset_reset="earliest") as consumer:
            consumer.assign(partitions)
            ends, records = await consumer.end_offsets(partitions), []
            while True:
                caught_up = all([await consumer.position(partition) >= ends[partition] for partition in ends])
                if caught_up and len(records) >= count and (until is None or until(records)):
                    return records
                assert time.monotonic() < deadline, f"{topic} still has only {len(records)} records"
                for batch in (await consumer.getmany(timeout_ms=200)).values():
                    records += batch

    return asyncio.run(read())


def read_decisions(cluster, count, timeout=PATIENCE):
    """The first decision for each id, once `count` ids have one."""
    from callroute import codec
    from callroute.messages import Decision

    decisions, seen = {}, 0

    def enough(records):
        nonlocal seen
        for record in records[seen:]:
            decision = codec.decode(record.value, Decision)
            decisions.setdefault(decision.id, decision)
        seen = len(records)
        return len(decisions) >= count

    read_topic(cluster, cluster.topics.decisions, until=enough, timeout=timeout)
    return decisions


def wait_until(condition, timeout=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def replay(cluster, utterances, passes=1, words="masked"):
    """Publish utterances as `callroute replay` does, with no file, and say how many were sent."""
    from callroute.storage.lines import in_batches
    from callroute.storage.redaction import Redaction
    from callroute.stream.replay import BATCH, Pace, Replay

    run = Replay(cluster, Pace(), passes=passes, redaction=Redaction(words), report=pytest.fail)
    asyncio.run(run.publish(lambda: in_batches(((0.0, each) for each in utterances), BATCH)))
    return run.published
