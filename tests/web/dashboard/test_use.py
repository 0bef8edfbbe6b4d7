"""The page under a reader's pointer and keys, on any screen. All tests share one busy dashboard."""

import time
from itertools import count, islice

import pytest
from msgspec.structs import replace

from callroute.learning.history import History, Round, Subject
from callroute.messages import Outcome, ScoredWord
from callroute.web.dashboard import feed
from tests import kafka
from tests.browser import PHONE, WALL, accessibility_faults, cut_off, visit
from tests.decisions import card, decision
from tests.web.dashboard.running import announce, aside, overview_when, send, served

expect = pytest.importorskip("playwright.sync_api").expect

ROUTES = [f"balance_not_updated_after_cheque_or_cash_deposit_{number}" for number in range(77)]
WORDS = [ScoredWord(word, sureness) for word, sureness in (("my", 0.99), ("cheque", 0.6), ("bounced", 0.01))]
_numbers = count()


def calls(how_many):
    kinds = [
        {},
        {"action": "confirm", "audit": True},
        {"action": "reject"},
        {"urgent": True, "also": ROUTES[:1]},
    ]
    return [
        decision(
            f"u{at}",
            ROUTES[at % len(ROUTES)],
            words=WORDS,
            call_id=f"call-{at // 2}",
            **kinds[at % len(kinds)],
        )
        for at in islice(_numbers, how_many)
    ]


@pytest.fixture(scope="module")
def cluster(broker):
    cluster = kafka.fresh_cluster(broker.address)
    aside(kafka.create_topics, cluster)
    thresholds = dict.fromkeys(ROUTES, 0.8) | {ROUTES[1]: None}
    announce(cluster, card(thresholds=thresholds, urgent=ROUTES[3:4]))
    send(cluster, "decisions", *calls(300))
    send(cluster, "outcomes", *[Outcome(f"u{at}", None if at else "typo", "agent") for at in range(100)])
    rounds = [Round(time.time() - 60 * at, f"m{at}", 0.2, 0.5, 0.03, 0.05, True, 1234, 0.01) for at in (2, 1)]
    send(cluster, "learning", History(rounds, [Subject(40, ["mortgage"], ROUTES[0])]), key="learning")
    return cluster


@pytest.fixture(scope="module")
def url(cluster):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(feed, "KEPT", 200)
        with served(cluster) as url:
            overview_when(url, lambda shown: shown["calls"] == 300 and shown["misroutes"]["outcomes"] == 100)
            yield url


@pytest.fixture(scope="module")
def tab(browser, url):
    with visit(browser, url, viewport=WALL) as opened:
        yield opened


@pytest.fixture
def page(tab, url):
    tab.mouse.move(0, 0)
    tab.goto(url)
    expect(tab.locator("#feed li")).to_have_count(feed.ROWS)
    expect(tab.locator("#routes tr")).to_have_count(len(ROUTES))
    return tab


def shown_rows(page, list="#feed"):
    return page.eval_on_selector_all(f"{list} > *", "all => all.map(row => row.dataset.key)")


def traffic_passes(page, cluster, url, arrivals):
    """Returns once the page has asked twice for figures that include the arrivals."""
    total = overview_when(url, bool)["calls"] + len(arrivals)
    send(cluster, "decisions", *arrivals)
    for _ in range(2):
        page.wait_for_event("response", lambda r: r.url.endswith("overview") and r.json()["calls"] == total)


def test_filters_live_in_the_address_and_hide_no_id(page, url):
    names = page.locator("#feed .name")
    page.select_option("[name=route]", ROUTES[58])
    page.select_option("[name=action]", "confirm")
    page.reload()
    assert page.url == f"{url}/?route={ROUTES[58]}&action=confirm"
    expect(page.locator("[name=route]")).to_have_value(ROUTES[58])
    expect(names.first).to_have_text(ROUTES[58])
    assert set(page.locator("#feed .action").all_inner_texts()) == {"confirm"}

    page.fill("[name=call]", " u299 ")
    expect(names).to_have_text([ROUTES[299 % 77]])
    # This call has left the feed, and is fetched from Kafka.
    page.fill("[name=call]", "call-0")
    page.reload()
    expect(names).to_have_text([ROUTES[1], ROUTES[0]])
    page.fill("[name=call]", "nobody")
    expect(page.locator("#no-feed")).to_have_text("No call in the window has that id.")


def test_the_lists_hold_still_while_in_use(page, cluster, url):
    page.hover("#feed li:nth-child(3)")
    expect(page.locator("#held")).to_be_visible()
    before = shown_rows(page)
    page.evaluate(
        "() => { const now = performance.now.bind(performance); performance.now = () => now() + 30_000; }"
    )
    traffic_passes(page, cluster, url, calls(50))
    assert shown_rows(page) == before

    page.hover("#routes tr:nth-child(2)")
    order = shown_rows(page, "#routes")
    traffic_passes(page, cluster, url, [replace(each, route=ROUTES[40]) for each in calls(50)])
    assert shown_rows(page, "#routes") == order
    assert shown_rows(page) != before

    # A row that was opened with the mouse keeps the focus, although the feed moves on.
    page.click("#feed li:nth-child(2)")
    page.click("#detail button")
    page.mouse.move(0, 0)
    focused = page.evaluate_handle("document.activeElement")
    traffic_passes(page, cluster, url, calls(50))
    assert focused.evaluate("row => row.matches('#feed button:focus')")
    assert shown_rows(page, "#routes")[0] == ROUTES[40]


def test_a_few_keys_reach_the_feed_and_it_waits_for_them(page, cluster, url):
    def presses_to(selector):
        return next(n for n in range(1, 200) if page.keyboard.press("Tab") or page.locator(selector).count())

    assert presses_to("#skip:focus") == 1
    assert presses_to("#feed button:focus") <= 6
    assert presses_to("#routes button:focus") == 1
    page.focus("#skip")
    for key in ("Enter", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    before = shown_rows(page)
    traffic_passes(page, cluster, url, calls(50))
    assert shown_rows(page) == before
    page.keyboard.press("Enter")
    expect(page.locator("#detail")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#feed li:nth-child(3) button")).to_be_focused()


@pytest.mark.parametrize(
    ("theme", "screen"), [("light", WALL), ("dark", PHONE)], ids=["light wall", "dark phone"]
)
def test_it_is_whole_and_accessible(page, theme, screen):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(screen)
    page.wait_for_function(
        "() => [...document.querySelectorAll('.chart')].every(c => c.layout.width === c.clientWidth)"
    )
    assert cut_off(page) == []
    assert page.locator("#routes button").first.bounding_box()["width"] > 200
    assert accessibility_faults(page) == []
    page.locator("#feed li:has(.urgent)").first.click()
    assert cut_off(page) == []
    assert accessibility_faults(page) == []
