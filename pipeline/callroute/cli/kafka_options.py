"""The options that say which Kafka cluster to use. No secret is ever a flag's value."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from callroute.cli.options import FILE, option_group, setting
from callroute.stream.cluster import DEFAULT_PREFIX, Cluster, Mechanism, Sasl, Tls, Topics


def _cluster(
    broker: str | None,
    topic_prefix: str,
    no_frames_topic: bool,
    broker_tls: bool | None,
    broker_ca: Path | None,
    broker_cert: Path | None,
    broker_key: Path | None,
    broker_key_password_file: Path | None,
    sasl_mechanism: Mechanism | None,
    sasl_username: str | None,
    sasl_password_file: Path | None,
    **topics: str | None,
) -> Cluster | None:
    if broker is None:
        return None
    names: dict[str, str | None] = {key.removesuffix("_topic"): name for key, name in topics.items() if name}
    if no_frames_topic:
        names["frames"] = None
    if broker_key and not broker_cert:
        raise click.UsageError("--broker-key needs --broker-cert")
    if broker_tls is False and (broker_ca or broker_cert):
        raise click.UsageError("--no-broker-tls cannot be used with --broker-ca or --broker-cert")

    sasl = _sasl(sasl_mechanism, sasl_username, sasl_password_file)
    tls = None
    if broker_tls or (broker_tls is None and (broker_ca or broker_cert or sasl)):
        key_password = _secret("CALLROUTE_BROKER_KEY_PASSWORD", broker_key_password_file)
        tls = Tls(broker_ca, broker_cert, broker_key, key_password)
    return Cluster(broker, topic_prefix, names, tls, sasl)


def _sasl(mechanism: Mechanism | None, username: str | None, password_file: Path | None) -> Sasl | None:
    if not (mechanism or username or password_file):
        return None
    password = _secret("CALLROUTE_SASL_PASSWORD", password_file)
    if not (mechanism and username and password):
        raise click.UsageError(
            "SASL needs --sasl-mechanism, --sasl-username, and a password in "
            "CALLROUTE_SASL_PASSWORD or --sasl-password-file"
        )
    return Sasl(mechanism, username, password)


def _secret(variable: str, file: Path | None) -> str | None:
    if file is None:
        return os.environ.get(variable)
    try:
        return file.read_text(encoding="utf-8-sig").rstrip("\r\n")
    except UnicodeError:
        raise click.UsageError(f"{file} is not UTF-8 text") from None


def _options(*, required: bool) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    roles = [role.replace("_", "-") for role in Topics._fields]
    return option_group(
        "cluster",
        _cluster,
        setting("--broker", metavar="HOST:PORT", required=required, help="Kafka; commas between several."),
        setting("--topic-prefix", default=DEFAULT_PREFIX, help="What the topics' names start with."),
        *(setting(f"--{role}-topic", metavar="NAME", help=f"In place of PREFIX.{role}.") for role in roles),
        setting("--no-frames-topic", is_flag=True, help="The cluster has no frames topic."),
        setting(
            "--broker-tls/--no-broker-tls",
            default=None,
            help="Use TLS. On whenever a certificate or SASL is given.",
        ),
        setting("--broker-ca", type=FILE, help="PEM authorities to trust in place of the system's."),
        setting("--broker-cert", type=FILE, help="Our PEM certificate, for mutual TLS."),
        setting("--broker-key", type=FILE, help="Its PEM key, unless the certificate's file holds it."),
        setting(
            "--broker-key-password-file",
            type=FILE,
            help="A file with the key's password; or set CALLROUTE_BROKER_KEY_PASSWORD.",
        ),
        setting("--sasl-mechanism", type=click.Choice(get_args(Mechanism), case_sensitive=False)),
        setting("--sasl-username"),
        setting(
            "--sasl-password-file",
            type=FILE,
            help="A file with the password; or set CALLROUTE_SASL_PASSWORD.",
        ),
    )


cluster_options = _options(required=True)
optional_cluster_options = _options(required=False)
