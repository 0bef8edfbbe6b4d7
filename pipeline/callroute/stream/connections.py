"""Started aiokafka clients, and Kafka's failures told as a `BrokerError` that names the cause."""

import asyncio
import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from typing import Any

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, AIOKafkaProducer, errors
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.conn import create_conn
from aiokafka.protocol.metadata import MetadataRequest

from callroute import limits
from callroute.errors import BrokerError, CallrouteError
from callroute.stream import header_names
from callroute.stream.cluster import Cluster, join_address

CONNECT_SECONDS = 8
REQUEST_SECONDS = 30
# A node whose machine dies closes no connection. By default Kafka has replaced its leaders in 9 s.
SILENCE_SECONDS = 10
CLOSE_SECONDS = 5
# The largest message, with room for its key, headers and batch.
RECORD_BYTES = limits.MESSAGE_BYTES + 100_000

_log = logging.getLogger("aiokafka")
# At DEBUG aiokafka prints callers' words and SASL exchanges.
_log.setLevel(max(_log.level, logging.WARNING))
_log.addHandler(logging.NullHandler())
header_names.tolerate_any()


@asynccontextmanager
async def producer(cluster: Cluster, **options: Any) -> AsyncIterator[AIOKafkaProducer]:
    """A producer that waits for every replica. Await your deliveries: leaving drops what cannot be sent.

    It is not idempotent, because aiokafka's idempotent producer retries for ever.
    """
    defaults = {"acks": "all", "max_request_size": RECORD_BYTES, "max_batch_size": 262_144}
    client = AIOKafkaProducer(**await _options(cluster) | defaults | options)
    _limit_silence(client.client)

    async def stop() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(client.flush(), CLOSE_SECONDS)
        # `stop` alone would wait for as long as the broker stays away.
        if client._sender.sender_task:
            client._sender.sender_task.cancel()
        await client.client.close()
        await client.stop()

    async with _running(cluster, client.start, stop):
        yield client


@asynccontextmanager
async def consumer(cluster: Cluster, *topics: str, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
    """A consumer in no group, which commits nothing and skips aborted transactions."""
    defaults = {"enable_auto_commit": False, "isolation_level": "read_committed"}
    client = AIOKafkaConsumer(*topics, **await _options(cluster) | defaults | options)
    _limit_silence(client._client)
    async with _running(cluster, client.start, client.stop):
        yield client


@asynccontextmanager
async def admin(cluster: Cluster) -> AsyncIterator[AIOKafkaAdminClient]:
    client = AIOKafkaAdminClient(**await _options(cluster))
    async with _running(cluster, client.start, client.close):
        yield client


async def reach(cluster: Cluster) -> str:
    """The address of a broker that answers and accepts our credentials, or a `BrokerError` in seconds."""
    options = cluster.client_options()
    del options["bootstrap_servers"]
    causes = {}

    async def attempt(host: str, port: int) -> str | None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                connection = await create_conn(host, port, client_id="callroute", **options)
                with closing(connection):
                    # A port that wants a login lets anyone connect, and hangs up at the first real request.
                    await connection.send(MetadataRequest([]))
        except (OSError, errors.KafkaError, ValueError) as error:
            causes[join_address(host, port)] = _connection_cause(error, cluster)
            return None
        return join_address(host, port)

    attempts = [asyncio.create_task(attempt(*address)) for address in cluster.addresses]
    try:
        for answer in asyncio.as_completed(attempts):
            if address := await answer:
                return address
    finally:
        for task in attempts:
            task.cancel()
    raise BrokerError(
        "cannot reach Kafka " + "; nor ".join(f"at {address}: {cause}" for address, cause in causes.items())
    )


@contextmanager
def explained(cluster: Cluster) -> Iterator[None]:
    """Turn aiokafka's exceptions into `BrokerError`."""
    try:
        yield
    except (errors.KafkaError, TimeoutError) as error:
        if isinstance(error, CallrouteError):  # the client's `TimedOut`
            raise
        raise BrokerError(f"Kafka at {cluster.broker}: {describe(error)}") from None


def describe(error: BaseException) -> str:
    """The cause of a failed request, with the remedy where there is one."""
    match error:
        case errors.TopicAuthorizationFailedError() | errors.GroupAuthorizationFailedError():
            return f"not authorised ({error}); `callroute check` lists the missing ACLs"
        case errors.KafkaConnectionError() | errors.NodeNotReadyError():
            return "the connection was lost"
        case errors.KafkaTimeoutError() | errors.RequestTimedOutError() | TimeoutError():
            return "no answer in time"
        case errors.OffsetOutOfRangeError():
            return "messages were deleted before they could be read"
        case errors.MessageSizeTooLargeError():
            return "a message is larger than the topic's max.message.bytes"
    return str(error)


async def _options(cluster: Cluster) -> dict[str, Any]:
    # aiokafka's own bootstrap hides why it failed, and waits long on each silent address.
    return cluster.client_options() | {
        "bootstrap_servers": await reach(cluster),
        "client_id": "callroute",
        "request_timeout_ms": REQUEST_SECONDS * 1000,
    }


def _limit_silence(client: AIOKafkaClient) -> None:
    """`request_timeout_ms` bounds one node's answer as well as all retries. Shorten only the first."""
    client._request_timeout_ms = SILENCE_SECONDS * 1000


@asynccontextmanager
async def _running(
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
    await asyncio.wait([stopping], timeout=CLOSE_SECONDS + 2)
    while stopping.cancel():  # which cancels the task that it awaits once more
        await asyncio.wait([stopping], timeout=1)
    # A client that is stopped just after it started can let the cancellation of its own tasks out.
    await asyncio.gather(stopping, return_exceptions=True)


def _connection_cause(error: Exception, cluster: Cluster) -> str:
    match error:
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
        case errors.SaslAuthenticationFailed() | ValueError() if cluster.sasl:
            return f"it refused the password of {cluster.sasl.username!r}"
        case OSError(errno=int(number)) if not isinstance(error, ConnectionError):
            return os.strerror(number)
    return "it closed the connection; check that this port is Kafka's, and the TLS and SASL settings"
