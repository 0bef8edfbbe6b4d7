"""Faults that need a broker of their own."""

import pytest

from callroute.stream.local_broker import LocalBroker
from tests import builders
from tests.kafka import another_node, flags, fresh_cluster, frozen, run, wait_until
from tests.workers import Worker


@pytest.fixture(scope="module")
def own_broker():
    # Kafka drops a silent node after three seconds here, and not its usual nine.
    with LocalBroker(properties={"broker.session.timeout.ms": 3000}) as broker:
        yield broker


@pytest.mark.timeout(600)
def test_kills_rebalances_restarts_and_reloads_lose_nothing_and_change_nothing(
    own_broker, model_path, other_model_path, tmp_path
):
    pytest.importorskip("confluent_kafka")
    from benchmarks.worker.faults import FaultRun
    from benchmarks.worker.reloads import Reloads

    utterances = builders.traffic(200, seed=3) + builders.traffic(20, seed=4, frames=False)
    reloads = Reloads(tmp_path, [model_path, other_model_path], utterances)
    account = FaultRun(own_broker, reloads).run(count=10_000, disturbances=4, restarts=1)
    assert account.faults == {"kill": 2, "join": 1, "leave": 1, "restart_broker": 1}
    assert (account.lost, account.changed, account.exits, account.misunderstood) == (0, 0, 0, 0)
    assert len(account.versions) == 4, "both models have decided, under both policies"
    assert account.answers_after_swaps > 100


def test_a_worker_whose_broker_hangs_turns_unready_and_then_exits(own_broker, model_path):
    with Worker(fresh_cluster(own_broker.address), model_path, "--broker-patience", 10) as worker:
        with frozen(own_broker):
            wait_until(lambda: worker.get("/readyz") == (503, "not reading from Kafka\n"))
            assert worker.wait() == 1
        assert worker.output.splitlines()[-1].endswith("nothing for 10 seconds")
        assert "Traceback" not in worker.output


def test_a_frozen_node_holds_up_only_its_own_partitions_until_kafka_drops_it(own_broker, model_path):
    from benchmarks.worker.frozen_node import freeze_under_calls

    # Asking after a group makes Kafka set up its coordinator, which is then on node 1.
    run("check", *flags(fresh_cluster(own_broker.address)))
    with another_node(own_broker, 2) as second, another_node(own_broker, 3):
        # Node 2 has no part in the first partition, leads the second, and keeps a copy of the third.
        waits = freeze_under_calls(own_broker, second, [[1, 3], [2, 1], [1, 2]], model_path)
    assert waits.unanswered == 0
    assert waits.spared < waits.election / 2
    assert waits.election / 2 < waits.affected < waits.election + 5
