import random
from collections import Counter
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace

from callroute import codec
from callroute.conversation.steps import Why
from callroute.messages import Alternative, DeadLetter, Features, Outcome
from callroute.runtime.settings import DashboardSettings
from callroute.web.dashboard import board as boards
from callroute.web.dashboard import cards, feed, overview, window
from callroute.web.dashboard.app import registry_of
from callroute.web.dashboard.board import Board
from callroute.web.dashboard.causes import CAUSES, explain
from callroute.web.dashboard.feed import Arrival
from callroute.web.dashboard.misroutes import is_broken
from tests.decisions import card, decision, usual

NOW = 4_000_000_200.0  # ahead of the clock, which a scrape reads


def new_board(**settings):
    board = Board(DashboardSettings(**settings))
    board.advance(NOW)
    board.cards.add(NOW - 100, card(held_out=1000))
    return board


def add(board, *decisions, time=NOW, **fields):
    board.add_decisions([Arrival(time, each, codec.encode(each), **fields) for each in decisions])


def figures(board, now=NOW):
    board.advance(now)
    return overview.overview(board, now)


def fed(board, **filters):
    return [row["decision"].id for row in overview.feed(board, **filters)]


def test_figures_of_a_few_calls():
    board = new_board()
    add(
        board,
        decision("a", confidence=0.9),
        decision("b", confidence=0.8),
        decision("c", confidence=0.4, action="confirm"),
        decision("d", "balance", 0.5, "confirm", alternatives=[Alternative("lost_card", 0.4)]),
        decision("e", None, 0, "reject", reason="no_input"),
    )
    shown = figures(board)
    assert shown["actions"] == {"accept": 2, "confirm": 2, "reject": 1}
    assert shown["commonest_causes"] == {"confirm": "low confidence", "reject": "silence"}
    assert shown["misroutes"]["expected"] == pytest.approx(0.3)
    assert shown["pairs"] == [{"routes": ("balance", "lost_card"), "calls": 2}]
    assert [(row["route"], row["calls"], row["accepted"], row["confidence"]) for row in shown["routes"]] == [
        ("lost_card", 3, 2, pytest.approx(0.7)),
        ("balance", 1, 0, 0.5),
    ]


def test_a_repeat_counts_once_but_each_replay_pass_is_its_own_traffic():
    board = new_board()
    for replay in (None, None, "run:1", "run:2", "run:1"):
        add(board, decision(), replay=replay)
    shown = figures(board)
    assert (shown["calls"], shown["repeated"], shown["replayed"], len(fed(board))) == (3, 2, 2, 3)


@pytest.mark.parametrize("minutes", [1, 7, 60, 90, 1440])
def test_totals_equal_a_recount_of_the_window_whatever_the_order(minutes):
    rng, board, sent, now = random.Random(minutes), new_board(window_minutes=minutes), [], NOW
    calls = iter(usual(1200))
    for _ in range(40):
        now += rng.uniform(0, minutes * 8)
        board.advance(now)
        for _ in range(30):
            sent.append((now - rng.uniform(0, minutes * 80), next(calls)))
            add(board, sent[-1][1], time=sent[-1][0])
        assert now - 61 * minutes <= board.window.start <= now - 60 * minutes
        inside = [each for time, each in sent if time >= board.window.start]
        shown = figures(board, now)
        assert Counter(shown["actions"]) == Counter(each.action for each in inside)
        assert {row["route"]: row["calls"] for row in shown["routes"]} == Counter(e.route for e in inside)
        assert sum(bar.get("accept", 0) for bar in shown["bars"]) == shown["actions"]["accept"]
    assert figures(board, now + minutes * 62)["models"] == fed(board) == []
    assert not any(board.window.totals.values())
    assert not board.watches


def test_rate_and_latency():
    board = new_board()
    for at, each in enumerate(usual(1000)):
        add(board, each, time=NOW - 20 + at / 50, latency=(at + 1) / 1000)
    shown = figures(board)
    assert shown["rate"] == 50
    assert [rate for _, rate in shown["rates"]] == [0] * 40 + [50] * 20
    assert shown["latency"] == pytest.approx({"median": 0.5, "p99": 0.99}, rel=0.05)


