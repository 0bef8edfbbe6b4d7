"""Decides the gateway's turns, and accounts for each. Requests that arrive together are scored together."""

import asyncio
import time

from aiohttp import web

from callroute.errors import InvalidMessage
from callroute.messages import Decision, Utterance
from callroute.router import Router
from callroute.runtime.deciding import decide_each
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import LiveRouter
from callroute.stream import headers
from callroute.web.gateway.parsing import unreadable
from callroute.web.gateway.publishing import Publisher

_Waiting = list[tuple[Utterance, asyncio.Future[Decision]]]

LARGEST_BATCH = 256


class Decider:
    """Every decision that it gives is counted, and published if there is a publisher.

    `started` is the `time.perf_counter` at which the whole request had arrived.
    """

    def __init__(self, live: LiveRouter, metrics: Metrics, publisher: Publisher | None) -> None:
        self._live, self._metrics, self._publisher = live, metrics, publisher
        self._waiting: _Waiting = []

    @property
    def router(self) -> Router:
        return self._live.current

    async def decide(self, request: web.Request, utterance: Utterance, started: float) -> Decision:
        """Gathers the utterances of one turn of the event loop, and decides them at the start of the next."""
        loop = asyncio.get_running_loop()
        if not self._waiting or len(self._waiting) == LARGEST_BATCH:
            self._waiting = []
            loop.call_soon(self._flush, self._waiting)
        answer: asyncio.Future[Decision] = loop.create_future()
        self._waiting.append((utterance, answer))
        decision = await answer
        self._record(request, utterance, decision, started)
        return decision

    def refuse(self, request: web.Request, error: InvalidMessage, started: float) -> Decision:
        """For a turn that could not be read, of which only the sender is known."""
        decision = self.router.refuse(unreadable(request, error), "invalid")
        self._record(request, None, decision, started)
        return decision

    def _flush(self, batch: _Waiting) -> None:
        if batch is self._waiting:
            self._waiting = []
        router, now, due = self._live.current, time.time(), []
        for utterance, answer in batch:
            if answer.cancelled():
                continue
            if utterance.expires_at is not None and utterance.expires_at < now:
                answer.set_result(router.refuse(utterance, "expired"))
            else:
                due.append((utterance, answer))
        for (_, answer), result in zip(due, decide_each(router, [each for each, _ in due]), strict=True):
            if isinstance(result, Exception):
                answer.set_exception(result)
            else:
                answer.set_result(result)

    def _record(
        self, request: web.Request, utterance: Utterance | None, decision: Decision, started: float
    ) -> None:
        latency = time.perf_counter() - started
        self._metrics.decided([decision], [latency])
        if self._publisher:
            trace = headers.passed_on(
                (name.decode("latin-1").lower(), value) for name, value in request.raw_headers
            )
            # Masking takes time, which the answer need not wait for.
            asyncio.get_running_loop().call_soon(
                self._publisher.answered, utterance, decision, latency, trace
            )
