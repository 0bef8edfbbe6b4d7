import asyncio
import gzip
import json
import signal
import subprocess
import time
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from aiokafka.partitioner import murmur2
from msgspec.structs import asdict

from callroute import codec
from callroute.messages import FramesMessage, Utterance
from callroute.storage.inputs import FileReader
from callroute.storage.recording import Writer
from callroute.storage.recording_file import Origin
from callroute.storage.redaction import Redaction
from callroute.stream import headers
from callroute.stream import replay as replaying
from tests import kafka
from tests.builders import traffic, utterance
from tests.kafka import PATIENCE, create_topic, create_topics, flags, publish, read_topic, run, started


def saved(path, *utterances):
    path.write_bytes(codec.encode_lines(utterances))
    return path


def recorded(path, *seconds):
    with Writer(path, Origin("another-cluster", [], "masked")) as writer:
        for number, at in enumerate(seconds):
            writer.add(utterance("hello", id=f"u{number}"), int(1000 * (1_700_000_000 + at)))
        writer.finish()
    return path


def published(cluster, count=0):
    return [json.loads(record.value) for record in read_topic(cluster, cluster.topics.nbest, count)]


def test_frames_are_split_off_under_the_same_key_and_labels_stay_behind(cluster, tmp_path):
    utterances = traffic(40)
    for number, each in enumerate(utterances):
        each.call_id, each.expires_at = f"call-{number // 2}", 1.0

    result = run("replay", saved(tmp_path / "calls.jsonl", *utterances), *flags(cluster))

    assert (result.exit_code, result.stdout) == (0, "")
    assert "Published 40 utterances" in result.stderr
    nbest, frames = (read_topic(cluster, topic) for topic in cluster.topics.inputs)
    by_call = lambda records: sorted(records, key=lambda record: int(record.key[5:]))  # noqa: E731
    for each, first, second in zip(utterances, by_call(nbest), by_call(frames), strict=True):
        assert codec.decode_utterance(first.value) == Utterance(each.id, each.nbest, each.call_id, True)
        expected = FramesMessage(id=each.id, call_id=each.call_id, **asdict(each.frames))
        assert codec.decode_frames(second.value) == expected
        assert first.key == second.key == each.call_id.encode()
        assert first.partition == second.partition == (murmur2(first.key) & 0x7FFFFFFF) % 6
        assert first.headers == second.headers == nbest[0].headers != ()


def test_without_a_frames_topic_frames_stay_inline_and_none_are_promised(cluster, tmp_path):
    create_topics(replace(cluster, names={"frames": None}), 1)
    path = saved(tmp_path / "calls.jsonl", *traffic(1), utterance("hello", frames_follow=True))
    run("replay", path, "--no-frames-topic", *flags(cluster))
    assert [sorted(each) for each in published(cluster)] == [["frames", "id", "nbest"], ["id", "nbest"]]


def test_bad_lines_are_reported_once_and_every_good_one_is_published(cluster, tmp_path):
    create_topics(cluster, 1)
    lines = [codec.encode(utterance("hello", id=id)) for id in "abc"]
    (tmp_path / "one.jsonl").write_bytes(b"\n".join([lines[0], b"{oops", b"", lines[1]]))
    (tmp_path / "two.gz").write_bytes(gzip.compress(lines[2]))

    result = run("replay", tmp_path / "one.jsonl", tmp_path / "two.gz", "--passes", 2, *flags(cluster))

    assert result.exit_code == 1
    assert result.stderr.count("one.jsonl:2: not JSON") == 1
    assert [each["id"] for each in published(cluster)] == list("abcabc")


def test_a_recognisers_own_output_is_read_and_masked(cluster, tmp_path):
    create_topics(cluster, 1)
    (tmp_path / "turn.json").write_text('{"text": "my pin is four two four two"}')
    for words in ("masked", "plain"):
        result = run("replay", tmp_path / "turn.json", "--from", "vosk", "--words", words, *flags(cluster))
        assert result.exit_code == 0, result.output
    texts = [each["nbest"][0]["text"] for each in published(cluster)]
    assert texts == ["my pin is # # # #", "my pin is four two four two"]


def test_a_message_near_the_size_limit_gets_through_or_names_the_topics_limit(cluster, tmp_path):
    path = saved(tmp_path / "large.jsonl", utterance(*["antidisestablishment " * 900] * 200))
    assert run("replay", path, "--words", "plain", *flags(cluster)).exit_code == 0
    assert len(published(cluster)[0]["nbest"]) == 200

    create_topic(cluster, f"{cluster.prefix}-small", 6, {"max.message.bytes": "1000000"})
    result = run(
        "replay", path, "--words", "plain", "--nbest-topic", f"{cluster.prefix}-small", *flags(cluster)
    )
    assert result.exit_code == 1
    assert "max.message.bytes" in result.stderr


