"""How our aiokafka clients talk to a cluster's nodes, so that one slow node or request holds up no other.

aiokafka keeps one connection to each node, opens them one at a time, and waits out its whole timeout on a
node that has frozen. It also does not renew a login that expires. Here instead:

- A request takes a connection that is free, or opens one, since Kafka answers a connection in order.
- A request that is slow sets off a look at the cluster, and is given up once Kafka has dropped its node.
- The cluster is described by whichever node answers first.
- A connection is replaced before its login expires.
"""

import asyncio
import logging
import math
import random
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from aiokafka import AIOKafkaClient, errors
from aiokafka.client import ConnectionGroup
from aiokafka.cluster import ClusterMetadata
from aiokafka.conn import AIOKafkaConnection, collect_hosts
from aiokafka.protocol.admin import SaslAuthenticateRequest
from aiokafka.protocol.commit import OffsetFetchRequest
from aiokafka.protocol.metadata import MetadataRequest

from callroute.errors import CallrouteError

SLOW_SECONDS = 1.0
LOOK_SECONDS = 0.5
# How long a node has to describe the cluster before another is asked as well.
HEAD_START_SECONDS = 0.5
# Azure drops a connection that has been idle for four minutes, and does not say so.
IDLE_SECONDS = 180
SHARE_OF_LOGIN_USED = 0.8

_FAILURES = (OSError, errors.KafkaError, CallrouteError, ValueError)  # ValueError: SCRAM's own refusal
_log = logging.getLogger("aiokafka.nodes")

Address = tuple[str, int]


class Unreachable(errors.KafkaConnectionError):  # type: ignore[misc]
    """No node described the cluster."""

    def __init__(self, causes: dict[Address, BaseException]) -> None:
        super().__init__()
        self.causes = causes


class _Waiting(NamedTuple):
    node_id: int
    since: float
    timeout: asyncio.Timeout


