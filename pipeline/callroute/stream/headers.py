"""The Kafka headers that callroute sets and reads. Values are UTF-8 text."""

from collections.abc import Iterable

Header = tuple[str, bytes]
Headers = Iterable[tuple[str, bytes | None]]

REPLAY = "callroute-replay"  # on replayed messages and their decisions: "RUN:PASS"
DECIDED = "callroute-decided"  # on an utterance that the gateway has answered, which workers skip
FORWARDED = "callroute-forwarded"  # on a message that a worker moved to its key's partition
RESENT = "callroute-resent"  # on a dead letter's message sent again: "TOPIC:PARTITION:OFFSET"
ID = "callroute-id"  # the id of a bare payload
TTL = "callroute-ttl-ms"  # on an utterance: how long after Kafka took it anybody still waits
LATENCY = "callroute-latency-ms"  # on a decision: from the arrival of its inputs until it was sent

# W3C Trace Context, Zipkin, Jaeger, Datadog, AWS X-Ray, Google Cloud and Sentry.
_TRACING = (
    *("traceparent", "tracestate", "baggage", "b3", "x-b3-", "uber-trace-id"),
    *("x-datadog-", "x-amzn-trace-id", "x-cloud-trace-context", "sentry-trace"),
)
PASSED_ON_BYTES = 16_384
_MARK_BYTES = 256


def passed_on(headers: Headers) -> list[Header]:
    """The headers of an utterance that its decision keeps: the replay mark and trace context."""
    kept, mark, room = [], [], PASSED_ON_BYTES - len(REPLAY) - _MARK_BYTES
    for name, value in headers:
        if name == REPLAY:
            mark = [(name, (value or b"")[:_MARK_BYTES])]
        elif value is not None and name.lower().startswith(_TRACING) and len(name) + len(value) <= room:
            kept.append((name, value))
            room -= len(name) + len(value)
    return kept + mark


def find(headers: Headers, name: str) -> str | None:
    """The text of the last header called `name`, or None when there is none."""
    found = None
    for key, value in headers:
        if key == name:
            found = (value or b"").decode(errors="replace")
    return found


def has(headers: Headers, name: str) -> bool:
    return find(headers, name) is not None


def latency(seconds: float) -> Header:
    return LATENCY, b"%.3f" % (seconds * 1000)


def time_to_live(seconds: float) -> Header:
    return TTL, b"%.0f" % (seconds * 1000)


def read_seconds(headers: Headers, name: str) -> float | None:
    """The value of a header of milliseconds, in seconds. One that makes no sense counts as absent."""
    try:
        seconds = float(find(headers, name) or "") / 1000
    except ValueError:
        return None
    return seconds if 0 <= seconds < float("inf") else None
