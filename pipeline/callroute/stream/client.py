"""For a recogniser's process: publish an utterance with its frames, and await its decision if you wish.

    with Client("127.0.0.1:9092") as client:
        decision = client.route({"id": "c17:0", "nbest": [{"text": "i lost my card"}]})

Importing this module loads none of the numeric stack.
"""

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, Self, TypeVar

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from callroute import codec
from callroute.errors import BrokerError, CallrouteError, InvalidMessage
from callroute.language.masking import own_patterns, warm_masking
from callroute.messages import Decision, Utterance
from callroute.recognisers import Reader
from callroute.settings import Words
from callroute.stream import connections, registry, spans
from callroute.stream.cluster import Cluster
from callroute.stream.headers import REPLAY, Header, has, time_to_live
from callroute.stream.records import messages
from callroute.stream.sending import Record, Sender, sending
from callroute.stream.topics import ensure_topics

UtteranceLike = Utterance | Mapping[str, Any]
Result = TypeVar("Result")

DEFAULT_TIMEOUT = 10.0
# Answers on a partition that an operator has just added are up to this late.
_METADATA_MS = 2_000
_NOT_OPEN = "the client is not open; use it in a `with` block"


class TimedOut(CallrouteError, TimeoutError):
    """Kafka did not take an utterance in time, or no worker answered it."""


