"""The settings of a one-node Kafka that starts quickly and idles lightly."""

from collections.abc import Mapping
from pathlib import Path

from callroute.stream.connections import RECORD_BYTES
from callroute.stream.topics import DEFAULT_PARTITIONS

HOST = "127.0.0.1"
STARTED = "Kafka Server started"

# A small heap, the simplest collector and the quick compiler alone, at some cost in speed under load.
LIGHT_JAVA = ("-Xms128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
JAVA_OPTIONS = (
    "-Xmx1g",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    "-Djava.awt.headless=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    # This logger says `STARTED`.
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
)


def server_properties(
    data: Path, listeners: Mapping[str, tuple[str, int]], overrides: Mapping[str, object]
) -> str:
    """The text of `server.properties`. `listeners` gives each one's security protocol and port."""
    addresses = {name: f"{name}://{HOST}:{port}" for name, (_, port) in listeners.items()}
    properties = {
        "process.roles": "broker,controller",
        "node.id": 1,
        "log.dirs": data.as_posix(),
        "listeners": ",".join(addresses.values()),
        "advertised.listeners": ",".join(addresses.values()),
        "listener.security.protocol.map": ",".join(f"{name}:{kind}" for name, (kind, _) in listeners.items()),
        "inter.broker.listener.name": "PLAINTEXT",
        "controller.listener.names": "CONTROLLER",
        "controller.quorum.voters": f"1@{HOST}:{listeners['CONTROLLER'][1]}",
        # Topics that a stray producer creates are then still fit to join.
        "num.partitions": DEFAULT_PARTITIONS,
        "message.max.bytes": RECORD_BYTES,
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.num.partitions": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
        "share.coordinator.state.topic.replication.factor": 1,
        "share.coordinator.state.topic.min.isr": 1,
        "group.initial.rebalance.delay.ms": 0,
        "group.coordinator.threads": 1,
        "broker.heartbeat.interval.ms": 500,
        "num.network.threads": 2,
        "num.io.threads": 2,
        "background.threads": 2,
        "log.cleaner.dedupe.buffer.size": 8 * 2**20,
        "log.index.size.max.bytes": 2**20,
        **overrides,
    }
    return "".join(f"{name}={_escaped(str(value))}\n" for name, value in properties.items())


def _escaped(value: str) -> str:
    """Java reads properties as Latin-1, with backslashes for escapes and UTF-16 for the rest."""
    units = memoryview(value.replace("\\", "\\\\").encode("utf-16")).cast("H")[1:]
    return "".join(chr(unit) if 32 <= unit < 127 else f"\\u{unit:04x}" for unit in units)