def test_the_feed_is_newest_first_filters_and_holds_no_meta():
    board = new_board()
    add(board, decision("c1:1", "balance", call_id="c1", meta={"phone": "0123"}), time=NOW - 1)
    add(board, decision("c17:0", call_id="c17", action="confirm"), time=NOW - 2)
    add(board, decision("c1:0", call_id="c1"), time=NOW - 3)
    add(board, decision("c2:0"))
    assert fed(board) == ["c2:0", "c1:1", "c17:0", "c1:0"]
    assert fed(board, call="c1") == ["c1:1", "c1:0"]
    assert fed(board, call="c17:0") == fed(board, action="confirm") == ["c17:0"]
    assert fed(board, route="lost_card", action="accept") == ["c2:0", "c1:0"]
    assert b"0123" not in codec.encode(overview.feed(board))


def test_a_dead_letter_counts_once():
    board = new_board()
    for offset in (4, 4, 5):
        board.add_dead_letter(NOW, DeadLetter("nbest", 0, offset, "not JSON"))
    assert figures(board)["dead_letter_causes"] == [{"topic": "nbest", "cause": "not JSON", "count": 2}]


@pytest.mark.parametrize("seed", range(10))
def test_outcomes_join_in_any_order_and_the_last_one_stands(seed):
    board = new_board()
    reports = [("a", "balance"), ("a", "Lost_Card "), ("b", None), ("b", None), ("c", "x"), ("gone", "x")]
    decisions = [decision("a"), decision("b", confidence=0.7), decision("c", action="confirm"), decision("d")]
    turns = [reports] * len(reports) + [decisions] * len(decisions)
    random.Random(seed).shuffle(turns)
    for turn in turns:
        if turn is reports:
            board.add_outcome(NOW, Outcome(*reports.pop(0), "agent"))
        else:
            add(board, decisions.pop())
    add(board, decision("b"), replay="run:1")
    shown = figures(board)["misroutes"]
    assert [shown[name] for name in ("checked", "wrong", "outcomes", "unmatched")] == [2, 1, 3, 1]
    assert shown["checked_expected"] == pytest.approx(0.4)


@pytest.mark.parametrize("seed", range(10))
def test_an_outcome_with_only_a_call_id_judges_the_calls_last_decision(seed):
    board = new_board()
    turns = [
        decision(f"{call}:{turn}", route, call_id=call)
        for call in "abc"
        for turn, route in enumerate(["balance", "lost_card"])
    ]
    outcomes = [
        *(Outcome(None, "lost_card", "agent", call) for call in ("a", "b", "c", "gone")),
        Outcome("b:1", "balance", "analyst"),
        Outcome("c:1", "balance", "caller"),
    ]
    order = [turns] * len(turns) + [outcomes] * len(outcomes)
    random.Random(seed).shuffle(order)
    for queue in order:
        add(board, turns.pop(0)) if queue is turns else board.add_outcome(NOW, outcomes.pop(0))
    shown = figures(board)["misroutes"]
    assert [shown[name] for name in ("checked", "wrong", "outcomes", "unmatched")] == [3, 1, 3, 1]
    assert [row["outcome"] for row in overview.feed(board, call="a")] == [
        {"route": "lost_card", "reached": True},
        None,
    ]


def test_the_totals_are_the_same_whether_a_card_is_read_before_its_calls_or_after():
    announced = card("m2", held_out=1, policy="p", destinations={"lost_card": "desk", "balance": "desk"})
    board = new_board()
    add(board, decision(model="m2", policy="p"))
    board.add_outcome(NOW, Outcome("u1", "balance", "agent"))
    assert figures(board)["misroutes"]["wrong"] == 1
    board.cards.add(NOW - 1, announced)
    assert figures(board)["misroutes"]["wrong"] == 0


def test_every_cause_that_the_router_gives_has_a_sentence_of_its_own():
    assert set(get_args(Why)) == {*CAUSES, "unscored"}
    sentences = {explain(decision(action="confirm", why=why), None) for why in CAUSES}
    assert len(sentences) == len(CAUSES)
    close = decision(action="confirm", why="below_threshold", confidence=0.79996, threshold=0.8)
    assert "79.996%, and this route is accepted from 80.000%" in explain(close, None)
    assert "a_later_code" in explain(decision(action="confirm", why="a_later_code"), None)


def test_a_caller_does_not_overrule_an_analyst():
    board = new_board()
    add(board, decision())
    board.add_outcome(NOW, Outcome("u1", "balance", "analyst"))
    board.add_outcome(NOW, Outcome("u1", "lost_card", "caller"))
    assert figures(board)["misroutes"]["wrong"] == 1


