"""The learner as a process: it follows the topics into its store, and runs a round when one is due."""

import asyncio
import dataclasses
import fcntl
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from msgspec import UNSET
from msgspec.structs import replace

from callroute import codec
from callroute.errors import BrokerError, CallrouteError, InvalidMessage
from callroute.learning import history
from callroute.learning.learner import Learner, Report
from callroute.learning.settings import LearnerSettings
from callroute.learning.store import Arrival, Store
from callroute.messages import Decision, Utterance
from callroute.runtime import probes
from callroute.runtime.metrics import Metrics
from callroute.storage.redaction import Redaction
from callroute.stream import connections, headers, spans
from callroute.stream.cluster import Cluster
from callroute.stream.outbox import Outbox
from callroute.stream.records import Message, read_message, time_of
from callroute.stream.sending import Record
from callroute.stream.topics import describe_topics

POLL_SECONDS = 0.5
RETRY_SECONDS = (1, 2, 5, 15, 60, 300)
_DAY_SECONDS = 24 * 3600
_HISTORY_BYTES = 4_000_000
_GAUGES = {
    "failing": "1 while the learner cannot read, store or finish a round.",
    "paused": "1 while learning is paused.",
    "stored_calls": "Turns in the learner's store.",
    "hang_ups": "Recent calls that were asked to confirm, and never answered.",
    "unknown_outcomes": "Recent outcomes that name no route.",
    "proven": "1 when the serving model's misroute rate is proven, and 0 when it is an estimate.",
    "misroute_rate": "The measured share of the serving model's accepted calls that are wrong.",
    "promised_rate": "The misroute rate that was asked for.",
    "audit_share": "The share of sure calls that the serving model confirms all the same.",
}

log = structlog.get_logger(__name__)


