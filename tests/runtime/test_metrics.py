import random

from prometheus_client import CollectorRegistry, Histogram

from callroute.runtime import probes
from callroute.runtime.metrics import LATENCY_BOUNDS, Metrics
from tests.decisions import decision
from tests.gateways import on_thread


def test_decisions_are_counted_and_only_scored_ones_have_a_confidence():
    metrics = Metrics()
    metrics.decided([decision("u1", "balance", 0.9), decision("u2", None, 0.0, "reject", reason="no_input")])
    metrics.decided([decision("u3", "balance", 0.96)])
    value = metrics.registry.get_sample_value
    assert value("callroute_decisions_total", {"route": "balance", "action": "accept", "reason": ""}) == 2
    assert value("callroute_decisions_total", {"route": "", "action": "reject", "reason": "no_input"}) == 1
    assert value("callroute_confidence_count") == 2
    assert value("callroute_confidence_bucket", {"le": "0.9"}) == 1


def test_histograms_equal_those_of_the_official_client():
    rng = random.Random(0)
    latencies = [*LATENCY_BOUNDS, *(10 ** rng.uniform(-5, 2) for _ in range(500))]
    metrics, registry = Metrics(), CollectorRegistry()
    official = Histogram("callroute_latency_seconds", "", buckets=LATENCY_BOUNDS, registry=registry)
    metrics.decided([], latencies)
    for latency in latencies:
        official.observe(latency)
    [ours] = [family for family in metrics.registry.collect() if family.name == "callroute_latency_seconds"]
    samples = [sample for sample in ours.samples if not sample.name.endswith("_created")]
    assert len(samples) == len(LATENCY_BOUNDS) + 3
    for sample in samples:
        assert sample.value == registry.get_sample_value(sample.name, sample.labels)


def test_probes_say_what_is_wrong():
    faults = {"ready": "no partitions yet"}
    routes = probes.routes(
        Metrics().registry, alive=lambda: faults.get("alive"), ready=lambda: faults.get("ready")
    )
    with on_thread(probes.serve(routes, "127.0.0.1", 0)) as http:

        def verdicts():
            return [(answer.status_code, answer.text) for answer in map(http.get, probes.PROBE_PATHS)]

        assert verdicts() == [(200, "ok\n"), (503, "no partitions yet\n")]
        faults = {}
        assert verdicts() == [(200, "ok\n")] * 2
        faults = {"alive": "stalled"}
        assert verdicts() == [(503, "stalled\n")] * 2
