"""The worker: Faust agents that join utterances with their frames, decide, and publish at least once."""

from dataclasses import dataclass
from pathlib import Path

from callroute.recognisers import Reader
from callroute.runtime.settings import LogSettings
from callroute.settings import RouterSettings
from callroute.stream.cluster import Cluster


@dataclass(frozen=True)
class WorkerSettings:
    """Times are seconds. `docs/worker.md` explains each setting."""

    cluster: Cluster
    router: RouterSettings
    reader: Reader
    logs: LogSettings
    group: str
    from_beginning: bool
    partitions: int | None
    frames_deadline: float
    held_bytes: int
    forwarding: bool
    broker_patience: float
    session_timeout: float
    shadow_model: Path | None
    metrics_host: str
    metrics_port: int
