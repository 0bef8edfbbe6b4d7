"""The board's figures in the shape that the page draws: `/api/overview` and `/api/feed`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, get_args

from callroute import codec
from callroute.messages import Action, Decision
from callroute.web.dashboard.board import BINS_PER_DOUBLING, Board
from callroute.web.dashboard.calls import AcceptedBy
from callroute.web.dashboard.causes import explain, why_never_accepted
from callroute.web.dashboard.feed import ROWS, Entry
from callroute.web.dashboard.misroutes import Misroutes, reached
from callroute.web.dashboard.timeline import over_time
from callroute.web.dashboard.window import MILLIONTHS

Json = dict[str, Any]

LISTED = 8


def overview(board: Board, now: float) -> Json:
    totals, misroutes = board.window.totals, Misroutes(board)
    transfers = misroutes.by(lambda routed: routed.accepted_by)
    actions: Counter[str] = Counter()
    for (_, action), count in totals["timeline"].items():
        actions[action] += count
    return {
        "now": now,
        "window_minutes": board.settings.window_minutes,
        "calls": actions.total(),
        "actions": {action: actions[action] for action in get_args(Action)},
        "commonest_causes": dict(key for key, _ in reversed(totals["causes"].most_common())),
        **{note: totals["notes"][note] for note in ("replayed", "repeated", "unreadable")},
        **over_time(board, now),
        "transfers": {accepted_by: transfers[accepted_by] for accepted_by in get_args(AcceptedBy)},
        "misroutes": asdict(transfers["model"]) | _outcomes(board, misroutes),
        "marks": totals["marks"],
        "audits": {reply: totals["audits"][reply] for reply in ("agreed", "declined")},
        "commonest_also": max(totals["also"], key=totals["also"].__getitem__, default=None),
        "routes": _routes(board, misroutes),
        "pairs": [{"routes": pair, "calls": calls} for pair, calls in totals["pairs"].most_common(LISTED)],
        "latency": _latency(totals["latency"]),
        "dead_letters": totals["dead_letters"].total(),
        "dead_letter_causes": [
            {"topic": topic, "cause": cause, "count": count}
            for (topic, cause), count in totals["dead_letters"].most_common(LISTED)
        ],
        "models": _models(board),
        "learning": board.progress,
    }


def feed(
    board: Board, route: str = "", action: str = "", call: str = "", older: Iterable[Entry] = ()
) -> list[Json]:
    """The latest matching decisions. No other filter can hide one that is sought by its id, `call`.

    `older` holds decisions of that id which have left the feed.
    """
    if call:
        entries = sorted([*board.feed.with_id(call), *older], reverse=True)[:ROWS]
    else:
        entries = board.feed.latest(ROWS, route, action)
    return [_feed_row(board, entry) for entry in entries]


def _feed_row(board: Board, entry: Entry) -> Json:
    decision = codec.decode(entry.encoded, Decision)
    # A sender's `meta` may name the caller, and stays off the page.
    decision.meta = decision.context = None
    terms = board.cards.terms_of(decision, entry.time)
    outcome = None
    if (turn := board.calls.turn(decision.id)) and (reported := turn.outcome):
        outcome = {"route": reported.route, "reached": reached(board, turn.routed, reported.route)}
    return {
        "time": entry.time,
        "replay": entry.replay,
        "latency": entry.latency,
        "marks": entry.marks,
        "why": explain(decision, board.cards.card(terms), answered="answer" in entry.marks),
        "misroute_rate": board.cards.misroute_rate(terms),
        "outcome": outcome,
        "decision": decision,
    }


def _outcomes(board: Board, misroutes: Misroutes) -> Json:
    totals = board.window.totals
    rates = {board.cards.misroute_rate(terms) for terms in {routed.terms for routed in totals["calls"]}}
    return {
        "rates": sorted(filter(None, rates)),
        "outcomes": totals["outcomes"].total(),
        "unmatched": totals["notes"]["unmatched"],
        "unknown": misroutes.unknown_names.total(),
        "unknown_names": misroutes.unknown_names.most_common(LISTED),
        "reporting": board.settings.outcomes,
        "broken": [promise._asdict() for promise in misroutes.broken_promises()],
    }


def _routes(board: Board, misroutes: Misroutes) -> list[Json]:
    """What is said of a route itself comes from the card of the latest decision."""
    totals = board.window.totals
    calls: Counter[str] = Counter()
    accepted: Counter[str] = Counter()
    confidence: Counter[str] = Counter()
    for routed, count in totals["calls"].items():
        if routed.route is not None:
            calls[routed.route] += count
            accepted[routed.route] += count if routed.accepted_by else 0
            confidence[routed.route] += totals["confidence"][routed]
    transfers = misroutes.by(
        lambda routed: routed.route if routed.accepted_by in ("model", "urgent") else None
    )
    latest = max(board.latest.values(), key=lambda last: last[0], default=None)
    card = board.cards.card(latest[1]) if latest else None
    return [
        asdict(transfers[route])
        | {
            "route": route,
            "calls": count,
            "accepted": accepted[route],
            "confidence": confidence[route] / MILLIONTHS / count,
            "urgent": bool(card and route in card.urgent),
            "never_accepted": card and why_never_accepted(card, route),
        }
        for route, count in calls.most_common()
    ]


def _latency(bins: Counter[int]) -> Json | None:
    """Seconds, at the median and the 99th percentile."""
    quantiles, below, total = {}, 0, bins.total()
    for at, count in sorted(bins.items()):
        below += count
        for name, share in (("median", 0.5), ("p99", 0.99)):
            if name not in quantiles and below >= share * total:
                quantiles[name] = 2 ** (at / BINS_PER_DOUBLING)
    return quantiles or None


def _models(board: Board) -> list[Json]:
    """The model of the latest decision comes first."""
    calls: Counter[str] = Counter()
    for routed, count in board.window.totals["calls"].items():
        calls[routed.terms.model] += count
    models = []
    for model, (_, terms) in sorted(board.latest.items(), key=lambda pair: -pair[1][0]):
        described: Json = {"model": model, "calls": calls[model]}
        if card := board.cards.card(terms):
            described |= {
                "method": card.method,
                "promised": card.promise,
                "assurance": card.assurance,
                "routes": len(card.thresholds),
            }
        if watch := board.watches.get(model):
            described["drift"] = {
                "calls": watch.calls,
                "changes": watch.changes,
                "new_words": watch.new_words,
            }
        models.append(described)
    return models
