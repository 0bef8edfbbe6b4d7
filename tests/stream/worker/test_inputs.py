"""What one running worker makes of whatever is published."""

import itertools
import json
import random
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from callroute import codec
from callroute.messages import DeadLetter, Decision, Utterance
from callroute.stream import headers
from callroute.stream.client import Client
from callroute.stream.sending import partition_for
from tests import builders
from tests.kafka import flags, fresh_cluster, publish, read_topic, wait_until
from tests.stream.worker.traffic import (
    JAVA,
    LIBRDKAFKA,
    Latin1,
    decisions_for,
    fresh,
    produce,
    producer,
    records_for,
    send,
    send_batch,
    send_whole,
    split,
    uncommitted,
)
from tests.workers import Worker

PARTITIONS = 3


@pytest.fixture(scope="module")
def cluster(broker):
    return fresh_cluster(broker.address)


@pytest.fixture(scope="module", autouse=True)
def worker(cluster, model_path):
    options = "--partitions", PARTITIONS, "--frames-deadline-ms", 1000, "--log-level", "debug"
    with Worker(cluster, model_path, *options) as worker:
        yield worker
        assert worker.stop() == 0
        assert {json.loads(line)["level"] for line in worker.output.splitlines()} <= {"info", "warning"}
        assert not any(word in worker.output for word in ("stolen", "balance", "savings"))


def without_frames(utterances):
    return [replace(utterance, frames=None) for utterance in utterances]


def dead_letters_for(cluster, *places):
    wanted = {(place.topic, place.partition, place.offset) for place in places}

    def found(records):
        letters = [codec.decode(record.value, DeadLetter) for record in records]
        return [letter for letter in letters if (letter.topic, letter.partition, letter.offset) in wanted]

    topic = cluster.topics.dead_letters
    return found(read_topic(cluster, topic, until=lambda records: len(found(records)) >= len(wanted)))


def test_decisions_equal_the_routers_in_either_order_of_arrival(cluster, router, worker):
    early, late, inline = fresh(50), fresh(50), fresh(10)
    send_whole(cluster, early)
    nbest, frames = split(cluster, late)
    send(cluster, nbest + frames)
    publish(cluster, cluster.topics.nbest, *inline)

    utterances = early + late + inline
    decisions = decisions_for(cluster, utterances)
    assert decisions == router.decide(utterances)
    assert all(decision.features.frames for decision in decisions)
    assert worker.metric("callroute_decisions_total") >= 110
    assert worker.metric("callroute_latency_seconds_count") >= 110
    assert worker.metric("callroute_model_info", model=router.model.id) == 1
    assert worker.get("/healthz")[0] == worker.get("/readyz")[0] == 200


