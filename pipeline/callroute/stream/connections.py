"""Started aiokafka clients, and Kafka's failures told as a `BrokerError` that names the cause."""

import asyncio
import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, errors
from aiokafka.admin import AIOKafkaAdminClient

from callroute import limits
from callroute.errors import BrokerError, CallrouteError
from callroute.stream import header_names, registry
from callroute.stream.cluster import Cluster, Sasl, join_address
from callroute.stream.nodes import Nodes, Unreachable

CONNECT_SECONDS = 8
REQUEST_SECONDS = 30
# A node whose machine dies closes no connection, and one that is alone is never dropped from its cluster.
SILENCE_SECONDS = 10
CLOSE_SECONDS = 5
METADATA_SECONDS = 60
# The largest message, with room for its key, headers and batch.
RECORD_BYTES = limits.MESSAGE_BYTES + 100_000

# OpenSSL's codes for what only its strict checks refuse, such as an authority with no key usage.
_STRICT_FAULTS = range(80, 94)


class Consumer(AIOKafkaConsumer):  # type: ignore[misc]
    """Skips aborted transactions, commits only when told to, and gives values as plain JSON.

    `silence` is how long one node may take to answer, and `options` are aiokafka's.
    """

    def __init__(self, cluster: Cluster, *topics: str, silence: float | None = None, **options: Any) -> None:
        defaults = {
            "enable_auto_commit": False,
            "isolation_level": "read_committed",
            "value_deserializer": registry.Unwrapper(cluster.registry).unwrap,
        }
        super().__init__(*topics, **_options(cluster) | defaults | options)
        Nodes.adopt(self._client, CONNECT_SECONDS, silence or SILENCE_SECONDS)

    async def start(self) -> None:
        await super().start()
        header_names.tolerate_any(self)


@asynccontextmanager
async def consumer(cluster: Cluster, *topics: str, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
    client = Consumer(cluster, *topics, **options)
    async with running(cluster, client.start, client.stop):
        yield client


@asynccontextmanager
async def admin(cluster: Cluster) -> AsyncIterator[AIOKafkaAdminClient]:
    client = AIOKafkaAdminClient(**_options(cluster))
    Nodes.adopt(client._client, CONNECT_SECONDS, SILENCE_SECONDS)
    async with running(cluster, client.start, client.close):
        yield client


@asynccontextmanager
async def nodes(cluster: Cluster) -> AsyncIterator[Nodes]:
    """A bare client, for sending requests."""
    client = Nodes.adopt(AIOKafkaClient(**_options(cluster)), CONNECT_SECONDS, SILENCE_SECONDS)
    async with running(cluster, client.bootstrap, client.close):
        yield client


async def reach(cluster: Cluster) -> None:
    """Raise a `BrokerError`, in seconds, unless a node answers and accepts our credentials."""
    async with nodes(cluster):
        pass


@contextmanager
def explained(cluster: Cluster) -> Iterator[None]:
    """Turn aiokafka's exceptions into `BrokerError`."""
    try:
        yield
    except Unreachable as error:
        causes = [f"at {join_address(*at)}: {_cause(each, cluster)}" for at, each in error.causes.items()]
        raise BrokerError(f"cannot reach Kafka {'; nor '.join(causes)}") from None
    except (errors.KafkaError, TimeoutError) as error:
        if isinstance(error, CallrouteError):  # the client's `TimedOut`
            raise
        raise BrokerError(f"Kafka at {cluster.broker}: {describe(error)}") from None


def describe(error: BaseException) -> str:
    """The cause of a failed request, with the remedy where there is one."""
    match error:
        case errors.TopicAuthorizationFailedError() | errors.GroupAuthorizationFailedError():
            return f"not authorised ({error}); `callroute check` lists the missing ACLs"
        case errors.NodeNotReadyError() if isinstance(error.__cause__, CallrouteError):
            return str(error.__cause__)
        case errors.KafkaConnectionError() | errors.NodeNotReadyError():
            return "the connection was lost"
        case errors.KafkaTimeoutError() | errors.RequestTimedOutError() | TimeoutError():
            return "no answer in time"
        case errors.UnknownTopicOrPartitionError():
            return "it is gone, or this user may no longer see it"
        case errors.OffsetOutOfRangeError():
            return "messages were deleted before they could be read"
        case errors.MessageSizeTooLargeError():
            return "a message is larger than the topic's max.message.bytes, or than the service allows"
    return str(error)


def _options(cluster: Cluster) -> dict[str, Any]:
    log = logging.getLogger("aiokafka")
    if log.level < logging.WARNING:
        log.setLevel(logging.WARNING)  # At DEBUG it prints callers' words and SASL exchanges.
        log.addHandler(logging.NullHandler())
    return cluster.client_options() | {
        "client_id": "callroute",
        "request_timeout_ms": REQUEST_SECONDS * 1000,
        "metadata_max_age_ms": METADATA_SECONDS * 1000,
    }


@asynccontextmanager
async def running(
    cluster: Cluster, start: Callable[[], Awaitable[None]], stop: Callable[[], Awaitable[None]]
) -> AsyncIterator[None]:
    with explained(cluster):
        try:
            await start()
            yield
        finally:
            await _insist_on(stop)


async def _insist_on(stop: Callable[[], Awaitable[None]]) -> None:
    """aiokafka cancels its tasks and awaits them, for ever if a failing connection swallowed that."""
    stopping = asyncio.ensure_future(stop())
    await asyncio.wait([stopping], timeout=CLOSE_SECONDS)
    while stopping.cancel():  # which cancels the task that it awaits once more
        await asyncio.wait([stopping], timeout=1)
    # A client that is stopped just after it started can let the cancellation of its own tasks out.
    await asyncio.gather(stopping, return_exceptions=True)


def _cause(error: BaseException, cluster: Cluster) -> str:
    """Why a first connection failed."""
    match error:
        case CallrouteError():
            return str(error)
        case ssl.SSLCertVerificationError() if error.verify_code in _STRICT_FAULTS:
            return (
                f"its certificate, or its authority's, fails the stricter checks of Python 3.13 and later "
                f"({error.verify_message}). Have it issued again, or pass --broker-lenient-certificates"
            )
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message}); check --broker-ca and the host"
        case ssl.SSLError():
            return f"TLS failed ({error.reason}); check that the port speaks TLS, and --broker-cert"
        case socket.gaierror():
            return "no such host"
        case ConnectionRefusedError():
            return "connection refused. For a local broker, run `callroute broker`"
        case TimeoutError():
            return f"no answer in {CONNECT_SECONDS} seconds"
        case errors.UnsupportedSaslMechanismError():
            return "it does not offer this SASL mechanism"
        case errors.IllegalSaslStateError():
            return "this port does not use SASL"
        case errors.SaslAuthenticationFailed() | ValueError() if isinstance(cluster.sasl, Sasl):
            return f"it refused the password of {cluster.sasl.username!r}"
        case errors.SaslAuthenticationFailed():
            return f"it refused the token: {error.args[0]}"
        case OSError(errno=int(number)) if not isinstance(error, ConnectionError):
            return os.strerror(number)
    return "it closed the connection; check that this port is Kafka's, and the TLS and SASL settings"
