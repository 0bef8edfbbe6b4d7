"""A test for each override of Faust, on a real broker: run them before moving a pinned version."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest
from aiokafka import TopicPartition, errors
from aiokafka.admin import RecordsToDelete
from aiokafka.protocol.commit import OffsetFetchRequest, OffsetFetchResponse_v3
from structlog.testing import capture_logs

from callroute.stream import connections
from callroute.stream.nodes import Nodes
from callroute.stream.worker.overrides import App
from tests.kafka import PATIENCE, create_topics, make_anew, publish
from tests.stream.worker.traffic import uncommitted


class Member:
    """The smallest application: an agent that puts each event in a queue."""

    def __init__(self, cluster, **options):
        defaults = {"group_id": cluster.prefix, "enable_auto_commit": False}
        self.app = app = App(cluster, **defaults | {"heartbeat_interval_ms": 100} | options)
        self.fetches, self.assignments = asyncio.Queue(), asyncio.Queue()

        @app.agent(app.topic(cluster.topics.nbest, acks=False))
        async def collect(stream):
            async for fetch in stream.noack():
                self.fetches.put_nowait(fetch)

        @app.on_partitions_assigned.connect
        async def resume(app, assigned, **_):
            app.resume()
            app.consumer.ask(0.05, set())
            self.assignments.put_nowait(assigned)

    async def next_records(self):
        """The first event that has records. No other is asked for."""
        while not (fetch := await self.fetches.get()).records:
            self.app.consumer.ask(0.05, set())
        return fetch


@asynccontextmanager
async def member(cluster, **options):
    joined = Member(cluster, **options)
    async with asyncio.timeout(PATIENCE):
        await joined.app.start()
        try:
            yield joined
        finally:
            await joined.app.stop()


def offsets(fetch):
    return [record.offset for records in fetch.records.values() for record in records]


@pytest.fixture
def partition(cluster):
    """The one partition of a topic that has ten messages."""
    create_topics(cluster, 1)
    publish(cluster, cluster.topics.nbest, *[b"my pin is 1234"] * 10)
    return TopicPartition(cluster.topics.nbest, 0)


def test_a_whole_fetch_is_one_event_and_shows_no_payload(cluster, partition):
    async def run():
        async with member(cluster) as one:
            fetch = await one.next_records()
        assert offsets(fetch) == list(range(10))
        assert fetch.progress == {partition: (10, 10)}
        assert "1234" not in repr(fetch)

    asyncio.run(run())


def test_nothing_is_delivered_unasked_or_from_a_paused_partition(cluster, partition):
    async def run():
        async with member(cluster, max_poll_records=4) as one:
            assert offsets(await one.next_records()) == [0, 1, 2, 3]
            await asyncio.sleep(0.3)
            assert one.fetches.empty()
            one.app.consumer.ask(0.05, {partition})
            assert offsets(await one.fetches.get()) == []
            one.app.consumer.ask(0.05, set())
            assert offsets(await one.next_records()) == [4, 5, 6, 7]

    asyncio.run(run())


@pytest.mark.parametrize("acknowledged", [0, 7])
def test_only_what_is_acknowledged_is_committed_and_stopping_commits_it(cluster, partition, acknowledged):
    async def run():
        async with member(cluster) as one:
            await one.next_records()
            await one.app.consumer.commit()
            if acknowledged:
                one.app.consumer.acknowledge({partition: acknowledged})

    asyncio.run(run())
    assert uncommitted(cluster, partition.topic, 1) == 10 - acknowledged


def test_a_rebalance_amid_a_backlog_reads_on_from_the_commit_and_a_spare_member_stays(cluster, partition):
    async def run():
        async with member(cluster, max_poll_records=4) as first:
            before = await first.next_records()
            first.app.consumer.acknowledge({partition: 2})
            await first.app.consumer.commit()
            async with member(cluster, client_id="z-sorts-last", max_poll_interval_ms=1000) as spare:
                assert await spare.assignments.get() == set()
                after = await first.next_records()
                assert after.epoch > before.epoch
                assert offsets(after) == [2, 3, 4, 5]
                # A member that does not poll for this long leaves its group for good.
                await asyncio.sleep(1.5)
                await first.app.stop()
                assert offsets(await spare.next_records()) == list(range(2, 10))

    asyncio.run(run())


def test_retention_that_has_passed_the_commit_is_logged_and_the_rest_is_read(cluster, partition):
    async def run():
        async with member(cluster) as one:
            await one.next_records()
            one.app.consumer.acknowledge({partition: 2})
        assert not logged
        async with connections.admin(cluster) as admin:
            await admin.delete_records({partition: RecordsToDelete(6)})
        async with member(cluster) as successor:
            assert offsets(await successor.next_records()) == [6, 7, 8, 9]

    with capture_logs() as logged:
        asyncio.run(run())
    [entry] = logged
    assert (entry["log_level"], entry["topic"], entry["offset"]) == ("error", partition.topic, 2)


def test_offsets_of_a_deleted_topic_are_not_committed_to_its_successor(cluster, partition):
    async def run():
        async with member(cluster) as joined:
            await joined.next_records()
            joined.app.consumer.acknowledge({partition: 1})
            assert await joined.app.consumer.force_commit()
            # The loop stands still meanwhile, as in a process that is frozen.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(make_anew, cluster, partition.topic, b"a", b"b", b"c").result()
            joined.app.consumer.acknowledge({partition: 3})
            assert not await joined.app.consumer.force_commit()
            assert "was deleted" in str(joined.app.failure.result())

    asyncio.run(run())


@pytest.mark.parametrize("error", [errors.GroupLoadInProgressError, errors.NotCoordinatorForGroupError])
def test_a_coordinator_that_is_starting_is_not_taken_for_a_new_group(cluster, partition, monkeypatch, error):
    exchange, refusals = Nodes._exchange, [OffsetFetchResponse_v3(0, [], error.errno)]

    async def refuse_once(self, address, request, *group):
        if isinstance(request, OffsetFetchRequest) and refusals:
            return refusals.pop()
        return await exchange(self, address, request, *group)

    async def run():
        async with connections.consumer(cluster, group_id=cluster.prefix) as consumer:
            consumer.assign([partition])
            await consumer.commit({partition: 7})
        monkeypatch.setattr(Nodes, "_exchange", refuse_once)
        async with connections.consumer(cluster, group_id=cluster.prefix) as consumer:
            return await consumer.committed(partition)

    assert (asyncio.run(run()), refusals) == (7, [])


def test_an_error_of_the_group_is_a_failure_and_not_an_idle_consumer(cluster, partition):
    async def run():
        async with member(cluster, session_timeout_ms=200) as one:
            assert isinstance(await one.app.failure, errors.InvalidSessionTimeoutError)

    asyncio.run(run())


def test_there_is_no_thread_folder_producer_or_topic_of_fausts_own(cluster, partition, tmp_path, monkeypatch):
    async def run():
        async with member(cluster) as one:
            await one.next_records()
            assert not [
                thread for thread in threading.enumerate() if type(thread).__module__ == "mode.threads"
            ]
            assert not one.app.producer.started
            assert one.app.consumer.client.subscription() == {partition.topic}
            assert await one.app.consumer.partition_counts([partition.topic]) == {partition.topic: 1}

    monkeypatch.chdir(tmp_path)
    asyncio.run(run())
    assert list(tmp_path.iterdir()) == []
