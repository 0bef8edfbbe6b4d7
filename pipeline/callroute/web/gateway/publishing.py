"""Tells Kafka what the gateway heard and answered, without ever making a caller wait."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, get_args

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.language.masking import warm_masking
from callroute.messages import Decision, Outcome, Utterance
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import LiveRouter
from callroute.storage.redaction import Redaction
from callroute.stream import headers
from callroute.stream.cluster import Cluster
from callroute.stream.outbox import DropCause, Outbox
from callroute.stream.records import messages
from callroute.stream.sending import Record


class Publisher:
    """Calls and outcomes each have an outbox, so that one topic's trouble holds up no other."""

    def __init__(self, cluster: Cluster, buffer_bytes: int, live: LiveRouter, metrics: Metrics) -> None:
        self._topics = topics = cluster.topics
        self._live = live
        warm_masking()  # so that no caller waits while masking reads its data
        self._calls = Outbox(cluster, [topics.nbest, topics.decisions], buffer_bytes, self._count_drop)
        self._outcomes = Outbox(cluster, [topics.outcomes], buffer_bytes, self._count_drop)
        self._outboxes = {"calls": self._calls, "outcomes": self._outcomes}

        self._dropped = metrics.counter("gateway_dropped", "Messages that Kafka will never get.", "cause")
        for cause in get_args(DropCause):
            self._dropped.labels(cause)
        held = metrics.gauge("gateway_buffer_bytes", "What is waiting to be published.", "buffer")
        failing = metrics.gauge("gateway_publish_failing", "1 while Kafka is not taking messages.", "buffer")

        def report(name: str, outbox: Outbox) -> None:
            held.labels(name).set_function(lambda: outbox.held_bytes)
            failing.labels(name).set_function(lambda: outbox.failing)

        for name, outbox in self._outboxes.items():
            report(name, outbox)

    def senders(self) -> list[Coroutine[Any, Any, None]]:
        """Each publishes until it is cancelled, and then drains its outbox."""
        return [_send(outbox) for outbox in self._outboxes.values()]

    def answered(
        self, utterance: Utterance | None, decision: Decision, latency: float, trace: list[headers.Header]
    ) -> None:
        """Publish a turn, or only its answer when the request was unreadable."""
        key, now = (decision.call_id or decision.id).encode(), _now_ms()
        marked, timed = [*trace, (headers.DECIDED, b"gateway")], [*trace, headers.latency(latency)]
        heard = self._heard(utterance) if utterance else []
        self._calls.put(
            *(Record(topic, key, value, marked, now) for topic, value in heard),
            Record(self._topics.decisions, key, codec.encode(decision), timed, now),
        )

    def outcome(self, outcome: Outcome) -> bool:
        """False when there is no room for it."""
        record = Record(self._topics.outcomes, outcome.key.encode(), codec.encode(outcome), [], _now_ms())
        return self._outcomes.put(record)

    def _heard(self, utterance: Utterance) -> list[tuple[str, bytes]]:
        # The turn has its decision, so with `--words none` nothing downstream needs what was said.
        router = self._live.current
        utterance = Redaction(router.words, router.patterns).utterance(utterance)
        try:
            # Frames stay inline: on their own topic, a worker would hold them for an utterance that it skips.
            return messages(utterance, self._topics._replace(frames=None), "plain")
        except InvalidMessage:
            self._count_drop("refused", 1)
            return []

    def _count_drop(self, cause: DropCause, count: int) -> None:
        self._dropped.labels(cause).inc(count)


async def _send(outbox: Outbox) -> None:
    async with outbox.sending():
        await asyncio.Event().wait()


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