class AsyncClient:
    """An async context manager, for any number of calls at once.

    `cluster` is a `Cluster` or just `HOST:PORT`. With `decisions=False` the client only publishes, and so
    neither reads the decisions topic nor needs the right to. `reader` says how payloads are read, and
    `secrets` are regular expressions for more to mask, as in a policy.
    """

    def __init__(
        self,
        cluster: Cluster | str,
        *,
        words: Words = "masked",
        decisions: bool = True,
        reader: Reader | None = None,
        secrets: Sequence[str] = (),
    ) -> None:
        self._cluster = Cluster(cluster) if isinstance(cluster, str) else cluster
        self._words = words
        self._patterns = own_patterns(secrets)
        self._reads_decisions = decisions
        self._reader = reader or Reader()
        self._sender: Sender | None = None
        self._listener: asyncio.Task[None] | None = None
        # By Kafka key, so that the decisions of other calls need no decoding.
        self._waiting: dict[bytes, list[tuple[str, asyncio.Future[Decision]]]] = {}

    async def __aenter__(self) -> Self:
        topics = self._cluster.topics
        outputs = [topics.decisions] if self._reads_decisions else []
        await ensure_topics(self._cluster, required=[*topics.inputs, *outputs])
        if self._words != "plain":
            await asyncio.to_thread(warm_masking)  # so that the first caller does not wait for it
        async with AsyncExitStack() as resources:
            sender = await resources.enter_async_context(sending(self._cluster, topics.inputs))
            if self._reads_decisions:
                await resources.enter_async_context(self._listening())
            self._sender, self._resources = sender, resources.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._sender = None
        await self._resources.aclose()

    async def publish(
        self, utterance: UtteranceLike, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> None:
        """Return once Kafka has the utterance. It expires after `timeout`, unless it has an `expires_at`."""
        checked = self._checked(utterance)
        async with self._within(timeout, f"Kafka did not take {checked.id!r}"):
            await self._send(checked, timeout, headers)

    async def route(
        self, utterance: UtteranceLike, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> Decision:
        """Publish, and return the first live decision with the utterance's id, or raise `TimedOut`."""
        if self._listener is None:
            raise CallrouteError("`route` needs an open client that was made without decisions=False")
        checked = self._checked(utterance)
        answer: asyncio.Future[Decision] = asyncio.get_running_loop().create_future()
        listener, key, waiter = self._listener, checked.key.encode(), (checked.id, answer)
        self._waiting.setdefault(key, []).append(waiter)
        try:
            async with self._within(timeout, f"no decision came for {checked.id!r}"):
                if not listener.done():
                    await self._send(checked, timeout, headers)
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

    def _checked(self, utterance: UtteranceLike) -> Utterance:
        """A copy that has met a worker's checks, with any payload read into `nbest` so that it is masked."""
        if isinstance(utterance, Mapping) and not self._reader.format:
            utterance = _as_message(utterance)
        return self._reader.read(codec.encode_given(utterance))

    async def _send(self, utterance: Utterance, timeout: float, headers: Sequence[Header]) -> None:
        if self._sender is None:
            raise CallrouteError(_NOT_OPEN)
        if utterance.expires_at is None:
            # Workers go by the header, which needs no clock of ours. The field is for every other reader.
            utterance.expires_at, headers = time.time() + timeout, [*headers, time_to_live(timeout)]
        values = messages(utterance, self._cluster.topics, self._words, self._patterns)
        await self._sender.send(
            Record(topic, utterance.key.encode(), value, headers) for topic, value in values
        )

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
        options: dict[str, Any] = {"auto_offset_reset": "earliest", "metadata_max_age_ms": _METADATA_MS}
        # Only our own answers are worth unwrapping.
        options["value_deserializer"], self._unwrapper = None, registry.Unwrapper(self._cluster.registry)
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
        if has(record.headers, REPLAY):
            return
        waiting = [(id, answer) for id, answer in self._waiting[record.key] if not answer.done()]
        try:
            value = self._unwrapper.unwrap(record.value)
            if fault := registry.fault_of(value):
                raise BrokerError(f"cannot read a decision: {fault}")
            decision = codec.decode(value or b"", Decision)
        except InvalidMessage:
            return
        except BrokerError as error:
            for _, answer in waiting:
                answer.set_exception(error)
            return
        for id, answer in waiting:
            if id == decision.id:
                answer.set_result(decision)


class Client:
    """`AsyncClient` for blocking code, as a context manager. Any number of threads may share one.

    A process that is forked from one with an open client may go on using it, and connects at its first call.
    """

    def __init__(
        self,
        cluster: Cluster | str,
        *,
        words: Words = "masked",
        decisions: bool = True,
        reader: Reader | None = None,
        secrets: Sequence[str] = (),
    ) -> None:
        self._make = partial(
            AsyncClient, cluster, words=words, decisions=decisions, reader=reader, secrets=secrets
        )
        self._open = False
        # By process id. A child keeps its parent's, since to free them would close the parent's connections.
        self._threads = {os.getpid(): _ClientThread(self._make())}

    def __enter__(self) -> Self:
        self._own_thread().start()
        self._open = True
        return self

    def __exit__(self, *_: object) -> None:
        self._open = False
        self._own_thread().stop()

    def publish(
        self, utterance: UtteranceLike, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> None:
        """Return once Kafka has the utterance. It expires after `timeout`, unless it has an `expires_at`."""
        self._call(lambda client: client.publish(utterance, timeout=timeout, headers=headers))

    def route(
        self, utterance: UtteranceLike, *, timeout: float = DEFAULT_TIMEOUT, headers: Sequence[Header] = ()
    ) -> Decision:
        """Publish, and return the first live decision with the utterance's id, or raise `TimedOut`."""
        return self._call(lambda client: client.route(utterance, timeout=timeout, headers=headers))

    def _call(self, work: Callable[[AsyncClient], Coroutine[Any, Any, Result]]) -> Result:
        if not self._open:
            raise CallrouteError(_NOT_OPEN)
        thread = self._own_thread()
        thread.start()
        return thread.run(work(thread.client))

    def _own_thread(self) -> "_ClientThread":
        pid = os.getpid()
        return self._threads.get(pid) or self._threads.setdefault(pid, _ClientThread(self._make()))


class _ClientThread:
    """An `AsyncClient` on an event loop of its own."""

    def __init__(self, client: AsyncClient) -> None:
        self.client = client
        self._changing = threading.Lock()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Connect, unless that is done."""
        running = threading.Event()

        async def serve() -> None:
            self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
            running.set()
            await self._closing.wait()

        with self._changing:
            if self._thread:
                return
            self._thread = threading.Thread(
                target=asyncio.run, args=(serve(),), name="callroute", daemon=True
            )
            self._thread.start()
            running.wait()
            try:
                self.run(self.client.__aenter__())
            except BaseException:
                self._end(self._thread)
                raise

    def stop(self) -> None:
        with self._changing:
            if self._thread:
                try:
                    self.run(self.client.__aexit__())
                finally:
                    self._end(self._thread)

    def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _end(self, thread: threading.Thread) -> None:
        self._thread = None
        self._loop.call_soon_threadsafe(self._closing.set)
        thread.join()


async def _follow_added_partitions(consumer: AIOKafkaConsumer, topic: str) -> None:
    """A subscription would jump to the end of every partition, past answers that callers are waiting for."""
    count = len(consumer.partitions_for_topic(topic) or ())
    if count > len(consumer.assignment()):
        starts = {TopicPartition(topic, number): 0 for number in range(count)}
        starts |= {partition: await consumer.position(partition) for partition in consumer.assignment()}
        spans.start_at(consumer, starts)


def _as_message(turn: Mapping[str, Any]) -> Mapping[str, Any]:
    # A recogniser's response is often still bytes, which JSON would carry as base64.
    payload = turn.get("payload")
    return {**turn, "payload": codec.as_text(payload)} if isinstance(payload, bytes) else turn