def test_a_replayed_corpus_gets_the_decisions_of_the_route_command(cluster, model_path, shared):
    def callroute(*arguments):
        command = [sys.executable, "-m", "callroute", *arguments, shared / "data/banking77/dev.jsonl.gz"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    callroute("replay", *flags(cluster))
    lines = callroute("route", "--model", model_path).splitlines()
    found = records_for(cluster, [json.loads(line)["id"] for line in lines])
    assert len(lines) == 2503
    assert [record.value for [record] in found.values()] == lines


def test_frames_that_never_come_cost_the_deadline_and_not_the_decision(cluster, router, worker):
    timeouts, utterances = worker.metric("callroute_join_timeouts_total"), fresh(5)
    send(cluster, split(cluster, utterances)[0])
    assert decisions_for(cluster, utterances) == router.decide(without_frames(utterances))
    for [record] in records_for(cluster, [utterance.id for utterance in utterances]).values():
        assert headers.read_seconds(record.headers, headers.LATENCY) >= 0.99
    assert worker.metric("callroute_join_timeouts_total") == timeouts + 5


def test_a_decision_is_keyed_by_its_call_and_keeps_trace_and_replay_headers(cluster):
    turns = fresh(6, call_id="call-17")
    kept = [
        ("traceparent", b"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"),
        (headers.REPLAY, b"r:1"),
    ]
    send_whole(cluster, turns, headers=[*kept, ("authorization", b"secret"), ("baggage", b"x" * 100_000)])
    records = [record for [record] in records_for(cluster, [turn.id for turn in turns]).values()]
    assert {(record.key, record.partition) for record in records} == {
        (b"call-17", partition_for(b"call-17", 3))
    }
    assert [record.offset for record in records] == sorted(record.offset for record in records)
    assert all(list(record.headers[:-1]) == kept for record in records)


def test_what_the_gateway_has_decided_is_skipped(cluster):
    decided, after = fresh(2, call_id="through-the-gateway")
    publish(cluster, cluster.topics.nbest, decided, headers=[(headers.DECIDED, b"")])
    publish(cluster, cluster.topics.nbest, after)
    decisions_for(cluster, [after])
    assert not any(
        decided.id.encode() in record.value for record in read_topic(cluster, cluster.topics.decisions)
    )


def test_a_bad_message_is_a_dead_letter_and_both_neighbours_are_decided(cluster, router):
    before, after = fresh(2)
    bad = [b"\xff my stolen card", b"", b"[" * 100_000, b'{"id": "wrong-type", "nbest": "my stolen card"}']
    places = publish(cluster, cluster.topics.nbest, before, *bad, after, key="one-partition")

    assert decisions_for(cluster, [before, after]) == router.decide([before, after])
    assert decisions_for(cluster, [Utterance("wrong-type")]) == [
        router.refuse(Utterance("wrong-type"), "invalid")
    ]
    letters = dead_letters_for(cluster, *places[1:-1])
    assert len(letters) == 4
    assert not any("stolen" in letter.cause for letter in letters)


def test_a_header_whose_name_is_not_utf8_stops_nothing(cluster, router):
    utterances = fresh(3)
    names = "plain", Latin1("café"), "plain"
    send_batch(
        cluster, [(codec.encode(one), [(name, b"")]) for one, name in zip(utterances, names, strict=True)]
    )
    assert decisions_for(cluster, utterances) == router.decide(utterances)


def test_a_message_with_no_value_or_no_key_stops_nothing(cluster, router):
    utterances = fresh(12)
    nbest, frames = split(cluster, utterances)
    send(cluster, [(topic, "tombstone", None) for topic in cluster.topics.inputs])
    send(
        cluster, [(topic, None, value) for topic, _, value in frames + nbest], sticky_partitioning_linger_ms=0
    )
    assert decisions_for(cluster, utterances) == router.decide(utterances)


@pytest.mark.parametrize("arrays", ['"best_path": "high"', '"best_path": [NaN]', '"frame_shift": -1'])
def test_bad_frames_never_cost_the_decision(cluster, router, arrays):
    [utterance] = fresh(1)
    frames = f'{{"id": "{utterance.id}", {arrays}}}'.encode()
    [place] = publish(cluster, cluster.topics.frames, frames, key=utterance.id)
    send(cluster, split(cluster, [utterance])[0])
    assert decisions_for(cluster, [utterance]) == router.decide(without_frames([utterance]))
    assert len(dead_letters_for(cluster, place)) == 1


def test_damaged_messages_are_each_decided_or_a_dead_letter(cluster, worker):
    def handled():
        reasons = worker.metric("callroute_decisions_total") - worker.metric(
            "callroute_decisions_total", reason="invalid"
        )
        return reasons + worker.metric("callroute_dead_letters_total")

    rng, before, damaged = random.Random(0), handled(), []
    for utterance in fresh(300):
        data = bytearray(codec.encode(utterance))
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(4)] = rng.choice(
            [b"", b"9e999", b"NaN", b"-", b'"', b"\xc3", b"null", b"["]
        )
        damaged.append(bytes(data))
    publish(cluster, cluster.topics.nbest, *damaged, key="damaged")
    wait_until(lambda: handled() == before + 300)


def test_the_largest_message_gives_a_small_decision(cluster, router):
    words = " ".join(f"unheard{at:012}"[:19].replace("0", "o") for at in range(1000))
    utterance = builders.utterance(*[words] * 150, id="largest", meta={"note": "x" * 16_000})
    publish(cluster, cluster.topics.nbest, utterance)
    [[record]] = records_for(cluster, ["largest"]).values()
    assert codec.decode(record.value, Decision) == router.decide([utterance])[0]
    assert len(record.value) < 200_000


