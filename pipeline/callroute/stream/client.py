"""For a recogniser's process: publish an utterance with its frames, and await its decision if you wish.

    with Client("127.0.0.1:9092") as client:
        decision = client.route({"id": "c17:0", "nbest": [{"text": "i lost my card"}]})

Importing this module loads none of the numeric stack.
"""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Self, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition

from callroute import codec
from callroute.errors import CallrouteError, InvalidMessage
from callroute.messages import Decision, Utterance
from callroute.recognisers import Reader
from callroute.recognisers.reader import has_stray_words
from callroute.settings import Words
from callroute.stream import connections, spans
from callroute.stream.cluster import Cluster
from callroute.stream.headers import REPLAY, Header, find
from callroute.stream.publishing import Deliveries, messages
from callroute.stream.topics import ensure_topics

Turn = Utterance | Mapping[str, Any]
Result = TypeVar("Result")

DEFAULT_TIMEOUT = 10.0
# Answers on a partition that an operator has just added are up to this late.
_METADATA_MS = 2_000


class TimedOut(CallrouteError, TimeoutError):
    """Kafka did not take an utterance in time, or no worker answered it."""


class AsyncClient:
    """An async context manager, for any number of calls at once.

    `cluster` is a `Cluster` or just `HOST:PORT`. With `decisions=False` the client only publishes, and so
    neither reads the decisions topic nor needs the right to. `reader` says how payloads are read.
    """

    def __init__(
        self,
        cluster: Cluster | str,
        *,
        words: Words = "masked",
        decisions: bool = True,
        reader: Reader | None = None,
    ) -> None:
        self._cluster = Cluster(cluster) if isinstance(cluster, str) else cluster
        self._words = words
        self._reads_decisions = decisions
        self._reader = reader or Reader()
        self._producer: AIOKafkaProducer | None = None
        self._listener: asyncio.Task[None] | None = None
        # By Kafka key, so that the decisions of other calls need no decoding.
        self._waiting: dict[bytes, list[tuple[str, asyncio.Future[Decision]]]] = {}

    async def __aenter__(self) -> Self:
        topics = self._cluster.topics
        outputs = [topics.decisions] if self._reads_decisions else []
        await ensure_topics(self._cluster, required=[*topics.inputs, *outputs])
        async with AsyncExitStack() as resources:
            producer = await resources.enter_async_context(connections.producer(self._cluster))
            for topic in topics.inputs:
                await producer.partitions_for(topic)
            if self._reads_decisions:
                await resources.enter_async_context(self._listening())
            self._producer, self._resources = producer, resources.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._producer = None
        await self._resources.aclose()

    async def publish(
        self, utterance: Turn, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> None:
        """Return once Kafka has the utterance. It expires after `timeout`, unless it has an `expires_at`."""
        checked = self._checked(utterance, timeout)
        async with self._within(timeout, f"Kafka did not take {checked.id!r}"):
            await self._send(checked, headers)

    async def route(
        self, utterance: Turn, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> Decision:
        """Publish, and return the first live decision with the utterance's id, or raise `TimedOut`."""
        if self._listener is None:
            raise CallrouteError("`route` needs an open client that was made without decisions=False")
        checked = self._checked(utterance, timeout)
        answer: asyncio.Future[Decision] = asyncio.get_running_loop().create_future()
        listener, key, waiter = self._listener, checked.key.encode(), (checked.id, answer)
        self._waiting.setdefault(key, []).append(waiter)
        try:
            async with self._within(timeout, f"no decision came for {checked.id!r}"):
                if not listener.done():
                    await self._send(checked, headers)
                    either: list[asyncio.Future[Any]] = [answer, listener]
                    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if answer.done():
                    return answer.result()
                raise (not listener.cancelled() and listener.exception()) or CallrouteError(
                    "the client closed"
                )
        finally:
            self._waiting[key].remove(waiter)
            if not self._waiting[key]:
                del self._waiting[key]

    def _checked(self, utterance: Turn, timeout: float) -> Utterance:
        """A copy that has met a worker's checks, with any payload read into `nbest` so that it is masked."""
        if isinstance(utterance, Mapping) and not self._reader.format:
            utterance = _as_message(utterance)
        checked = self._reader.read(codec.encode_given(utterance))
        if checked.expires_at is None:
            checked.expires_at = time.time() + timeout
        return checked

    async def _send(self, utterance: Utterance, headers: Sequence[Header]) -> None:
        if self._producer is None:
            raise CallrouteError("the client is not open; use it in a `with` block")
        with Deliveries(self._producer) as deliveries:
            await deliveries.send(
                utterance.key, messages(utterance, self._cluster.topics, self._words), headers
            )
            await deliveries.settle()

    @asynccontextmanager
    async def _within(self, seconds: float, failure: str) -> AsyncIterator[None]:
        with connections.explained(self._cluster):
            try:
                async with asyncio.timeout(seconds):
                    yield
            except TimeoutError:
                raise TimedOut(f"{failure} within {seconds:g} s") from None

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[None]:
        topic = self._cluster.topics.decisions
        partitions = await spans.partitions_of(self._cluster, [topic], required=topic)
        options = {"auto_offset_reset": "earliest", "metadata_max_age_ms": _METADATA_MS}
        async with connections.consumer(self._cluster, **options) as consumer:
            # Knowing where the topic ends before anything is sent, we cannot miss an answer.
            consumer.assign(partitions)
            async with self._within(connections.REQUEST_SECONDS, f"the end of {topic} was not found"):
                spans.start_at(consumer, await consumer.end_offsets(partitions))
            self._listener = listener = asyncio.create_task(self._listen(consumer))
            try:
                yield
            finally:
                self._listener = None
                listener.cancel()
                await asyncio.gather(listener, return_exceptions=True)

    async def _listen(self, consumer: AIOKafkaConsumer) -> None:
        while True:
            for records in (await consumer.getmany(timeout_ms=1000)).values():
                for record in records:
                    if record.key in self._waiting:
                        self._answer(record)
            await _follow_added_partitions(consumer, self._cluster.topics.decisions)
            await asyncio.sleep(0)

    def _answer(self, record: ConsumerRecord) -> None:
        if find(record.headers, REPLAY) is not None:
            return
        try:
            decision = codec.decode(record.value or b"", Decision)
        except InvalidMessage:
            return
        for id, answer in self._waiting[record.key]:
            if id == decision.id and not answer.done():
                answer.set_result(decision)


class Client:
    """`AsyncClient` for blocking code, as a context manager. Any number of threads may share one."""

    def __init__(
        self,
        cluster: Cluster | str,
        *,
        words: Words = "masked",
        decisions: bool = True,
        reader: Reader | None = None,
    ) -> None:
        self._client = AsyncClient(cluster, words=words, decisions=decisions, reader=reader)
        self._loop: asyncio.AbstractEventLoop | None = None

    def __enter__(self) -> Self:
        running = threading.Event()

        async def serve() -> None:
            self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
            running.set()
            await self._closing.wait()

        self._thread = threading.Thread(target=asyncio.run, args=(serve(),), name="callroute", daemon=True)
        self._thread.start()
        running.wait()
        try:
            self._call(self._client.__aenter__())
        except BaseException:
            self._end_thread()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._call(self._client.__aexit__())
        finally:
            self._end_thread()

    def publish(
        self, utterance: Turn, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> None:
        """Return once Kafka has the utterance. It expires after `timeout`, unless it has an `expires_at`."""
        self._call(self._client.publish(utterance, timeout=timeout, headers=headers))

    def route(
        self, utterance: Turn, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> Decision:
        """Publish, and return the first live decision with the utterance's id, or raise `TimedOut`."""
        return self._call(self._client.route(utterance, timeout=timeout, headers=headers))

    def _call(self, work: Coroutine[Any, Any, Result]) -> Result:
        if self._loop is None:
            work.close()
            raise CallrouteError("the client is not open; use it in a `with` block")
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _end_thread(self) -> None:
        loop, self._loop = self._loop, None
        if loop:
            loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()


async def _follow_added_partitions(consumer: AIOKafkaConsumer, topic: str) -> None:
    """A subscription would jump to the end of every partition, past answers that callers are waiting for."""
    count = len(consumer.partitions_for_topic(topic) or ())
    if count > len(consumer.assignment()):
        starts = {TopicPartition(topic, number): 0 for number in range(count)}
        starts |= {partition: await consumer.position(partition) for partition in consumer.assignment()}
        spans.start_at(consumer, starts)


def _as_message(turn: Mapping[str, Any]) -> Mapping[str, Any]:
    # A `reference` is a label, which is not published.
    if has_stray_words(turn.keys() - {"reference"}):
        raise InvalidMessage("the words are not in `nbest`; a recogniser's own output goes in `payload`")
    # A recogniser's response is often still bytes, which JSON would carry as base64.
    payload = turn.get("payload")
    return {**turn, "payload": codec.as_text(payload)} if isinstance(payload, bytes) else turn
