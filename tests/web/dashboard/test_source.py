import asyncio
import socket
import subprocess
import time
from urllib.error import HTTPError

import pytest
from msgspec.structs import replace

from callroute.messages import DeadLetter, Features, Outcome
from callroute.stream import headers
from callroute.web.dashboard import backlog, source
from callroute.web.dashboard.app import serve_dashboard
from tests import kafka
from tests.builders import traffic
from tests.decisions import card, decision, usual
from tests.web.dashboard.running import COMMAND, dashboard, get, is_live, overview_when, served


def milliseconds_from_now(hours):
    return int(1000 * (time.time() + 3600 * hours))


def test_the_window_is_reloaded_from_every_topic(cluster):
    kafka.create_topics(cluster)
    topics, long_ago = cluster.topics, milliseconds_from_now(-2)
    drifted = [replace(each, route="route_1") for each in usual(300)]
    kafka.publish(cluster, topics.models, card(), key="m1", timestamp_ms=long_ago)
    kafka.publish(cluster, topics.decisions, decision("old"), timestamp_ms=long_ago)
    kafka.publish(cluster, topics.decisions, *drifted, *drifted[:7], headers=[headers.latency(0.004)])
    kafka.publish(cluster, topics.decisions, *drifted[:5], headers=[(headers.REPLAY, b"run:1")])
    kafka.publish(cluster, topics.decisions, decision("fast clock"), timestamp_ms=milliseconds_from_now(0.5))
    kafka.publish(cluster, topics.dead_letters, DeadLetter(topics.nbest, 0, 3, "not JSON"))
    kafka.publish(cluster, topics.outcomes, *[Outcome(each.id, "route_2", "agent") for each in drifted])

    with served(cluster) as url:
        shown, metrics = overview_when(url, is_live), get(f"{url}/metrics")

    assert [shown[name] for name in ("calls", "repeated", "replayed", "dead_letters")] == [306, 7, 5, 1]
    assert shown["misroutes"]["wrong"] == sum(each.action == "accept" for each in drifted)
    assert shown["latency"]["median"] == pytest.approx(0.004, rel=0.05)
    assert shown["bars"][-1]["time"] <= shown["now"]
    assert not shown["cut_short"]
    assert {
        'callroute_drift{signal="routes"} 1.0',
        "callroute_promise_broken 1.0",
        "callroute_outcomes_total 300.0",
    } <= set(metrics.splitlines())


def test_a_reload_of_too_many_calls_takes_the_latest_and_says_so(cluster, monkeypatch):
    monkeypatch.setattr(source, "REMEMBERED", 50)
    kafka.create_topics(cluster, partitions=1)
    kafka.publish(cluster, cluster.topics.decisions, *usual(100), *[decision(f"u{at}") for at in range(50)])
    with served(cluster) as url:
        shown = overview_when(url, is_live)
    assert [(row["route"], row["calls"]) for row in shown["routes"]] == [("lost_card", 50)]
    assert shown["cut_short"]


def test_it_waits_for_topics_and_reads_past_bad_messages(cluster):
    topics, good = cluster.topics, card(held_out=10)
    odd = [decision(confidence=1e308), decision(features=Features(unknown=-3)), decision(route="r" * 600)]

    with served(cluster) as url:
        waiting = overview_when(url, lambda shown: shown["status"]["state"] == "waiting")
        assert topics.decisions in waiting["status"]["detail"]
        kafka.create_topics(cluster)
        bad_cards = replace(good, misroute_rate=7), replace(good, profile=replace(good.profile, unknown=[]))
        kafka.publish(cluster, topics.models, *bad_cards, key="m1")
        kafka.publish(cluster, topics.outcomes, b"{}")
        kafka.publish(cluster, topics.decisions, b"\xff", b"[" * 100_000, *odd, decision(), key="k")
        shown = overview_when(url, lambda shown: shown["calls"] == 1 and shown["unreadable"] == 8)

    assert shown["models"] == [{"model": "m1", "calls": 1}]


def test_utterances_that_nothing_decided_are_noticed_after_a_start_too(cluster, monkeypatch):
    monkeypatch.setattr(backlog, "PATIENCE_SECONDS", 0.1)
    kafka.create_topics(cluster)
    kafka.publish(cluster, cluster.topics.decisions, decision(), timestamp_ms=milliseconds_from_now(-0.1))
    kafka.publish(cluster, cluster.topics.nbest, *traffic(3))
    with served(cluster) as url:
        stalled = overview_when(url, lambda shown: shown["status"]["state"] == "stalled")
        assert stalled["status"]["detail"].startswith("3 utterances")
        kafka.publish(cluster, cluster.topics.decisions, decision("u2"))
        overview_when(url, is_live)


def test_a_topic_that_is_made_anew_in_a_moment_is_read_from_its_start(cluster):
    kafka.create_topics(cluster, partitions=1)
    kafka.publish(cluster, cluster.topics.decisions, *usual(35))
    with kafka.started("dashboard", *kafka.flags(cluster), "--port", 0) as process:
        url = process.stdout.readline().strip()
        overview_when(url, lambda shown: shown["calls"] == 35 and is_live(shown))
        with kafka.frozen(process):
            kafka.make_anew(cluster, cluster.topics.decisions, *usual(100))
        assert overview_when(url, lambda shown: shown["calls"] > 35 and is_live(shown))["calls"] == 135


def test_a_fault_in_the_reader_ends_the_server(cluster, monkeypatch):
    async def broken(_):
        raise ZeroDivisionError

    async def run():
        async with serve_dashboard(cluster):
            await asyncio.Event().wait()

    monkeypatch.setattr(source.Source, "follow", broken)
    with pytest.raises(ZeroDivisionError):
        asyncio.run(run())


def test_a_token_guards_the_page_the_figures_and_the_metrics(cluster, tmp_path):
    (tmp_path / "token").write_text("sesame\n")
    with dashboard(cluster, "--token-file", tmp_path / "token") as url:
        for path in ("/", "/api/overview", "/api/feed", "/metrics"):
            with pytest.raises(HTTPError, match="401"):
                get(url + path)
            assert get(url + path, Authorization="Bearer sesame")


@pytest.mark.parametrize(("flags", "cause"), [([], "cannot reach Kafka"), (["--host", "0.0.0.0"], "a token")])
def test_a_mistake_is_one_clear_message(flags, cause):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        arguments = [*COMMAND, "--broker", f"127.0.0.1:{silent.getsockname()[1]}", *flags]
        result = subprocess.run(arguments, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
