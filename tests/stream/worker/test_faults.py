"""Faults that need a broker of their own."""

import psutil
import pytest

from callroute.stream.local_broker import LocalBroker
from tests import builders
from tests.kafka import fresh_cluster, wait_until
from tests.workers import Worker


@pytest.fixture(scope="module")
def own_broker():
    with LocalBroker() as broker:
        yield broker


@pytest.mark.timeout(600)
def test_kills_rebalances_and_a_broker_restart_lose_nothing_and_change_nothing(own_broker, model_path):
    pytest.importorskip("confluent_kafka")
    from benchmarks.worker.faults import FaultRun

    utterances = builders.traffic(200, seed=3) + builders.traffic(20, seed=4, frames=False)
    account = FaultRun(own_broker, utterances, model_path).run(count=20_000, disturbances=4, restarts=1)
    assert account.faults == {"kill": 2, "join": 1, "leave": 1, "restart_broker": 1}
    assert (account.lost, account.changed, account.exits) == (0, 0, 0)


def test_a_worker_whose_broker_hangs_turns_unready_and_then_exits(own_broker, model_path):
    with Worker(fresh_cluster(own_broker.address), model_path, "--broker-patience", 10) as worker:
        java = psutil.Process(own_broker.pid)
        java.suspend()
        try:
            wait_until(lambda: worker.get("/readyz") == (503, "not reading from Kafka\n"))
            assert worker.wait() == 1
        finally:
            java.resume()
        assert worker.output.splitlines()[-1].endswith("nothing for 10 seconds")
        assert "Traceback" not in worker.output
