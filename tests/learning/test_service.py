"""`learn --broker`, as a process beside a real Kafka."""

import json
import shutil
from contextlib import contextmanager

import callroute
from callroute import codec
from callroute.learning.history import History
from callroute.learning.store import Store, store_beside
from callroute.stream import headers
from tests.builders import utterance
from tests.gateways import Http
from tests.kafka import create_topics, flags, make_anew, publish, read_topic, run, started, wait_until


@contextmanager
def learning(*arguments):
    with started("learn", *arguments) as process:
        url = next(json.loads(line)["url"] for line in process.stderr if '"listening"' in line)
        yield process, Http(url)


def test_it_follows_the_topics_outlives_kill_9_and_replaces_the_model(
    cluster, tmp_path, examples, first_day, turns
):
    serving, topics = shutil.copy(first_day, tmp_path / "serving.model"), cluster.topics
    arguments = [examples, "--model", serving, "--round-calls", 251, *flags(cluster)]
    create_topics(cluster)

    def send(part):
        publish(cluster, topics.nbest, *(turn.utterance for turn in part))
        publish(cluster, topics.decisions, *(turn.decision for turn in part))

    publish(cluster, topics.nbest, b"not a message", utterance("my pin is five one six three", id="secret"))
    publish(cluster, topics.nbest, utterance("played again", id="replay"), headers=[(headers.REPLAY, b"1:1")])
    send(turns[:100])
    with learning(*arguments) as (process, http):
        wait_until(lambda: http.metric("callroute_learner_stored_calls") == 101)
        assert http.get("/readyz").status_code == 200
        assert "another learner" in run("learn", *arguments).output
        process.kill()
    send(turns[100:])
    with learning(*arguments) as (process, http):
        wait_until(lambda: http.metric("callroute_learner_rounds_total"))
        assert http.metric("callroute_learner_rounds_total", result="released") == 1
        assert http.metric("callroute_learner_failing") == 0
        [*_, last] = read_topic(
            cluster, topics.learning, until=lambda records: b"Released" in records[-1].value, count=1
        )
        process.terminate()
        assert process.wait() == 0
    model = callroute.load_model(serving)
    assert (
        codec.decode(last.value, History).rounds[-1].model == model.id != callroute.load_model(first_day).id
    )
    with Store(store_beside(serving)) as store:
        kept = {turn.utterance.id: turn.utterance.nbest[0].text for turn in store.turns()}
    assert kept.keys() == {"secret", *(turn.utterance.id for turn in turns)}
    assert "five" not in kept["secret"]


def test_a_topic_that_was_made_anew_is_read_from_its_start(cluster, tmp_path, examples, first_day):
    serving = shutil.copy(first_day, tmp_path / "serving.model")
    create_topics(cluster)
    make_anew(cluster, cluster.topics.nbest, utterance("hello", id="old"))
    with learning(examples, "--model", serving, *flags(cluster)) as (_, http):
        wait_until(lambda: http.metric("callroute_learner_stored_calls") == 1)
        make_anew(cluster, cluster.topics.nbest, *(utterance("hello", id=f"new-{at}") for at in range(3)))
        wait_until(lambda: http.metric("callroute_learner_stored_calls") == 4)
