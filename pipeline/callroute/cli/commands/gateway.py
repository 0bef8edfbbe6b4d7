"""`callroute gateway`: decisions over HTTP."""

from pathlib import Path

import click

from callroute.cli.input_options import reader_options
from callroute.cli.kafka_options import optional_cluster_options
from callroute.cli.options import FILE, option_group, router_options, setting
from callroute.cli.server_options import log_options, read_secret, server_options
from callroute.recognisers import Reader
from callroute.runtime.settings import LogSettings, PhoneSettings, ServerSettings
from callroute.settings import RouterSettings
from callroute.stream.cluster import Cluster

TWILIO_VARIABLE = "CALLROUTE_TWILIO_TOKEN"
JAMBONZ_VARIABLE = "CALLROUTE_JAMBONZ_SECRET"


def _phone_settings(
    twilio_token_file: Path | None, jambonz_secret_file: Path | None, public_url: str | None
) -> PhoneSettings:
    if public_url and not public_url.startswith(("https://", "http://")):
        raise click.UsageError("--public-url must start with https://, as in https://calls.example.org")
    return PhoneSettings(
        read_secret(TWILIO_VARIABLE, twilio_token_file),
        read_secret(JAMBONZ_VARIABLE, jambonz_secret_file),
        public_url and public_url.rstrip("/"),
    )


_phone_options = option_group(
    "phone",
    _phone_settings,
    setting(
        "--twilio-token-file",
        type=FILE,
        help=f"Answer Twilio, whose auth token this file holds. Or set {TWILIO_VARIABLE} to it.",
    ),
    setting(
        "--jambonz-secret-file",
        type=FILE,
        help=f"Answer jambonz, whose webhook secret this file holds. Or set {JAMBONZ_VARIABLE} to it.",
    ),
    setting(
        "--public-url",
        metavar="URL",
        help="Where phone platforms reach this gateway, if a proxy in front of it changes the host or path.",
    ),
)


@click.command()
@router_options
@server_options(default_port=8080)
@_phone_options
@reader_options
@optional_cluster_options
@setting(
    "--buffer-mb",
    type=click.IntRange(min=1),
    default=64,
    help="Megabytes of calls, and as many of outcomes, to hold while Kafka is away.",
)
@log_options
def command(
    router_settings: RouterSettings,
    server_settings: ServerSettings,
    phone: PhoneSettings,
    reader: Reader,
    cluster: Cluster | None,
    buffer_mb: int,
    log_settings: LogSettings,
) -> None:
    """Answer a phone platform's calls, or POST /v1/route with decisions, over HTTP.

    It decides in its own process. With --broker it also publishes each utterance and its answer.
    """
    from callroute.runtime import logs
    from callroute.runtime.running import run_until_stopped
    from callroute.web.gateway.app import Gateway, GatewaySettings

    logs.configure(log_settings)
    if cluster:
        cluster.client_options()  # Unreadable certificates are a mistake to report now, not an outage.
    gateway = Gateway(
        GatewaySettings(router_settings, server_settings, reader, cluster, buffer_mb * 1_000_000, phone)
    )
    with logs.hiding_words_of_errors():
        run_until_stopped(gateway.run())
