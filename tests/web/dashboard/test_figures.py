"""What the page says of calls, in Chromium and on a real broker: each figure and explanation must be true."""

import re
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace

from callroute.decision.thresholds import Rates
from callroute.learning.history import History, Round, Subject
from callroute.messages import Features, Outcome
from callroute.router import Router
from tests import kafka
from tests.browser import visit
from tests.builders import utterance
from tests.decisions import card, decision
from tests.web.dashboard.running import announce, aside, expect_calls, send, served

expect = pytest.importorskip("playwright.sync_api").expect

# Decisions of release 0.1 state neither their threshold nor their rate, and its cards name no policy.
RELEASES = pytest.mark.parametrize("stated", [True, False], ids=["today", "release 0.1"])


@pytest.fixture(scope="module")
def tab(browser, broker):
    """Loading the page takes longer than most of these tests, so it stays open while servers come and go."""
    with ExitStack() as server:
        url = server.enter_context(served(kafka.fresh_cluster(broker.address)))
        with visit(browser, url) as opened:
            server.close()
            yield opened


@pytest.fixture
def restart(tab, cluster):
    aside(kafka.create_topics, cluster, 1)
    with ExitStack() as server:

        def start_again():
            server.close()
            expect(tab.locator("#status")).to_have_text("Server lost")
            server.enter_context(served(cluster, urlsplit(tab.url).port))
            expect(tab.locator("#status")).to_have_text("Live")

        yield start_again


@pytest.fixture
def page(tab, restart):
    restart()
    tab.select_option("[name=action]", "")
    return tab


def why(page, id):
    """What a decision shows when it is opened."""
    page.locator(f"#feed li[data-key*='\"{id}\"']").click()
    text = page.inner_text("#detail")
    page.click("#detail button")
    page.mouse.move(0, 0)
    return text


def outcomes(calls, *routes):
    return [Outcome(call.id, route, "agent") for call, route in zip(calls, routes, strict=False)]


def test_a_decision_opens_to_its_real_reason(page, cluster):
    sure = {"confidence": 0.998, "threshold": 0.8}
    expected = {
        "The confidence is 99.8%, and this route is accepted from 80.0%": decision("plain", **sure),
        "The confidence is 70.0%, and this route is accepted from 80.0%": decision(
            "low", confidence=0.7, action="confirm", threshold=0.8
        ),
        "as an audit": decision("audit", action="confirm", reason=None, audit=True, why="audit", **sure),
        "also asked for balance": decision(
            "two", action="confirm", also=["balance"], why="two_requests", **sure
        ),
        "by a rule\n\nThe policy's rule “outage”": decision("rule", rule="outage", confidence=0.2),
        "by the caller's answer\n\nThe caller chose": decision("yes", act="yes", features=Features()),
        "Nothing was heard": decision("silent", None, 0, "reject", "", reason="no_input"),
        # Release 0.1 calls this low confidence, and marks no answer.
        "Something other than its confidence": decision(
            "old", confidence=0.998, action="confirm", call_id="c", context="1-"
        ),
        "by the caller's answer": decision("old answer", call_id="c", features=Features()),
    }
    announce(cluster, card(held_out=10))
    send(cluster, "decisions", *expected.values())
    expect(page.locator("#feed li")).to_have_count(len(expected))
    for sentence, each in expected.items():
        assert sentence in why(page, each.id)
    assert page.locator("#feed .tag.rule, #feed .tag.answer").count() == 3
    expect(page.locator("#accept")).to_contain_text("2 by an answer\n1 by a rule")
    expect(page.locator("#expected")).to_contain_text("of 1 by the model")


@RELEASES
def test_each_call_is_shown_and_judged_by_the_rate_that_it_met(page, cluster, stated):
    def decided(name, threshold, rate, count):
        announce(cluster, card(misroute_rate=rate, held_out=10, thresholds={"lost_card": threshold}))
        terms = {"threshold": threshold, "misroute_rate": rate} if stated else {}
        calls = [decision(f"{name}{at}", confidence=0.97, **terms) for at in range(count)]
        send(cluster, "decisions", *calls)
        return calls

    before, after = decided("old", 0.7, 0.1, 90), decided("new", 0.95, 0.01, 9)
    send(cluster, "outcomes", *outcomes(before, *["balance"] * 9, *["lost_card"] * 81))
    expect(page.locator("#observed")).to_contain_text("9 of 90 checked")
    expect(page.locator("#alerts")).to_be_hidden()
    assert "accepted from 70.0%" in why(page, "old89")
    assert "accepted from 95.0%" in why(page, "new0")

    send(cluster, "outcomes", *outcomes(after, *["balance"] * 5))
    expect(page.locator("#alerts li")).to_have_text([re.compile("Promise broken. 5 of 5 .* at a rate of 1%")])