class Service:
    """Reading and rounds take turns. It joins no consumer group, so a long round upsets nobody."""

    def __init__(self, settings: LearnerSettings, cluster: Cluster, store: Store) -> None:
        # The files are read again in every round, and each notice is worth logging only once.
        notify = cache(lambda notice: log.warning("file", note=notice))
        settings = dataclasses.replace(settings, files=dataclasses.replace(settings.files, notify=notify))
        self._settings, self._cluster, self._store = settings, cluster, store
        self._learner = Learner(settings, store)
        self._outbox = Outbox(cluster, [cluster.topics.learning], _HISTORY_BYTES)
        self._fault: str | None = "starting"
        self._failures = 0
        self._retry_round_at = 0.0
        self._metrics = metrics = Metrics()
        self._rounds = metrics.counter("learner_rounds", "Rounds of learning.", "result")
        self._unreadable = metrics.counter("learner_unreadable", "Messages that could not be read.")
        self._gauges = {name: metrics.gauge(f"learner_{name}", text) for name, text in _GAUGES.items()}
        self._gauges["failing"].set_function(lambda: bool(self._failures or self._fault))
        for result in ("released", "kept", "failed"):
            self._rounds.labels(result)

    async def run(self, host: str, port: int) -> None:
        """Until cancelled. A mistake in the settings raises at once; later faults are logged and outlived."""
        with _alone_in(self._store.folder):
            self._learner.adopt()
            async with connections.admin(self._cluster):
                pass
            routes = probes.routes(self._metrics.registry, ready=lambda: self._fault)
            async with probes.serve(routes, host, port) as url, self._outbox.sending():
                log.info("listening", url=url, store=str(self._store.folder))
                self._publish()
                while True:
                    try:
                        await self._follow()
                    except (CallrouteError, OSError) as error:
                        cause = (
                            str(error) if isinstance(error, CallrouteError) else connections.describe(error)
                        )
                        if cause != self._fault:
                            log.error("cannot follow the traffic", cause=cause)
                        self._fault = cause
                    await asyncio.sleep(RETRY_SECONDS[0])

    async def _follow(self) -> None:
        """Start from the store's own offsets, so that whatever could not be stored is read again."""
        async with connections.admin(self._cluster) as admin, spans.consumer(self._cluster) as consumer:
            while True:
                self._prune()
                partitions = await self._partitions(admin)
                ends = await spans.offsets_at(consumer, dict.fromkeys(partitions, math.inf))
                if set(partitions) != consumer.assignment():
                    spans.start_at(consumer, await self._starts(consumer, ends))
                async for batch in spans.read_to(consumer, ends):
                    await asyncio.to_thread(self._keep, batch)
                self._fault = None
                self._gauges["paused"].set(self._store.state.paused)
                self._gauges["stored_calls"].set(self._store.size)
                if time.monotonic() >= self._retry_round_at and self._learner.is_due():
                    await self._run_round()
                await asyncio.sleep(POLL_SECONDS)

    async def _partitions(self, admin: AIOKafkaAdminClient) -> list[TopicPartition]:
        topics = self._cluster.topics
        states = await describe_topics(admin, [*topics.inputs, topics.decisions, topics.outcomes])
        for name in (topics.nbest, topics.decisions):
            if not states[name].partitions:
                raise BrokerError(f"the topic {name} does not exist yet, or is not ours to read")
        return [TopicPartition(name, at) for name, state in states.items() for at in range(state.partitions)]

    async def _starts(self, consumer: AIOKafkaConsumer, ends: spans.Offsets) -> spans.Offsets:
        starts = await spans.offsets_at(consumer, dict.fromkeys(ends, self._oldest()))
        spans.start_at(consumer, starts)
        stored = {name: spans.Bookmark(*last) for name, last in self._store.state.bookmarks.items()}
        for each, start in starts.items():
            last = stored.get(_name(each))
            if last and start <= last.offset and await spans.still_holds(consumer, each, last):
                starts[each] = last.offset + 1
        return starts

    def _keep(self, batch: list[ConsumerRecord]) -> None:
        arrivals, now, redaction = [], time.time(), Redaction.under("masked", self._settings.router.policy)
        for record in batch:
            if record.value and not headers.has(record.headers, headers.REPLAY):
                try:
                    message = read_message(record, self._cluster.topics, self._settings.files.reader)
                    arrivals.append(Arrival(time_of(record, now), _keepable(message, redaction)))
                except InvalidMessage:
                    self._unreadable.inc()
        self._store.add(arrivals, {_name(record): spans.Bookmark.of(record) for record in batch})
        self._prune()

    def _oldest(self) -> float:
        return time.time() - self._settings.retention_days * _DAY_SECONDS

    def _prune(self) -> None:
        self._store.prune(self._oldest(), self._settings.kept_turns)

    async def _run_round(self) -> None:
        try:
            report = await asyncio.to_thread(self._learner.run_round)
        except Exception as error:
            # Whatever went wrong, the serving model is whole, and traffic is still kept.
            expected = isinstance(error, CallrouteError | OSError)
            log.error("round failed", **({"cause": str(error)} if expected else {"exc_info": error}))
            self._rounds.labels("failed").inc()
            wait = RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
            self._retry_round_at = time.monotonic() + wait
            self._failures += 1
        else:
            self._failures = 0
            self._tell(report)
            self._publish()

    def _tell(self, report: Report) -> None:
        latest = report.round
        self._gauges["hang_ups"].set(report.hang_ups)
        self._gauges["unknown_outcomes"].set(report.unknown_labels)
        self._rounds.labels("released" if report.released else "kept").inc()
        for note in report.notes:
            log.warning("round", note=note)
        log.info(
            "round", model=latest.model, proven=latest.proven, evidence=latest.evidence, note=latest.note
        )

    def _publish(self) -> None:
        so_far = self._store.state.history
        for latest in so_far.rounds[-1:]:
            self._gauges["proven"].set(latest.proven)
            self._gauges["misroute_rate"].set(math.nan if latest.misroutes is None else latest.misroutes)
            self._gauges["promised_rate"].set(latest.misroute_rate)
            self._gauges["audit_share"].set(latest.audit_share)
        now = int(time.time() * 1000)
        self._outbox.put(Record(self._cluster.topics.learning, history.KEY, codec.encode(so_far), [], now))


def _keepable(message: Message, redaction: Redaction) -> Message:
    """Masked, and with no words but the utterance's."""
    if isinstance(message, Decision):
        return replace(message, words=[], supporting=[], unknown=[], prompt=None)
    if isinstance(message, Utterance):
        return redaction.utterance(replace(message, route=UNSET, reference=None, picked=False))
    return message


def _name(place: TopicPartition | ConsumerRecord) -> str:
    return f"{place.topic}:{place.partition}"


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when the process ends, however it ends."""
    path = folder / "learner.lock"
    path.touch(0o600)
    with path.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CallrouteError(f"another learner is using {folder}") from None
        yield
