"""What a user says about the processes that keep running. Light enough for `--help` to import."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from callroute.errors import CallrouteError

Reporting = Literal["sample", "corrections"]


@dataclass(frozen=True)
class LogSettings:
    """`auto` is text on a terminal and JSON Lines anywhere else."""

    level: str = "info"
    format: Literal["auto", "json", "text"] = "auto"


@dataclass(frozen=True)
class ServerSettings:
    """Where to listen and whom to answer. `allowed_hosts` are the names of reverse proxies in front."""

    host: str = "127.0.0.1"
    port: int = 0
    token: str | None = field(default=None, repr=False)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    allowed_hosts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.token and not is_loopback(self.host):
            place = self.host or "every address"
            raise CallrouteError(f"listening on {place} needs a token: set CALLROUTE_TOKEN or --token-file")
        if self.tls_key and not self.tls_cert:
            raise CallrouteError("--tls-key needs --tls-cert")


@dataclass(frozen=True)
class PhoneSettings:
    """A platform is answered once its secret is given. `public_url` is where it reaches this gateway."""

    twilio_token: str | None = field(default=None, repr=False)
    jambonz_secret: str | None = field(default=None, repr=False)
    public_url: str | None = None


@dataclass(frozen=True)
class DashboardSettings:
    """`outcomes` says which calls get one: a fair `sample` (or all), or only `corrections` of wrong ones."""

    window_minutes: int = 60
    outcomes: Reporting = "sample"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
