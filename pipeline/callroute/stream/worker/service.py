"""One worker process, from its first connection to its exit: probes, signals, model cards and health."""

import asyncio
import gc
import os
import signal
import time
from collections.abc import Coroutine
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

import structlog

from callroute.errors import BrokerError
from callroute.runtime import probes
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import LiveRouter
from callroute.stream import connections, permissions
from callroute.stream.cluster import Cluster
from callroute.stream.model_cards import publish_cards
from callroute.stream.sending import sending
from callroute.stream.topics import ensure_topics
from callroute.stream.worker import WorkerSettings
from callroute.stream.worker.agents import Agents
from callroute.stream.worker.new_group import pass_old_traffic
from callroute.stream.worker.shadow import shadowing

CHECK_SECONDS = 0.1
# New objects between collections: few enough that one takes about a millisecond.
GC_THRESHOLD = 4_000
QUIET_SECONDS = 1.0
UNREADY_SECONDS = 5.0
STOP_SECONDS = 5.0

log = structlog.get_logger(__name__)


class Worker:
    """`run` returns after SIGTERM or SIGINT, and raises when the worker cannot go on."""

    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._metrics = Metrics()
        self._live = LiveRouter(settings.router, self._metrics, warm=False)
        self._stopping = asyncio.Event()
        self._in_touch_at: float | None = None

    async def run(self) -> None:
        settings, cluster = self._settings, self._settings.cluster
        # A first start spends long compiling kernels, which a wrong address should not wait for.
        await connections.reach(cluster)
        self._live.current.warm()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._stopping.set)
        async with AsyncExitStack() as stack:
            enter = stack.enter_async_context
            routes = probes.routes(self._metrics.registry, ready=self._unready)
            url = await enter(probes.serve(routes, settings.metrics_host, settings.metrics_port))
            await ensure_topics(cluster, settings.partitions)
            if settings.forwarding and not await _may_forward(cluster):
                log.warning(
                    "not forwarding: this user may not write to the inputs", topics=cluster.topics.inputs
                )
                settings = replace(settings, forwarding=False)
            if not settings.from_beginning:
                await pass_old_traffic(settings)
            outputs = [cluster.topics.decisions, cluster.topics.dead_letters, *cluster.topics.inputs]
            sender = await enter(sending(cluster, outputs, settings.broker_patience))
            shadow = await enter(shadowing(settings, self._metrics)) if settings.shadow_model else None
            agents = Agents(settings, self._live, self._metrics, sender, shadow)
            # The model and the libraries last for ever, and a batch is freed whole: spare the collector both.
            gc.freeze()
            gc.set_threshold(GC_THRESHOLD)
            await self._serve(agents, url)
        log.info("stopped")

    async def _serve(self, agents: Agents, url: str) -> None:
        duties: list[Coroutine[Any, Any, Any]] = [
            self._run_app(agents),
            self._watch_health(agents, url),
            publish_cards(self._settings.cluster, self._live),
            self._stopping.wait(),
        ]
        tasks = [asyncio.create_task(duty) for duty in duties]
        failure = agents.app.failure
        try:
            done, _ = await asyncio.wait([failure, *tasks], return_when=asyncio.FIRST_COMPLETED)
            if failure.done():
                raise failure.result()
            for task in done:
                task.result()
            await agents.hand_over()
        finally:
            self._stopping.set()
            for task in tasks:
                task.cancel()
            # Leaving the group lets the others take over at once, but a broker that is away must not keep us.
            await asyncio.wait([asyncio.create_task(agents.app.stop())], timeout=STOP_SECONDS)

    async def _run_app(self, agents: Agents) -> None:
        await agents.app.start()
        await agents.app.wait_until_stopped()
        raise agents.app.crash_reason or RuntimeError("Faust stopped by itself")

    async def _watch_health(self, agents: Agents, url: str) -> None:
        started = time.monotonic()
        reported: dict[Any, int] = {}
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            if _in_touch(agents):
                if self._in_touch_at is None:
                    log.info("ready", model=self._live.current.card.model, metrics=url, pid=os.getpid())
                self._in_touch_at = time.monotonic()
            elif time.monotonic() - (self._in_touch_at or started) > self._settings.broker_patience:
                raise BrokerError(
                    f"Kafka at {self._settings.cluster.broker} has served the group {self._settings.group} "
                    f"nothing for {self._settings.broker_patience:g} seconds"
                )
            reported = self._report(agents, reported)

    def _report(self, agents: Agents, reported: dict[Any, int]) -> dict[Any, int]:
        progress = agents.last_fetch.progress if agents.last_fetch else {}
        lags = {partition: max(0, end - at) for partition, (at, end) in progress.items() if end is not None}
        for partition in reported.keys() - lags.keys():
            self._metrics.lag.remove(*partition)
        for partition, lag in lags.items() - reported.items():
            self._metrics.lag.labels(*partition).set(lag)
        self._metrics.held.set(sum(map(len, agents.intake.sides.values())) if agents.intake else 0)
        return lags

    def _unready(self) -> str | None:
        if self._stopping.is_set():
            return "stopping"
        if self._in_touch_at is None:
            return "joining the consumer group"
        if time.monotonic() - self._in_touch_at > UNREADY_SECONDS:
            return "not reading from Kafka"
        return None


async def _may_forward(cluster: Cluster) -> bool:
    if cluster.topics.frames is None:
        return True
    async with connections.admin(cluster) as admin:
        allowed = await permissions.on_topics(admin, cluster.topics.inputs)
    return all(operations is None or "Write" in operations for operations in allowed.values())


def _in_touch(agents: Agents) -> bool:
    """Whether fetches are being answered and handled, or else there are more workers than partitions."""
    if agents.intake is None:
        return False
    if agents.intake.idle:
        return agents.app.consumer.has_coordinator
    answered_at = max(agents.last_fetch.answered_at.values()) if agents.last_fetch else 0.0
    return time.time() - max(answered_at, agents.sent_at) < QUIET_SECONDS
