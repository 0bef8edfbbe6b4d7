import asyncio
import signal
import time
from collections import defaultdict
from datetime import UTC, datetime

import pytest
from msgspec import UNSET, Raw
from msgspec.structs import replace

from callroute import codec
from callroute.messages import Decision, Outcome, Utterance
from callroute.storage.recording import Recording, read_decisions, read_utterances
from callroute.stream import connections, headers
from callroute.stream import recorder as recording
from tests import kafka
from tests.builders import traffic, utterance
from tests.decisions import decision
from tests.kafka import (
    PATIENCE,
    create_topic,
    create_topics,
    flags,
    publish,
    replay,
    run,
    started,
    wait_until,
)
from tests.stored import unpacked
from tests.workers import Worker

HOUR = 3_600_000


@pytest.fixture
def record(cluster, tmp_path, monkeypatch):
    """Runs the command with some flags, and gives its `result`, with the `path` and `ids` recorded."""
    monkeypatch.setattr(recording, "GRACE_SECONDS", 0)

    def recording_with(*options):
        path = tmp_path / f"calls-{len(list(tmp_path.iterdir()))}"
        result = run("record", "--out", path, *options, *flags(cluster))
        assert result.exit_code == 0, result.output
        result.path, result.ids = path, [each.id for each in read_utterances(path)]
        return result

    return recording_with


def test_all_four_topics_are_joined_with_no_group_and_repeats_counted_once(cluster, record):
    utterances, topics = traffic(60), cluster.topics
    replay(cluster, utterances, passes=2)
    publish(cluster, topics.decisions, *[decision(each.id, each.route) for each in utterances[:50]] * 2)
    publish(cluster, topics.outcomes, *[Outcome(each.id, each.route, "agent") for each in utterances[:40]])

    async def groups():
        async with connections.admin(cluster) as admin:
            return set(await admin.list_consumer_groups())

    before, result = asyncio.run(groups()), record()

    assert asyncio.run(groups()) <= before
    assert "60 utterances" in result.stderr
    assert "60 with a frames message, 50 with a decision, 40 with an outcome" in result.stderr
    assert {each.id: each for each in read_utterances(result.path)} == {
        each.id: replace(each, reference=None, route=each.route if number < 40 else UNSET)
        for number, each in enumerate(utterances)
    }
    assert len(list(read_decisions(result.path))) == 50


def test_secrets_are_masked_wherever_they_are(cluster, record):
    create_topics(cluster, 1)
    said = "my pin is four two 8731"
    payload = Utterance("vendor", format="vosk", payload=Raw(codec.encode({"text": said})))
    publish(cluster, cluster.topics.nbest, utterance(said, said, reference=said), payload, said.encode())
    publish(
        cluster, cluster.topics.decisions, decision(text=said, supporting=["pin", "four"], unknown=["8731"])
    )

    masked, none, plain = (record("--words", words) for words in ("masked", "none", "plain"))

    assert [each.nbest[0].text for each in read_utterances(masked.path)] == ["my pin is # # #"] * 2
    assert (len(none.ids), b"pin" in unpacked(none.path)) == (2, False)
    for result in (masked, none):
        shown = unpacked(result.path).decode(errors="replace") + result.output.replace(str(result.path), "")
        for secret in ("four", "8731"):
            assert secret not in shown
    [kept] = read_decisions(masked.path)
    assert (kept.supporting, [each.word for each in kept.words][2:4]) == (["pin"], ["is", "#"])
    assert [each.words for each in read_decisions(none.path)] == [[]]
    assert unpacked(plain.path).count(b"8731") == 6


def test_an_unreadable_message_is_named_and_its_neighbours_kept(cluster, record):
    create_topics(cluster, 1)
    publish(
        cluster, cluster.topics.nbest, utterance("a", id="a"), b"\xff", utterance("b", id="b", expires_at=1)
    )
    publish(cluster, cluster.topics.decisions, b"{}", decision("x" * 70_000))
    result = record()
    assert list(read_utterances(result.path)) == [utterance("a", id="a"), utterance("b", id="b")]
    assert f"{cluster.topics.nbest}:0:1: not valid UTF-8" in result.stderr
    assert "3 unreadable" in result.stderr


