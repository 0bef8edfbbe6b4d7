import os
import signal
import socket

import psutil
import pytest

from callroute.errors import BrokerError
from callroute.stream import connections
from callroute.stream.client import Client, TimedOut
from callroute.stream.cluster import Cluster
from callroute.stream.local_broker import LocalBroker
from tests.builders import utterance
from tests.kafka import PATIENCE, create_topics, fresh_cluster, publish, read_topic, run, started, wait_until


def descendants(process):
    found = psutil.Process(process.pid).children(recursive=True)
    assert "java" in [each.name() for each in found]
    return found


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_command_keeps_its_data_and_leaves_nothing_behind_however_it_ends(tmp_path):
    scratch, data = tmp_path / "scratch", tmp_path / "données 日本"
    scratch.mkdir()
    endings = [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL)]
    for earlier_runs, (ending, status) in enumerate(endings):
        with started(
            "broker", "--port", 0, "--data", data, env=os.environ | {"TMPDIR": str(scratch)}
        ) as broker:
            cluster = Cluster(broker.stdout.readline().strip())
            create_topics(cluster, 1)
            publish(cluster, cluster.topics.nbest, b"kept")
            assert len(read_topic(cluster, cluster.topics.nbest)) == earlier_runs + 1
            children = descendants(broker)
            listening = [each.laddr.ip for child in children for each in child.net_connections()]
            assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}

            broker.send_signal(ending)

            assert broker.wait(PATIENCE) == status
            wait_until(lambda: all(map(ended, children)))  # noqa: B023
            assert not list(scratch.iterdir())


def test_a_client_outlives_a_restart_and_closes_when_the_broker_is_gone(monkeypatch):
    monkeypatch.setattr(connections, "CLOSE_SECONDS", 0.2)
    with LocalBroker() as broker:
        cluster = fresh_cluster(broker.address)
        create_topics(cluster, 1)
        with Client(cluster) as client:
            client.publish(utterance("before", id="before"), timeout=PATIENCE)
            broker.stop()
            broker.start()
            client.publish(utterance("after", id="after"), timeout=PATIENCE)
            assert {record.key for record in read_topic(cluster, cluster.topics.nbest)} == {
                b"before",
                b"after",
            }

            psutil.Process(broker.pid).kill()
            with pytest.raises(BrokerError, match="the local Kafka stopped"):
                broker.wait()
            with pytest.raises(TimedOut, match="Kafka did not take 'lost'"):
                client.publish(utterance("lost", id="lost"), timeout=0.3)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("broker", "--port", port)
    assert result.exit_code == 1
    assert f"127.0.0.1:{port}: address already in use" in result.stderr
    assert "--port" in result.stderr


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BrokerError, match="not Kafka's"), LocalBroker(data=tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_kafkas_own_complaint_is_passed_on():
    with pytest.raises(BrokerError, match=r"num\.io\.threads"), LocalBroker(properties={"num.io.threads": 0}):
        pass