@pytest.mark.parametrize(
    ("pace", "passes", "waits"),
    [
        (replaying.Pace(), 1, [10, 30]),
        (replaying.Pace(speed=10), 2, [1, 3, 1, 3]),
        (replaying.Pace(rate=0.5), 2, [2] * 5),
        (replaying.Pace(speed=float("inf")), 1, []),
        (replaying.Pace(rate=float("inf")), 1, []),
    ],
)
def test_pace(cluster, tmp_path, monkeypatch, pace, passes, waits):
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    monkeypatch.setattr(replaying, "time", SimpleNamespace(monotonic=lambda: sum(slept)))
    monkeypatch.setattr(replaying, "asyncio", SimpleNamespace(sleep=sleep))
    create_topics(cluster, 1)
    replay = replaying.Replay(cluster, pace, passes=passes, redaction=Redaction(), report=pytest.fail)

    asyncio.run(replay.files([recorded(tmp_path / "calls", 0, 10, 40)], FileReader()))

    assert slept == pytest.approx(waits)
    assert len(published(cluster)) == replay.published == 3 * passes


def test_each_pass_of_each_run_has_a_mark_of_its_own(cluster):
    for _ in range(2):
        assert kafka.replay(cluster, traffic(3), passes=2) == 6
    marks = Counter(
        headers.find(each.headers, headers.REPLAY) for each in read_topic(cluster, cluster.topics.nbest)
    )
    assert list(marks.values()) == [3] * 4


def test_a_loop_runs_until_it_is_stopped(cluster, tmp_path):
    create_topics(cluster, 1)
    with started(
        "replay", recorded(tmp_path / "calls", 0, 99), "--loop", "--rate", 50, *flags(cluster)
    ) as replay:
        assert [each["id"] for each in published(cluster, 5)[:5]] == ["u0", "u1", "u0", "u1", "u0"]
        replay.send_signal(signal.SIGTERM)
        assert replay.wait(PATIENCE) == 0
        [line] = replay.stderr.read().splitlines()
        assert line.startswith("Published")


def test_a_pipes_line_is_published_at_once_and_a_signal_ends_the_wait_for_the_next(cluster):
    create_topics(cluster, 1)
    with started("replay", "-", *flags(cluster), stdin=subprocess.PIPE) as replay:
        print('{"id": "u1", "nbest": []}', file=replay.stdin, flush=True)
        assert published(cluster, 1) == [{"id": "u1"}]
        time.sleep(0.5)  # to be blocked in the read, which is the hard case
        replay.send_signal(signal.SIGTERM)
        assert replay.wait(PATIENCE) == 1


def test_a_recording_goes_back_to_its_own_topics_only_on_insistence(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("callroute.stream.recorder.GRACE_SECONDS", 0)
    create_topics(cluster, 1)
    publish(cluster, cluster.topics.nbest, utterance("hello"))
    run("record", "--out", tmp_path / "calls", *flags(cluster))
    renamed = replace(cluster, broker=cluster.broker.replace("127.0.0.1", "localhost"))
    other = replace(cluster, prefix=f"{cluster.prefix}-trial")

    converted = run("convert", tmp_path / "calls").stdout
    for target in (flags(renamed), [*flags(other), "--decisions-topic", cluster.topics.decisions]):
        for refused in (
            run("replay", tmp_path / "calls", *target),
            run("replay", "-", *target, input=converted),
        ):
            assert refused.exit_code == 1
            assert "--onto-origin" in refused.stderr
    assert len(published(cluster)) == 1

    assert run("replay", tmp_path / "calls", *flags(other)).exit_code == 0
    assert run("replay", tmp_path / "calls", "--onto-origin", *flags(cluster)).exit_code == 0
    assert (len(published(other)), len(published(cluster))) == (1, 2)
    assert run("replay", "-", "--onto-origin", *flags(cluster), input=converted).exit_code == 0
    assert "recorded_from" not in published(cluster)[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("calls.jsonl missing.jsonl", "missing.jsonl: No such file"),
        ("calls.jsonl --speed 2", "not a recording"),
        ("calls.jsonl --rate 0", "above 0"),
        ("calls.jsonl --rate nan", "above 0"),
        ("calls.jsonl --loop --passes 2", "not both"),
        ("- --loop", "only once"),
        ("empty.jsonl --loop", "no utterances"),
    ],
)
def test_a_mistake_is_named_before_anything_is_published(cluster, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "calls.jsonl", utterance("hello"))
    saved(tmp_path / "empty.jsonl")
    result = run("replay", *arguments.split(), *flags(cluster))
    assert result.exit_code != 0
    assert cause in result.stderr
    assert "Published" not in result.stderr