def test_bare_payloads_get_the_ids_that_workers_give_them(cluster, record):
    create_topics(cluster, 1)
    publish(cluster, cluster.topics.nbest, b'{"text": "hello"}')
    publish(cluster, cluster.topics.nbest, b'{"text": "hello"}', headers=[(headers.ID, b"named")])
    publish(cluster, cluster.topics.nbest, b'{"text": "hello"}', headers=[(headers.ID, b"long" * 200)])
    first, last = (f"{cluster.topics.nbest}:0:{offset}" for offset in (0, 2))
    assert record("--from", "vosk").ids == [first, "named", last]


def test_replayed_traffic_can_be_left_out(cluster, record):
    replay(cluster, [utterance("hello", id="replayed")])
    publish(cluster, cluster.topics.nbest, utterance("hello", id="live"))
    assert "1 of them were replayed" in record().stderr
    assert record("--live-only").ids == ["live"]


def test_a_span_of_time_keeps_its_late_decisions_and_later_outcomes(cluster, record):
    topics, now = cluster.topics, int(time.time() * 1000)
    for topic in (topics.nbest, topics.decisions, topics.outcomes):
        create_topic(cluster, topic, 2)
    for age in (5, 4, 3, 2):
        then = now - age * HOUR
        publish(cluster, topics.nbest, utterance("hello", id=f"{age}h"), timestamp_ms=then)
        publish(cluster, topics.decisions, decision(f"{age}h"), timestamp_ms=then + 60_000)
    publish(cluster, topics.outcomes, Outcome("3h", "balance", "analyst"))
    just_after = datetime.fromtimestamp((now - 3 * HOUR) / 1000 + 1, UTC).isoformat()

    result = record("--since", "4h30m", "--until", just_after)

    assert [(each.id, each.route) for each in read_utterances(result.path)] == [
        ("4h", UNSET),
        ("3h", "balance"),
    ]
    assert [each.id for each in read_decisions(result.path)] == ["4h", "3h"]
    assert f"{topics.frames} is missing" in result.stderr
    assert record("--since", "5h30m", "--for", "1h").ids == ["5h"]
    assert record("--since", "1h").ids == []


@pytest.mark.parametrize("stamped", ["LogAppendTime", "CreateTime"])
def test_calls_that_a_gateway_held_through_an_outage_are_recorded_whole(cluster, record, stamped):
    topics, now = cluster.topics, int(time.time() * 1000)
    create_topic(cluster, topics.nbest, config={"message.timestamp.type": stamped})
    create_topic(cluster, topics.decisions)
    # One gateway is back before the other, so the times are out of order.
    for id, then in (("first", now - 5 * HOUR), ("live", now), ("second", now - 3 * HOUR)):
        marked = [(headers.DECIDED, b"gateway")]
        publish(cluster, topics.nbest, utterance("hello", id=id), timestamp_ms=then, headers=marked)
        publish(cluster, topics.decisions, decision(id), timestamp_ms=then)

    def whole(*span):
        result = record(*span)
        assert [each.id for each in read_decisions(result.path)] == result.ids
        return set(result.ids)

    assert whole() == whole("--offsets", "0-") == {"first", "live", "second"}
    assert whole("--since", "6h", "--until", "2h") == {"first", "second"}
    assert whole("--since", "5m") == ({"live"} if stamped == "CreateTime" else {"first", "live", "second"})


def test_a_span_of_offsets(cluster, record):
    create_topics(cluster, 2)
    for partition in (0, 1):
        utterances = [utterance("hello", id=f"{partition}:{offset}") for offset in range(5)]
        publish(cluster, cluster.topics.nbest, *utterances, partition=partition)
        publish(cluster, cluster.topics.decisions, *[decision(each.id) for each in utterances])

    result = record("--offsets", "1:1-2")
    assert result.ids == [each.id for each in read_decisions(result.path)] == ["1:1", "1:2"]
    assert record("--offsets", "0-0", "--offsets", "1:3-").ids == ["0:0", "1:3", "1:4"]
    assert record("--offsets", "50-60").ids == []


