"""The gateway's routes, and the process that serves them."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from http import HTTPStatus

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from callroute.errors import CallrouteError, InvalidMessage, MissingExtra
from callroute.recognisers import Reader
from callroute.runtime import probes
from callroute.runtime.deciding import warning_of_channel
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import LiveRouter
from callroute.runtime.running import in_background
from callroute.runtime.settings import PhoneSettings, ServerSettings
from callroute.settings import RouterSettings
from callroute.stream.cluster import Cluster
from callroute.stream.model_cards import publish_cards
from callroute.web import server
from callroute.web.gateway import openapi, parsing, responses
from callroute.web.gateway.bodies import Bodies, Refusal, status_of
from callroute.web.gateway.deciding import Decider
from callroute.web.gateway.phone.any_ivr import AnyIvr
from callroute.web.gateway.phone.lex import Lex
from callroute.web.gateway.phone.line import Line
from callroute.web.gateway.publishing import Publisher

log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class GatewaySettings:
    """With a `cluster` the gateway also publishes, holding up to `buffer_bytes` while Kafka is away."""

    router: RouterSettings
    server: ServerSettings
    reader: Reader = field(default_factory=Reader)
    cluster: Cluster | None = None
    buffer_bytes: int = 64_000_000
    phone: PhoneSettings = field(default_factory=PhoneSettings)


class Gateway:
    """Decides in this process, so that it answers whether or not Kafka does."""

    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self.metrics = Metrics()
        self._refusals = self.metrics.counter("gateway_refusals", "Requests that were refused.", "status")
        self._reader = warning_of_channel(settings.reader)
        self._live = LiveRouter(settings.router, self.metrics)
        self._bodies = Bodies()
        self._publisher = None
        if settings.cluster:
            self._publisher = Publisher(settings.cluster, settings.buffer_bytes, self._live, self.metrics)
        self._decider = Decider(self._live, self.metrics, self._publisher)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        """Answer while the block runs, and give the URL. Leaving finishes requests, then publishing."""
        app, cluster = self._app(), self._settings.cluster
        watching = publish_cards(cluster, self._live) if cluster else self._live.watch()
        async with (
            in_background(watching, *(self._publisher.senders() if self._publisher else ())),
            server.serve(app, self._settings.server, auto_decompress=False) as url,
        ):
            log.info("listening", url=url, model=self._live.current.card.model)
            yield url

    async def run(self) -> None:
        """Answer until cancelled."""
        async with self.serving():
            # A full collection that walked every imported module would pause the callers.
            gc.freeze()
            await asyncio.Event().wait()

    def _app(self) -> web.Application:
        description = openapi.document()

        async def describe(_: web.Request) -> web.Response:
            return server.json_response(description)

        app, line = web.Application(middlewares=[self._refusing]), Line(self._decider)
        app.router.add_post("/v1/route", self._route)
        app.router.add_post("/v1/outcome", self._outcome)
        app.router.add_get("/openapi.json", describe)
        app.add_routes(probes.routes(self.metrics.registry))
        app.add_routes(AnyIvr(line, self._bodies, self._reader).routes())
        app.add_routes(Lex(line, self._bodies, has_token=bool(self._settings.server.token)).routes())
        app.add_routes(signed := self._signed_routes(line))
        app[server.SIGNED_PATHS] = frozenset(route.path for route in signed)
        return app

    def _signed_routes(self, line: Line) -> list[web.RouteDef]:
        """Those of the platforms that sign their requests, each of which needs its maker's library."""
        phone, routes = self._settings.phone, []
        if (phone.twilio_token or phone.jambonz_secret) and not self._live.current.policy_file:
            raise CallrouteError("answering a phone line needs --policy; `callroute policy` writes one")
        if phone.twilio_token:
            try:
                from callroute.web.gateway.phone.twilio import Twilio
            except ModuleNotFoundError:
                raise MissingExtra("Answering Twilio", "twilio") from None
            routes += Twilio(line, self._bodies, phone.twilio_token, phone.public_url).routes()
        if phone.jambonz_secret:
            try:
                from callroute.web.gateway.phone.jambonz import Jambonz
            except ModuleNotFoundError:
                raise MissingExtra("Answering jambonz", "jambonz") from None
            routes += Jambonz(line, self._bodies, phone.jambonz_secret, phone.public_url).routes()
        return routes

    async def _route(self, request: web.Request) -> web.Response:
        body, started = b"", time.perf_counter()
        try:
            body = await self._bodies.read(request)
            started = time.perf_counter()
            utterance = parsing.read_utterance(request, body, self._reader)
        except InvalidMessage as error:
            decision = self._decider.refuse(request, error, started)
            return responses.refused(
                decision, self._refuse(error), str(error), responses.wants_flat(request, body)
            )
        decision = await self._decider.decide(request, utterance, started)
        return responses.decided(decision, responses.wants_flat(request, body))

    async def _outcome(self, request: web.Request) -> web.Response:
        body = b""
        try:
            body = await self._bodies.read(request)
            outcome = parsing.read_outcome(request, body)
            if not self._publisher:
                raise Refusal(HTTPStatus.CONFLICT, "outcomes go to Kafka, and this gateway has no --broker")
            if not self._publisher.outcome(outcome):
                raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, "the buffer for Kafka is full; try again later")
        except InvalidMessage as error:
            return responses.notice(
                self._refuse(error), {"error": str(error)}, responses.wants_flat(request, body)
            )
        return responses.notice(HTTPStatus.ACCEPTED, {"id": outcome.key}, responses.wants_flat(request, body))

    @web.middleware
    async def _refusing(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """For the phone platforms' paths. Their operators seldom see an answer's body, so it is logged."""
        try:
            return await handler(request)
        except InvalidMessage as error:
            log.warning("refused a request", path=request.path, cause=str(error))
            return responses.notice(self._refuse(error), {"error": str(error)}, flat=False)

    def _refuse(self, error: InvalidMessage) -> HTTPStatus:
        status = status_of(error)
        self._refusals.labels(status.value).inc()
        return status
