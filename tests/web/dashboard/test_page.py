"""The page in Chromium, fed by a real broker."""

import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace

from callroute import codec
from callroute.learning.history import History, Round, Subject
from callroute.messages import Alternative, DeadLetter, Outcome
from callroute.stream.local_broker import LocalBroker
from callroute.web.dashboard import backlog
from callroute.web.dashboard.causes import explain
from tests import kafka
from tests.browser import MARKUP, visit
from tests.builders import traffic
from tests.decisions import card, decision, usual
from tests.web.dashboard.running import announce, aside, dashboard, expect_calls, send, served
from tests.workers import Worker

expect = pytest.importorskip("playwright.sync_api").expect


def test_replayed_calls_are_counted_filtered_and_explained(
    browser, cluster, model_path, router, tmp_path, monkeypatch
):
    monkeypatch.setattr(backlog, "PATIENCE_SECONDS", 0.5)
    calls = [replace(each, call_id=f"call-{at // 2}") for at, each in enumerate(traffic(300, seed=3))]
    (tmp_path / "calls.jsonl").write_bytes(codec.encode_lines(calls))
    decisions = router.decide(calls)
    replay = [sys.executable, "-m", "callroute", "replay", tmp_path / "calls.jsonl", *kafka.flags(cluster)]

    with served(cluster) as url, visit(browser, url) as page:
        expect(page.locator("#status")).to_have_text("Waiting for a worker")
        # No wait for frames may run out on a busy machine, or decisions would differ from the file's.
        with Worker(cluster, model_path, "--frames-deadline-ms", 100_000):
            subprocess.run([*replay, "--passes", "2"], check=True)
            send(cluster, "nbest", b"not JSON", key="bad")
            expect(page.locator("#dead .figure")).to_have_text("1")
            expect_calls(page, "rate", 2 * len(calls))
            expect(page.locator("#status")).to_have_text("Live")

        # The only worker has been killed, and callers keep coming.
        def call_and_look():
            send(cluster, "nbest", *calls[:2])
            return page.inner_text("#status") == "Nothing is deciding"

        kafka.wait_until(call_and_look)
        expect(page.locator("#alerts")).to_contain_text("Check that a worker is running")

        for action, count in Counter(each.action for each in decisions).items():
            expect_calls(page, action, 2 * count)
        by_route = page.eval_on_selector_all(
            "#routes tr", "all => all.map(row => row.innerText.split(/\\s+/))"
        )
        assert {row[0]: int(row[1]) for row in by_route} == Counter(each.route for each in 2 * decisions)
        doubt = [1 - each.confidence for each in decisions if each.action == "accept"]
        expect(page.locator("#expected .figure")).to_have_text(f"{sum(doubt) / len(doubt):.1%}")
        expect(page.locator("#latency .figure")).to_contain_text("s")
        expect(page.locator("#health")).to_contain_text(
            f"{router.model.id} · {router.model.method} · 4 routes"
        )
        expect(page.locator("#share-chart .barlayer .point").first).to_be_attached()

        rows, chosen = page.locator("#feed li"), next(each for each in decisions if each.action != "accept")
        page.click(f"#routes tr[data-key='{chosen.route}'] button")
        expect(rows.locator(".name")).to_have_text([chosen.route] * 40)
        page.select_option("[name=action]", chosen.action)
        alike = [each for each in decisions if (each.route, each.action) == (chosen.route, chosen.action)]
        expect(rows.locator(".action")).to_have_text([chosen.action] * min(2 * len(alike), 40))
        page.select_option("[name=action]", "")
        page.select_option("[name=route]", "")
        page.fill("[name=call]", chosen.call_id)
        expect(rows).to_have_count(4)
        page.fill("[name=call]", chosen.id)
        expect(rows).to_have_count(2)

        rows.first.click()
        detail = page.locator("#detail")
        expect(detail.locator(".word")).to_have_text([word.word for word in chosen.words])
        rivals = [each.route for each in chosen.alternatives]
        expect(detail.locator(".bar")).to_have_text([chosen.route, *rivals])
        for text in (
            ", ".join(chosen.supporting),
            f"{chosen.features.mean:.2f}",
            explain(chosen, router.card),
        ):
            expect(detail).to_contain_text(text)
        page.keyboard.press("Escape")
        expect(detail).to_be_hidden()


