import json
import shutil
import socket

import pytest

from callroute import codec
from callroute.messages import NO_PAYLOAD, Outcome
from callroute.model_card import ModelCard
from callroute.settings import RouterSettings
from callroute.stream import headers, outbox
from callroute.stream.local_broker import LocalBroker
from tests.gateways import flat, running_gateway
from tests.kafka import fresh_cluster, read_decisions, read_topic, wait_until

SECRET = "i lost my card 4111 1111"
TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_the_masked_utterance_and_the_very_answer_are_published(cluster, model_path, router):
    payload = {"results": [{"alternatives": [{"transcript": SECRET}]}]}
    message = {"id": "u1", "call_id": "c1", "format": "google", "payload": payload, "frames_follow": True}
    with running_gateway(model_path, cluster=cluster) as http:
        answer = http.post(json=message, headers={"Traceparent": TRACE, "Cookie": "private"})
        http.post(json={"id": "u2", "call_id": "c1", "nbest": SECRET})
        decided, refused = read_topic(cluster, cluster.topics.decisions, 2)
        [heard] = read_topic(cluster, cluster.topics.nbest, 1)

    utterance = codec.decode_utterance(heard.value)
    assert (utterance.format, utterance.payload, utterance.frames_follow) == (None, NO_PAYLOAD, False)
    assert b"4111" not in heard.value + decided.value + refused.value
    assert decided.value == answer.content == codec.encode(router.decide([utterance])[0])
    assert heard.key == decided.key == b"c1"
    assert dict(heard.headers).keys() == {headers.DECIDED, "traceparent"}
    assert headers.find(decided.headers, "traceparent") == TRACE
    assert headers.read_seconds(decided.headers, headers.LATENCY) > 0
    assert json.loads(refused.value)["reason"] == "invalid"


def test_plain_words_outcomes_and_each_models_card(cluster, tmp_path, model_path, other_model_path, router):
    path = shutil.copy(model_path, tmp_path / "live.model")
    with running_gateway(RouterSettings(path, words="plain"), cluster=cluster) as http:
        http.say(SECRET)
        assert (
            http.post("/v1/outcome", json={"id": "u1", "route": "balance", "by": "agent"}).status_code == 202
        )
        assert flat(http.post("/v1/outcome", data={"id": "u2", "route": "", "by": "caller"})) == {"id": "u2"}
        assert "`route`" in flat(http.post("/v1/outcome", data={"id": "u3", "by": "caller"}))["error"]
        assert (
            "$.by" in http.post("/v1/outcome", json={"id": "u4", "route": None, "by": "me"}).json()["error"]
        )
        shutil.copy(other_model_path, path)
        cards = [
            codec.decode(record.value, ModelCard) for record in read_topic(cluster, cluster.topics.models, 2)
        ]
        assert [card.model for card in cards] == [router.card.model, http.say("")["model"]]

    assert any(b"4111" in record.value for record in read_topic(cluster, cluster.topics.nbest, 2))
    outcomes = [
        codec.decode(record.value, Outcome) for record in read_topic(cluster, cluster.topics.outcomes, 2)
    ]
    assert outcomes == [Outcome("u1", "balance", "agent"), Outcome("u2", None, "caller")]


def test_a_full_buffer_drops_and_counts_while_callers_are_answered(closed_port, model_path, monkeypatch):
    monkeypatch.setattr(outbox, "DRAIN_SECONDS", 0)
    with running_gateway(
        model_path, cluster=fresh_cluster(f"127.0.0.1:{closed_port}"), buffer_bytes=3000
    ) as http:
        assert {http.say("i lost my card")["route"] for _ in range(10)} == {"lost_card"}
        assert 0 < http.metric("callroute_gateway_buffer_bytes", buffer="calls") <= 3000
        assert http.metric("callroute_gateway_dropped_total", cause="full") in (16, 18)
        assert http.get("/readyz").status_code == 200
        outcome = {"id": "u1", "route": None, "by": "agent"}
        statuses = [http.post("/v1/outcome", json=outcome).status_code for _ in range(10)]
        assert (statuses[0], statuses[-1]) == (202, 429)


def test_it_starts_without_kafka_outlives_it_and_catches_up(model_path):
    with LocalBroker() as broker:
        cluster = fresh_cluster(broker.address)
        with running_gateway(model_path, cluster=cluster) as first:
            first.say("my balance", id="before")
            read_decisions(cluster, 1)
            broker.stop()
            with running_gateway(model_path, cluster=cluster) as second:
                first.say("my balance", id="during")
                second.say("my balance", id="started-during")
                wait_until(lambda: second.metric("callroute_gateway_publish_failing", buffer="calls"))
                broker.start()
                for http in (first, second):
                    wait_until(lambda http=http: http.metric("callroute_gateway_buffer_bytes") == 0)
                    assert http.metric("callroute_gateway_dropped_total") == 0
                    assert http.metric("callroute_gateway_publish_failing") == 0
        ids = {"before", "during", "started-during"}
        assert read_decisions(cluster, 3).keys() == ids
        assert {record.key.decode() for record in read_topic(cluster, cluster.topics.nbest)} == ids


def test_with_no_words_a_decided_utterance_is_published_without_them(cluster, model_path):
    with running_gateway(RouterSettings(model_path, words="none"), cluster=cluster) as http:
        assert http.say("i lost my zebra card", call_id="c1", context="my zebra")["call_id"] == "c1"
        [heard] = read_topic(cluster, cluster.topics.nbest, 1)
        [decided] = read_topic(cluster, cluster.topics.decisions, 1)
    assert b"zebra" not in heard.value + decided.value
    assert codec.decode_utterance(heard.value).nbest == []


def test_a_policys_own_secrets_are_not_published(cluster, model_path, tmp_path):
    (tmp_path / "policy.yaml").write_text("default_destination: general\nsecrets: ['zeb\\w+']")
    with running_gateway(RouterSettings(model_path, tmp_path / "policy.yaml"), cluster=cluster) as http:
        http.say("i lost my zebra card")
        [heard] = read_topic(cluster, cluster.topics.nbest, 1)
        [decided] = read_topic(cluster, cluster.topics.decisions, 1)
    assert b"zebra" not in heard.value + decided.value
    assert codec.decode_utterance(heard.value).nbest[0].text == "i lost my # card"
