"""Serves the page, its figures and the metrics, while following the cluster."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import get_args

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from callroute import codec
from callroute.evaluation.drift import Signal
from callroute.runtime import probes
from callroute.runtime.running import in_background
from callroute.runtime.settings import DashboardSettings, ServerSettings
from callroute.stream.cluster import Cluster
from callroute.web import assets, server
from callroute.web.dashboard import overview
from callroute.web.dashboard.archive import Archive
from callroute.web.dashboard.board import Board
from callroute.web.dashboard.misroutes import Misroutes
from callroute.web.dashboard.source import Source

_PAGE = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": assets.content_policy(
        scripts="'self'", styles="'self'", more="connect-src 'self'; img-src 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


@asynccontextmanager
async def serve_dashboard(
    cluster: Cluster,
    server_settings: ServerSettings | None = None,
    settings: DashboardSettings | None = None,
) -> AsyncIterator[str]:
    """Serve the dashboard for as long as the block lasts, and give its URL.

    It listens on a free port of loopback unless told otherwise. A broker that cannot be used at the start
    is a `BrokerError`; one that is lost later is reported on the page, and waited for.
    """
    board = Board(settings or DashboardSettings())
    source = Source(cluster, board)
    await source.check_access()
    application = _application(board, source, Archive(cluster, board))
    async with (
        server.serve(application, server_settings or ServerSettings()) as url,
        in_background(source.follow()),
    ):
        yield url


def _application(board: Board, source: Source, archive: Archive) -> web.Application:
    async def figures(_: web.Request) -> web.Response:
        now = time.time()
        board.advance(now)
        cut_short = source.cut_short is not None and source.cut_short >= board.window.start
        return _json(overview.overview(board, now) | {"status": source.status, "cut_short": cut_short})

    async def feed(request: web.Request) -> web.Response:
        route, action, call = (request.query.get(name, "") for name in ("route", "action", "call"))
        older = await archive.find(call) if call else []
        return _json(overview.feed(board, route, action, call, older))

    def ready() -> str | None:
        status = source.status
        return f"lost the broker: {status.detail}" if status.state == "lost" else None

    files = {f"/static/{path.name}": path for path in [*_PAGE.iterdir(), *assets.SHARED]}
    app = web.Application()
    app.add_routes([web.get("/api/overview", figures), web.get("/api/feed", feed)])
    app.add_routes([web.get(at, _file(path)) for at, path in {"/": _PAGE / "index.html", **files}.items()])
    app.add_routes(probes.routes(registry_of(board), ready=ready))
    app.on_response_prepare.append(_protect)
    return app


def _json(value: object) -> web.Response:
    headers = {"Cache-Control": "no-store"}
    return web.Response(body=codec.encode(value), content_type="application/json", headers=headers)


def _file(path: Path) -> Handler:
    async def send(_: web.Request) -> web.FileResponse:
        return web.FileResponse(path, headers={"Cache-Control": "no-cache"})

    return send


async def _protect(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def registry_of(board: Board) -> CollectorRegistry:
    """The metrics that only a reader of every worker's decisions can know."""
    registry = CollectorRegistry()
    registry.register(_Verdicts(board))
    ProcessCollector(registry=registry)
    return registry


class _Verdicts(Collector):
    def __init__(self, board: Board) -> None:
        self._board = board

    def collect(self) -> Iterator[Metric]:
        board = self._board
        board.advance(time.time())
        drifting = {change.signal for watch in board.watches.values() for change in watch.changes}
        drift = GaugeMetricFamily(
            "callroute_drift", "1 while the latest calls differ from a model's profile.", labels=("signal",)
        )
        for signal in get_args(Signal):
            drift.add_metric((signal,), signal in drifting)
        yield drift
        yield GaugeMetricFamily(
            "callroute_promise_broken",
            "1 while outcomes show more misroutes than a model promised.",
            bool(Misroutes(board).broken_promises()),
        )
        yield CounterMetricFamily("callroute_outcomes", "Outcomes read.", board.outcomes_read)