class Nodes(AIOKafkaClient):  # type: ignore[misc]
    """Stands in for aiokafka's own `AIOKafkaClient`: see `adopt`."""

    @classmethod
    def adopt(cls, client: AIOKafkaClient, connect_seconds: float, answer_seconds: float) -> "Nodes":
        """Take over a client that has not connected. aiokafka's classes make theirs, and accept no other."""
        client.__class__ = cls
        nodes = cast(Nodes, client)
        nodes._set_up(connect_seconds, answer_seconds)
        return nodes

    def _set_up(self, connect_seconds: float, answer_seconds: float) -> None:
        self._connect_seconds = connect_seconds
        self._request_timeout_ms = int(answer_seconds * 1000)
        self._free: dict[tuple[Address, int], list[_Connection]] = defaultdict(list)
        self._busy: set[_Connection] = set()
        self._waiting: set[_Waiting] = set()
        self._last_answered: Address | None = None
        self._watcher: asyncio.Task[None] | None = None

    async def bootstrap(self) -> None:
        # A cluster whose only node is starting, or has just stalled, answers but lists no node yet.
        deadline = time.monotonic() + self._connect_seconds
        while not (metadata := await self._describe([])).brokers and time.monotonic() < deadline:
            await asyncio.sleep(LOOK_SECONDS)
        self.cluster.update_metadata(metadata)
        self._sync_task = asyncio.create_task(self._md_synchronizer())
        self._watcher = asyncio.create_task(self._watch())

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        await super().close()
        free = [connection for connections in self._free.values() for connection in connections]
        await asyncio.gather(*(connection.abort() for connection in [*free, *self._busy]))

    def get_random_node(self) -> int | None:
        """The node that answered last, which is the least likely to have frozen."""
        nodes = {(node.host, node.port): node.nodeId for node in self.cluster.brokers()}
        return nodes.get(self._last_answered, super().get_random_node())  # type: ignore[arg-type]

    async def ready(self, node_id: int, *, group: int = ConnectionGroup.DEFAULT) -> bool:
        if not (known := self.cluster.broker_metadata(node_id) is not None):
            self.force_metadata_update()
        return known

    async def send(self, node_id: int, request: Any, *, group: int = ConnectionGroup.DEFAULT) -> Any:
        """Raises `NodeNotReadyError` if the request was not sent, and another `KafkaError` if it was."""
        if not await self.ready(node_id):
            raise errors.NodeNotReadyError(f"node {node_id} is not in the cluster")
        node = self.cluster.broker_metadata(node_id)
        waiting = _Waiting(node_id, time.monotonic(), asyncio.timeout(None))
        try:
            async with waiting.timeout:
                self._waiting.add(waiting)
                response = await self._exchange((node.host, node.port), request, group)
        except (TimeoutError, errors.KafkaConnectionError, errors.NodeNotReadyError) as error:
            self.force_metadata_update()
            if isinstance(error, TimeoutError):
                raise errors.RequestTimedOutError() from None
            raise
        finally:
            self._waiting.discard(waiting)
        # aiokafka overlooks this error, and would take a coordinator that is still loading for a new group.
        if isinstance(request, OffsetFetchRequest) and (code := getattr(response, "error_code", 0)):
            raise errors.for_code(code)()
        return response

    async def _exchange(self, address: Address, request: Any, group: int = ConnectionGroup.DEFAULT) -> Any:
        free = self._free[address, group]
        while free and not free[-1].usable:
            free.pop().close()
        connection = free.pop() if free else await self._connect(address)
        self._busy.add(connection)
        try:
            response = await connection.send(request)
        except BaseException as error:
            connection.abort()  # Its answer may still come, and the next request would wait behind it.
            if isinstance(error, NotImplementedError):
                raise errors.IncompatibleBrokerVersion(str(error)) from None
            raise
        finally:
            self._busy.discard(connection)
        free.append(connection)
        return response

    async def _connect(self, address: Address) -> "_Connection":
        connection = _Connection(
            *address,
            client_id=self._client_id,
            request_timeout_ms=self._request_timeout_ms,
            max_idle_ms=IDLE_SECONDS * 1000,
            ssl_context=self._ssl_context,
            security_protocol=self._security_protocol,
            sasl_mechanism=self._sasl_mechanism,
            sasl_plain_username=self._sasl_plain_username,
            sasl_plain_password=self._sasl_plain_password,
            sasl_oauth_token_provider=self._sasl_oauth_token_provider,
        )
        try:
            async with asyncio.timeout(self._connect_seconds):
                await connection.connect()
        except _FAILURES as error:
            raise errors.NodeNotReadyError(f"cannot connect to {address[0]}: {error!r}") from error
        return connection

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            slow = {each for each in self._waiting if time.monotonic() - each.since > SLOW_SECONDS}
            if slow and await self.force_metadata_update():
                for waiting in slow & self._waiting:
                    if (
                        self.cluster.broker_metadata(waiting.node_id) is None
                        and not waiting.timeout.expired()
                    ):
                        waiting.timeout.reschedule(0)

    async def _metadata_update(self, cluster_metadata: ClusterMetadata, topics: Iterable[str] | None) -> bool:
        try:
            metadata = await self._describe(None if topics is None else list(topics))
        except Unreachable as error:
            _log.error("No node of the cluster answers: %s", [*error.causes.values()])
            await asyncio.sleep(self._retry_backoff)
            return False
        cluster_metadata.update_metadata(metadata)
        return bool(metadata.brokers)

    async def _describe(self, topics: list[str] | None) -> Any:
        """The first answer of any node. The first addresses count too, in case the known ones have gone."""
        request = MetadataRequest(topics, allow_auto_topic_creation=False)
        known = [(node.host, node.port) for node in self.cluster.brokers()]
        random.shuffle(known)
        first = [(host, port) for host, port, _ in collect_hosts(self._bootstrap_servers)]
        untried = list(dict.fromkeys(known + first))
        asked: dict[asyncio.Task[Any], Address] = {}
        causes: dict[Address, BaseException] = {}
        try:
            while untried or asked:
                if untried:
                    address = untried.pop(0)
                    asked[asyncio.create_task(self._exchange(address, request))] = address
                patience = HEAD_START_SECONDS if untried else None
                done, _ = await asyncio.wait(asked, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
                for attempt in done:
                    address = asked.pop(attempt)
                    try:
                        answer, self._last_answered = attempt.result(), address
                        return answer
                    except errors.NodeNotReadyError as error:
                        causes[address] = error.__cause__ or error
                    except _FAILURES as error:
                        causes[address] = error
        finally:
            for attempt in asked:
                if not attempt.cancel():
                    attempt.exception()  # or asyncio would log it
        raise Unreachable(causes)


class _Connection(AIOKafkaConnection):  # type: ignore[misc]
    """Knows how long its login lasts (KIP-368). The broker hangs up on a request that comes later."""

    _good_until = math.inf

    @property
    def usable(self) -> bool:
        return self.connected() and time.monotonic() < self._good_until

    def abort(self) -> "asyncio.Future[None]":
        """Close at once, where `close` would wait for a frozen node to take what is still to be written."""
        if self._writer:
            self._writer.transport.abort()
        return cast("asyncio.Future[None]", self.close())

    def send(self, request: Any, expect_response: bool = True) -> Any:
        answer = super().send(request, expect_response)
        return self._note_login(answer) if isinstance(request, SaslAuthenticateRequest) else answer

    async def _note_login(self, answer: Any) -> Any:
        asked_at, response = time.monotonic(), await answer
        if lifetime_ms := getattr(response, "session_lifetime_ms", 0):
            self._good_until = asked_at + lifetime_ms / 1000 * SHARE_OF_LOGIN_USED
        # A token is refused with a challenge (RFC 7628), which aiokafka would take for success.
        tokens = self._sasl_oauth_token_provider
        if tokens and (response.error_code or b'"status"' in response.sasl_auth_bytes):
            tokens.forget()
            raise errors.SaslAuthenticationFailed(response.error_message or response.sasl_auth_bytes.decode())
        return response
