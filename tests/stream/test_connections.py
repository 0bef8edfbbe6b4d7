import asyncio
import contextlib
import shutil
import socket
import ssl
import subprocess
from dataclasses import replace

import pytest

from callroute.errors import BrokerError
from callroute.stream import connections
from callroute.stream.cluster import Cluster, Tls
from callroute.stream.sending import Record, sending
from tests.kafka import create_topics, frozen, read_topic, run


@pytest.fixture
def port():
    """A socket of our own, which refuses connections until it is told to listen."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def address(held):
    return f"127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize(
    "command", ["replay -", "record --out calls", "check", "dead-letters list", "dead-letters resend --all"]
)
def test_an_unreachable_broker_is_one_message(command, port, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*command.split(), "--broker", address(port))
    assert result.exit_code == 1
    [line] = result.output.splitlines()
    assert f"cannot reach Kafka at {address(port)}: connection refused" in line
    assert not list(tmp_path.iterdir())


def test_a_silent_port_times_out(port, monkeypatch):
    monkeypatch.setattr(connections, "CONNECT_SECONDS", 0.2)
    port.listen()
    with pytest.raises(BrokerError, match="no answer in"):
        asyncio.run(connections.reach(Cluster(address(port))))


def test_a_port_that_is_not_kafkas_is_named():
    async def answer(_, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async def reach():
        async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
            await connections.reach(Cluster(address(server.sockets[0])))

    with pytest.raises(BrokerError, match="check that this port is Kafka's"):
        asyncio.run(reach())


def test_one_broker_that_answers_is_enough(cluster, port):
    port.listen()
    assert create_topics(replace(cluster, broker=f"{address(port)},{cluster.broker}"), 1) == 1


def test_a_node_that_goes_silent_is_hung_up_on_and_the_send_is_tried_again(broker, cluster, monkeypatch):
    monkeypatch.setattr(connections, "SILENCE_SECONDS", 1)
    create_topics(cluster, 1)
    record = Record(cluster.topics.nbest, b"key", b"value")

    async def send():
        async with sending(cluster, [record.topic]) as sender:
            await sender.send([record])
            [[connection, *_]] = sender._nodes._free.values()
            with frozen(broker):
                delivery = sender.send([record])
                for _ in range(15):  # in steps, so that one stall of this process cannot use up the margin
                    await asyncio.sleep(0.1)
                assert not connection.connected()
            await delivery

    asyncio.run(send())
    assert len(read_topic(cluster, record.topic)) >= 2


def test_a_client_closes_even_if_one_of_its_tasks_misses_its_cancellation(cluster, monkeypatch):
    monkeypatch.setattr(connections, "CLOSE_SECONDS", 0.1)

    async def deaf():
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    async def open_and_close():
        async with asyncio.timeout(60), connections.consumer(cluster) as consumer:
            consumer._client._sync_task.cancel()
            consumer._client._sync_task = task = asyncio.create_task(deaf())
            await asyncio.sleep(0)
        return task.cancelled()

    assert asyncio.run(open_and_close())


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_an_authority_that_python_3_13_refuses_is_named_with_the_remedy(tmp_path, monkeypatch):
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for command in (
        f"{new} -subj /CN=authority-without-key-usage -out ca.pem -keyout ca.key",
        f"{new} -subj /CN=kafka -out kafka.pem -keyout kafka.key -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    serving, default = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context
    serving.load_cert_chain(tmp_path / "kafka.pem", tmp_path / "kafka.key")

    def as_in_python_3_13(**options):
        context = default(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    async def reach(**options):
        async with await asyncio.start_server(
            lambda _, out: out.close(), "127.0.0.1", 0, ssl=serving
        ) as server:
            await connections.reach(
                Cluster(address(server.sockets[0]), tls=Tls(tmp_path / "ca.pem", **options))
            )

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    with pytest.raises(BrokerError, match=r"Python 3\.13.*key usage.*--broker-lenient-certificates"):
        asyncio.run(reach())
    with pytest.raises(BrokerError, match="it closed the connection"):  # and so the handshake was passed
        asyncio.run(reach(lenient=True))