def test_another_route_to_the_same_destination_is_no_misroute():
    board = new_board()
    board.cards.add(NOW, replace(card(held_out=1), destinations={"lost_card": "cards", "Stolen": "cards"}))
    for at, route in enumerate(["stolen", "cards", "balance", None, "crads"]):
        add(board, decision(f"u{at}"))
        board.add_outcome(NOW, Outcome(f"u{at}", route, "agent"))
    shown = figures(board)["misroutes"]
    assert (shown["checked"], shown["wrong"], shown["unknown_names"]) == (4, 2, [("crads", 1)])


def test_the_paper_method_makes_no_promise():
    board = new_board()
    board.cards.add(NOW, replace(card(held_out=1), method="paper"))
    for at in range(50):
        add(board, decision(f"u{at}"))
        board.add_outcome(NOW, Outcome(f"u{at}", None, "agent"))
    assert figures(board)["misroutes"]["broken"] == []


def test_answers_to_a_question_are_not_drift():
    board = new_board()
    for each in usual(300):
        add(board, replace(each, call_id=each.id, context="asked"))
        add(board, decision(f"{each.id}:1", call_id=each.id, text="no my card"))
        add(board, decision(f"{each.id}:2", text="yes", features=Features()))
    assert (board.watches["m1"].calls, board.watches["m1"].changes) == (300, [])


def test_a_rule_is_no_part_of_the_models_promise_or_drift():
    board = new_board()
    add(board, *[decision(f"u{at}", "outage", 0.2, rule="outage") for at in range(300)])
    board.add_outcome(NOW, Outcome("u0", "balance", "agent"))
    shown = figures(board)
    assert (shown["actions"]["accept"], shown["misroutes"]["expected"], shown["misroutes"]["wrong"]) == (
        300,
        0,
        0,
    )
    assert not board.watches


@pytest.mark.parametrize(
    ("reporting", "right", "wrong", "broken"),
    [
        ("sample", 186, 14, 0),
        ("sample", 170, 30, 1),
        ("sample", 0, 2, 0),
        ("corrections", 0, 50, 0),
        ("corrections", 0, 90, 1),
    ],
)
def test_the_promise_is_broken_only_beyond_chance(reporting, right, wrong, broken):
    board = new_board(outcomes=reporting)
    add(board, *[decision(f"u{at}") for at in range(1000)])
    for at, route in enumerate(["lost_card"] * right + ["balance"] * wrong):
        board.add_outcome(NOW, Outcome(f"u{at}", route, "agent"))
    metrics = registry_of(board)
    assert metrics.get_sample_value("callroute_promise_broken") == broken
    assert metrics.get_sample_value("callroute_outcomes_total") == right + wrong


def test_looking_after_every_outcome_rarely_blames_a_model_that_is_exactly_at_its_promise():
    calls = np.arange(1, 1001)
    most_allowed = [
        next(n for n in range(total // 20, total + 1) if n == total or is_broken(n + 1, total, 0.05))
        for total in calls
    ]
    rng = np.random.default_rng(0)

    def blamed(rate):
        return ((rng.random((2000, len(calls))) < rate).cumsum(axis=1) > most_allowed).any(axis=1).mean()

    assert blamed(0.05) < 0.005
    assert blamed(0.10) > 0.95


def test_drift_is_a_metric_by_signal():
    board = new_board()
    add(board, *[replace(each, route="route_1") for each in usual(300)])
    metrics = registry_of(board)
    assert metrics.get_sample_value("callroute_drift", {"signal": "routes"}) == 1
    assert metrics.get_sample_value("callroute_drift", {"signal": "confidence"}) == 0


def test_memory_is_bounded_under_ever_new_ids_routes_and_models(monkeypatch):
    monkeypatch.setattr(boards, "REMEMBERED", 100)
    monkeypatch.setattr(window, "KEYS", 100)
    monkeypatch.setattr(feed, "KEPT_BYTES", 20_000)
    board, model = new_board(), card(held_out=10)
    for at in range(2000):
        board.cards.add(NOW, replace(model, model=f"m{at}"))
        add(board, decision(f"u{at}", f"r{at}", model=f"m{at}"))
        board.add_outcome(NOW, Outcome(f"o{at}", None, "agent"))
    assert figures(board)["calls"] == 2000
    assert max(map(len, board.window.totals.values())) == 100
    assert {len(kept._values) for kept in (board._seen, board.calls._turns, board.calls._reported)} == {100}
    assert (len(board.cards), len(board.watches)) == (cards.KEPT, boards.WATCHED_MODELS)
    assert 0 < sum(len(entry.encoded) for entry in board.feed.latest(2000)) <= 20_000
