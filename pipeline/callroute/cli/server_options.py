"""Options of the commands that keep running: where they listen, and how they log."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from callroute.cli.options import FILE, option_group, setting
from callroute.errors import CallrouteError
from callroute.runtime.settings import LogSettings, ServerSettings

# A variable and no flag, since other users of a machine can read command lines.
TOKEN_VARIABLE = "CALLROUTE_TOKEN"


def server_options(default_port: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator that hands the command `server_settings`."""
    return option_group(
        "server_settings",
        _server_settings,
        setting(
            "--host", default="127.0.0.1", help="The address to listen on. Beyond loopback needs a token."
        ),
        setting("--port", type=click.IntRange(0, 65535), default=default_port, help="0 takes a free port."),
        setting(
            "--token-file",
            type=FILE,
            help=f"A file holding the token that clients must present. Or set {TOKEN_VARIABLE} to the token.",
        ),
        setting("--tls-cert", type=FILE, help="Serve HTTPS with this PEM certificate chain."),
        setting("--tls-key", type=FILE, help="The certificate's key, if it is in a file of its own."),
        setting(
            "--allow-host",
            "allowed_hosts",
            multiple=True,
            metavar="NAME",
            help="The public name of a reverse proxy in front of this server. Repeatable.",
        ),
    )


def _server_settings(token_file: Path | None, **fields: Any) -> ServerSettings:
    return ServerSettings(token=read_secret(TOKEN_VARIABLE, token_file), **fields)


def read_secret(variable: str, path: Path | None) -> str | None:
    """A token or a signing key: from its file if one is named, and otherwise from the environment."""
    if path is None:
        return os.environ.get(variable, "").strip() or None
    token = path.read_text("utf-8-sig", errors="replace").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise CallrouteError(f"{path}: expected the token alone, as one line of ASCII")
    return token


log_options = option_group(
    "log_settings",
    lambda log_level, log_format: LogSettings(log_level, log_format),
    setting(
        "--log-level",
        type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
        default="info",
        help="The least that is logged.",
    ),
    setting(
        "--log-format",
        type=click.Choice(["auto", "json", "text"]),
        default="auto",
        help="`auto` is text on a terminal, and JSON Lines anywhere else.",
    ),
)