@RELEASES
def test_the_totals_are_the_same_after_a_policy_is_edited_and_the_dashboard_restarts(
    page, restart, cluster, stated
):
    for policy, desk in (("shared", "cards"), ("split", "accounts")):
        destinations = {"lost_card": "cards", "balance": desk}
        announce(cluster, card(held_out=10, policy=policy if stated else None, destinations=destinations))
        calls = [decision(f"{policy}{at}", policy=policy) for at in range(10)]
        send(cluster, "decisions", *calls)
        send(cluster, "outcomes", *outcomes(calls, *["balance"] * 4))
    expect(page.locator("#observed")).to_contain_text("4 of 8 checked")
    restart()
    expect(page.locator("#observed")).to_contain_text("4 of 8 checked")


def test_a_route_that_is_never_accepted_says_why_and_what_would_mend_it(page, cluster, router):
    strict = Router(router.model, rates=Rates(routes={"lost_card": 0.0001}))
    announce(cluster, strict.card)
    send(
        cluster,
        "decisions",
        *strict.decide([utterance("i lost my card", id="lost"), utterance("my balance")]),
    )
    remedy = strict.card.never_accepted["lost_card"]
    expect(page.locator("#routes .never:visible")).to_have_text([f"Never accepted. {remedy}"])
    assert remedy in why(page, "lost")


def test_outcomes_are_matched_as_people_send_them_and_other_names_are_flagged(page, cluster):
    announce(cluster, card(held_out=10, destinations={"lost_card": "Cards desk", "balance": "Accounts"}))
    calls = [decision(f"u{at}", call_id=f"c{at}") for at in range(6)]
    send(cluster, "decisions", *calls)
    send(
        cluster, "outcomes", *outcomes(calls, "Lost Card", "cards desk", "Accounts", "lost_crad", "lost_crad")
    )
    send(cluster, "outcomes", Outcome(None, "lost_card", "agent", "c5"))
    expect(page.locator("#observed")).to_contain_text("1 of 4 checked")
    expect(page.locator("#alerts")).to_contain_text("2 outcomes left out of the misroutes: “lost_crad” (2)")
    assert "lost_crad, which is no route" in why(page, "u3")


def test_audits_urgent_routes_second_requests_and_learning_are_shown(page, cluster):
    with page.expect_response(lambda reply: reply.url.endswith("overview") and reply.json()["learning"]):
        send(cluster, "learning", History(), key="learning")
    assert page.locator("#audits:visible, #urgent:visible, #also:visible, #learning:visible").count() == 0
    proven = card(held_out=10, proven=True, evidence=1234, urgent=["balance"])
    announce(cluster, proven)
    urgent = [decision(f"u{at}", "balance", 0.6, urgent=True) for at in range(20)]
    audit = decision(action="confirm", reason=None, audit=True, context="1-")
    send(
        cluster,
        "decisions",
        *urgent,
        *[replace(audit, id=f"{call}:0", call_id=call) for call in "abc"],
        decision("a:1", call_id="a", act="yes"),
        decision("b:1", call_id="b", act="no", action="reject"),
        decision("two", also=["route_3"]),
    )
    send(cluster, "outcomes", *outcomes(urgent, *["lost_card"] * 15))
    first = Round(time.time() - 60, "first", 0.3, 0.25, None, 0.05, False, 0, 0.2)
    rounds = [first, Round(time.time(), "m1", 0.2, 0.5, 0.03, 0.05, True, 1234, 0.01, "Released.")]
    send(cluster, "learning", History(rounds, [Subject(40, ["mortgage", "rate"], "balance")]), key="learning")

    expect_calls(page, "rate", 26)
    expect(page.locator("#urgent")).to_contain_text("20outside the misroute rate; 15 wrong of 15 checked")
    expect(page.locator("#observed .figure")).to_have_text("–")
    expect(page.locator("#alerts")).to_be_hidden()
    expect(page.locator("#audits")).to_contain_text("3sure calls that were confirmed; 1 of 2 replies said no")
    expect(page.locator("#also")).to_contain_text("1chiefly route_3")
    expect(page.locator("#rounds tr")).to_have_text(
        ["m15%, proven on 1,234 calls20.0%50.0%3.0%", "first5%, estimated30.0%25.0%–"]
    )
    expect(page.locator("#subjects")).to_have_text("40 calls · mortgage, rateNearest route: balance")
    plotted = page.evaluate("document.getElementById('learning-chart').data.map(({y}) => y)")
    assert plotted == [[0.25, 0.5], [0.3, 0.2], [None, 0.03], [None, 0.05]]
    assert page.inner_text("body").count(proven.assurance) == 1
    page.select_option("[name=action]", "also")
    expect(page.locator("#feed .tag")).to_have_text(["also: route_3"])