def test_aborted_messages_and_transaction_markers_are_passed_over(cluster, record):
    async def transact():
        async with kafka.producer(cluster, transactional_id=cluster.prefix) as producer:
            for id, end in (("kept", producer.commit_transaction), ("aborted", producer.abort_transaction)):
                await producer.begin_transaction()
                await producer.send_and_wait(cluster.topics.nbest, codec.encode(utterance("hello", id=id)))
                await end()

    create_topics(cluster, 1)
    asyncio.run(transact())
    assert record().ids == record("--offsets", "0-").ids == ["kept"]


def test_stopping_part_way_leaves_every_utterance_its_frames(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "GRACE_SECONDS", 0)
    create_topics(cluster, 2)
    padded = [replace(each, meta={"padding": "x" * 15_000}) for each in traffic(300)]
    replay(cluster, padded)
    recorder = recording.Recorder(cluster)
    recorder.stop()

    counts = asyncio.run(recorder.record(tmp_path / "calls"))

    assert 0 < counts.utterances == counts.frames < 300


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_following_live_traffic_keeps_it_however_it_ends(cluster, tmp_path, ending):
    create_topics(cluster, 1)
    publish(cluster, cluster.topics.nbest, utterance("hello", id="earlier"))
    path, utterances = tmp_path / "calls", traffic(20)
    with started("record", "--out", path, "--follow", *flags(cluster)) as recorder:
        assert recorder.stderr.readline().startswith("Recording.")
        replay(cluster, utterances)
        wait_until(lambda: sum(each.frames is not None for each in read_utterances(path)) == 20)
        recorder.send_signal(ending)
        assert recorder.wait(PATIENCE) == (0 if ending == signal.SIGINT else -ending)

    with Recording(path) as opened:
        assert opened.is_finished == (ending == signal.SIGINT)
        assert [each.id for _, each in opened.timed_utterances()] == [each.id for each in utterances]


def test_following_ends_with_an_error_when_a_topic_is_made_anew(cluster, tmp_path):
    create_topics(cluster, 1)
    publish(cluster, cluster.topics.nbest, *traffic(3))
    with started("record", "--out", tmp_path / "calls", "--follow", *flags(cluster)) as recorder:
        assert recorder.stderr.readline().startswith("Recording.")
        with kafka.frozen(recorder):
            kafka.make_anew(cluster, cluster.topics.nbest, *traffic(10))
        assert recorder.wait(PATIENCE) == 1
        assert "holds what was read until then" in recorder.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--since yesterday", "such as 2h"),
        ("--for 10", "such as 90s"),
        ("--since 1h --until 2h", "ends before"),
        ("--until 1h --follow", "only one of"),
        ("--offsets 9-3", "FIRST-[LAST]"),
        ("--offsets 0-1 --since 1h", "not both"),
        ("--offsets 7:0-1", "no partition 7"),
        ("--nbest-topic absent", "no topic absent"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(cluster, tmp_path, arguments, cause):
    create_topic(cluster, cluster.topics.nbest)
    result = run("record", "--out", tmp_path / "calls", *arguments.split(), *flags(cluster))
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_recording_and_replaying_through_a_real_worker_gives_the_same_decisions(
    cluster, record, model_path, router
):
    utterances = [
        *traffic(99),
        utterance("i lost my card ending 4242", "i lost my cart ending four two four"),
    ]
    create_topics(cluster, 2)
    with Worker(cluster, model_path):
        replay(cluster, utterances, words="plain")
        first = kafka.read_decisions(cluster, 100)
        path = record().path
        assert run("replay", path, "--speed", "max", "--onto-origin", *flags(cluster)).exit_code == 0
        records = kafka.read_topic(cluster, cluster.topics.decisions, 200)

    passes = defaultdict(dict)
    for each in records:
        made = codec.decode(each.value, Decision)
        passes[headers.find(each.headers, headers.REPLAY)][made.id] = made
    assert list(passes.values()) == [first, first]
    assert list(read_decisions(path)) == router.decide(list(read_utterances(path)))
    assert {each.id: each for each in read_decisions(path)} == first