def test_it_says_what_it_has_lost_and_recovers(browser):
    with ExitStack() as brokers, ExitStack() as server:
        broker = brokers.enter_context(LocalBroker())
        cluster = kafka.fresh_cluster(broker.address)
        aside(kafka.create_topics, cluster)
        announce(cluster, card(held_out=10))
        send(cluster, "decisions", *usual(20))
        url = server.enter_context(dashboard(cluster))
        with visit(browser, url) as page:
            expect_calls(page, "rate", 20)
            broker.stop()
            expect(page.locator("#alerts")).to_contain_text("Lost the broker")
            expect_calls(page, "rate", 20)
            broker.start()
            send(cluster, "decisions", *usual(10, seed=1))
            expect_calls(page, "rate", 30)
            expect(page.locator("#health")).not_to_contain_text("repeated")

            server.close()
            expect(page.locator("#alerts")).to_contain_text("Lost the dashboard's server")
            send(cluster, "decisions", *usual(5, seed=2))
            process = server.enter_context(
                kafka.started("dashboard", *kafka.flags(cluster), "--port", urlsplit(url).port)
            )
            expect_calls(page, "rate", 35)
            expect(page.locator("#status")).to_have_text("Live")
            expect(page.locator("#alerts")).to_be_hidden()

            # While the dashboard looks away, a broker with empty topics fills them past the old offsets.
            with kafka.frozen(process):
                brokers.close()
                brokers.enter_context(LocalBroker(cluster.addresses[0][1]))
                aside(kafka.create_topics, cluster)
                announce(cluster, card("m2", held_out=10))
                send(cluster, "decisions", *[replace(each, model="m2") for each in usual(100)])
            expect_calls(page, "rate", 135)
            expect(page.locator("#health li").first).to_contain_text("m2 · fast · 22 routes · 100 calls")


def test_alerts_pause_and_markup_behind_a_token(browser, cluster, tmp_path):
    names = dict.fromkeys(["call_id", "model", "source", "destination", "prompt", "policy"], MARKUP)
    marked = decision(MARKUP, MARKUP, text=MARKUP, supporting=[MARKUP], unknown=[MARKUP], **names)
    calls = [replace(marked, id=f"u{at}") for at in range(200)]
    doubted = replace(marked, action="confirm", alternatives=[Alternative(MARKUP, 0.1)], rule=MARKUP)
    aside(kafka.create_topics, cluster)
    send(cluster, "models", card(MARKUP, thresholds={MARKUP: None}, never_accepted={MARKUP: MARKUP}), key="m")
    send(cluster, "decisions", *calls, doubted)
    send(cluster, "dead_letters", DeadLetter(MARKUP, 0, 0, MARKUP))
    outcomes = [Outcome(each.id, None if at < 25 else MARKUP, "agent") for at, each in enumerate(calls[:100])]
    send(cluster, "outcomes", *outcomes)
    rounds = [Round(time.time(), MARKUP, 0.1, 0.5, None, 0.05, False, 0, 0.2, MARKUP)]
    send(cluster, "learning", History(rounds, [Subject(5, [MARKUP], MARKUP)]), key="learning")
    (tmp_path / "token").write_text("sesame")

    with (
        dashboard(cluster, "--token-file", tmp_path / "token") as url,
        visit(browser, url.replace("//", "//wall:sesame@")) as page,
    ):
        expect(page.locator("#observed")).to_contain_text("25.0%25 of 100 checked\n10 expected of those")
        expect(page.locator("#alerts li").first).to_contain_text("Promise broken. 25 of 100")
        expect(page.locator("#alerts li").last).to_contain_text(f"Calls routed to {MARKUP}: 100.0%")
        expect(page.locator("#alerts li").last).to_contain_text(f"New words: {MARKUP} (200)")
        for part in ("#routes", "#pairs", "#health", "#feed", "[name=route]", "#rounds", "#subjects"):
            expect(page.locator(part)).to_contain_text(MARKUP)
        page.click("#feed li:has(.confirm)")
        for name in ("Destination", "Prompt", "Rule", "Words for the route"):
            expect(page.locator(f"#detail dt:text-is('{name}') + dd")).to_have_text(MARKUP)
        assert (page.title(), page.locator("b, img[src=x]").count()) == ("callroute", 0)
        page.click("#detail button")

        page.click("#pause")
        send(cluster, "decisions", decision("late", "balance"))
        expect_calls(page, "rate", 202)
        with page.expect_response("**/api/overview"):
            pass
        assert "balance" not in page.inner_text("#feed")
        page.click("#pause")
        expect(page.locator("#feed li").first).to_contain_text("balance")

        page.select_option("#theme", "dark")
        page.select_option("[name=action]", "confirm")
        page.reload()
        expect(page.locator("#feed li")).to_have_count(1)
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
