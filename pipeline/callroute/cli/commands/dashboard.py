"""`callroute dashboard`: the live page."""

from typing import get_args

import click

from callroute.cli.kafka_options import cluster_options
from callroute.cli.options import option_group, setting
from callroute.cli.server_options import log_options, server_options
from callroute.runtime.settings import DashboardSettings, LogSettings, Reporting, ServerSettings
from callroute.stream.cluster import Cluster

DEFAULT_PORT = 8050

_dashboard_options = option_group(
    "settings",
    DashboardSettings,
    setting(
        "--window-minutes",
        type=click.IntRange(1, 24 * 60),
        default=DashboardSettings.window_minutes,
        help="How far back the figures go.",
    ),
    setting(
        "--outcomes",
        type=click.Choice(get_args(Reporting)),
        default=DashboardSettings.outcomes,
        help="Which calls get an outcome: all or a fair sample, or only those that were misrouted.",
    ),
)


@click.command()
@_dashboard_options
@server_options(DEFAULT_PORT)
@cluster_options
@log_options
def command(
    settings: DashboardSettings,
    server_settings: ServerSettings,
    cluster: Cluster,
    log_settings: LogSettings,
) -> None:
    """Serve a live page of how calls are being routed, and print its address."""
    import asyncio

    from callroute.runtime import logs
    from callroute.runtime.running import run_until_stopped
    from callroute.web.dashboard.app import serve_dashboard

    async def serve() -> None:
        async with serve_dashboard(cluster, server_settings, settings) as url:
            click.echo(url)
            await asyncio.Event().wait()

    logs.configure(log_settings)
    with logs.hiding_words_of_errors():
        run_until_stopped(serve())