def test_an_expired_utterance_is_rejected_without_waiting_for_its_frames(cluster, router, worker):
    timeouts = worker.metric("callroute_join_timeouts_total")
    expired, live = fresh(3, expires_at=time.time() - 1), fresh(3, expires_at=time.time() + 600)
    send(cluster, split(cluster, expired)[0])
    send_whole(cluster, live)
    assert decisions_for(cluster, expired) == [router.refuse(utterance, "expired") for utterance in expired]
    assert decisions_for(cluster, live) == router.decide(live)
    wait_until(lambda: uncommitted(cluster, cluster.topics.nbest, PARTITIONS) == 0)
    assert worker.metric("callroute_join_timeouts_total") == timeouts


@pytest.mark.parametrize("skew", [-3600, -3, 3600])
def test_our_clients_calls_do_not_depend_on_its_clock(cluster, router, monkeypatch, skew):
    monkeypatch.setattr("callroute.stream.client.time", SimpleNamespace(time=lambda: time.time() + skew))
    [turn] = fresh(1)
    with Client(cluster) as client:
        assert client.route(turn, timeout=2.9) == router.decide([turn])[0]


def test_a_time_to_live_runs_out_whatever_the_senders_clock_says(cluster, router):
    [turn] = fresh(1, expires_at=time.time() + 3600)
    publish(cluster, cluster.topics.nbest, turn, headers=[headers.time_to_live(0)])
    assert decisions_for(cluster, [turn]) == [router.refuse(turn, "expired")]


@pytest.mark.parametrize("compression", ["gzip", "snappy", "lz4", "zstd"])
def test_every_compression_is_read(cluster, router, compression):
    utterances = fresh(20)
    send_whole(cluster, utterances, compression_type=compression)
    assert decisions_for(cluster, utterances) == router.decide(utterances)


@pytest.mark.parametrize(
    ("for_nbest", "for_frames"), [(LIBRDKAFKA, LIBRDKAFKA), (LIBRDKAFKA, JAVA), (JAVA, LIBRDKAFKA)]
)
def test_producers_that_hash_keys_differently_still_meet(cluster, router, worker, for_nbest, for_frames):
    forwarded, utterances = worker.metric("callroute_forwarded_total"), fresh(200)
    nbest, frames = split(cluster, utterances)
    send(cluster, frames, for_frames)
    send(cluster, nbest, for_nbest, headers=[("traceparent", b"kept")])
    assert decisions_for(cluster, utterances) == router.decide(utterances)
    for [record] in records_for(cluster, [utterance.id for utterance in utterances]).values():
        assert headers.find(record.headers, "traceparent") == "kept"
    if for_nbest != for_frames:
        assert 0 < worker.metric("callroute_forwarded_total") - forwarded < 200


def test_transactions_leave_no_gap_uncommitted_and_aborted_ones_are_not_read(cluster, router):
    client = producer(cluster, transactional_id=cluster.prefix)
    client.init_transactions()
    kept, aborted = [], []
    for step in range(6):
        utterances = fresh(4)
        client.begin_transaction()
        produce(client, itertools.chain(*split(cluster, utterances)))
        (client.abort_transaction if step % 2 else client.commit_transaction)()
        (aborted if step % 2 else kept).extend(utterances)

    assert decisions_for(cluster, kept) == router.decide(kept)
    wait_until(lambda: uncommitted(cluster, cluster.topics.nbest, PARTITIONS) == 0)
    decided = {
        codec.decode(record.value, Decision).id for record in read_topic(cluster, cluster.topics.decisions)
    }
    assert decided.isdisjoint(utterance.id for utterance in aborted)


def test_a_frames_partition_that_an_open_transaction_blocks_costs_no_decision(cluster, router):
    utterances = fresh(9)
    nbest, frames = split(cluster, utterances)
    client = producer(cluster, transactional_id=cluster.prefix)
    client.init_transactions()
    client.begin_transaction()
    produce(client, frames)
    send(cluster, nbest)
    assert decisions_for(cluster, utterances) == router.decide(without_frames(utterances))
    client.abort_transaction()


def test_repeats_get_the_same_decision_and_orphan_frames_get_none(cluster, worker):
    utterances, orphans = fresh(5), fresh(5)
    nbest, frames = split(cluster, utterances)
    send(cluster, split(cluster, orphans)[1] + frames + frames[:2])
    send(cluster, nbest + nbest)
    for first, second in records_for(cluster, [utterance.id for utterance in utterances], repeats=2).values():
        assert first.value == second.value
    wait_until(lambda: worker.metric("callroute_held_events") == 5)
