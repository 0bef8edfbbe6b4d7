"""The verdict on a turn by itself, which is all there is to a first turn."""

from msgspec.structs import replace

from callroute.conversation.destinations import Destinations
from callroute.conversation.pooling import confirmed
from callroute.conversation.steps import Step
from callroute.conversation.turns import LIKELY, Turn, mixture, share_of, shares_of, with_shares
from callroute.decision.verdicts import OFFERED_ROUTES
from callroute.messages import Alternative
from callroute.scoring.predictions import Prediction

MOST_REQUESTS = 6
FAINTEST_REQUEST = 0.1  # beside a denial


def request_of(turn: Turn) -> Prediction | None:
    """What the turn says of the caller's route, once its denials and its several requests are counted."""
    request = turn.request
    if request is None or turn.greeting:
        return None
    if turn.requests:
        # The whole turn counts twice, so that it says which request is offered first.
        request = replace(
            mixture([request, *turn.requests], [2] + [1] * len(turn.requests)), out_of_scope=False
        )
    if turn.denied:
        shares = shares_of(request)
        # The others share out what the denied routes had, but a remainder may be no request at all.
        left = max(1 - sum(shares.get(route, 0) for route in set(turn.denied)), LIKELY)
        kept = {route: share / left for route, share in shares.items() if route not in turn.denied}
        request = with_shares(request, kept) if kept else None
    if turn.denial and request and share_of(request, request.routes[0]) < FAINTEST_REQUEST:
        return None
    return request


def requested_routes(turn: Turn) -> list[str]:
    return [request.routes[0] for request in turn.requests[:MOST_REQUESTS]]


def judge_alone(turn: Turn, request: Prediction | None, destinations: Destinations) -> Step:
    """`request` is `request_of(turn)`."""
    if request is None:
        guess = Step(turn.whole.routes[0], turn.whole.probabilities[0], "reject", None, [])
        if turn.greeting:
            return guess.reject("greeting", "out_of_scope")
        return (
            Step(None, 0.0, "reject", "low_confidence", [], "denial")
            if turn.plain_denial
            else guess.reject("denial")
        )
    step = _several(turn, request, destinations) if turn.requests else destinations.judge(request)
    if turn.named and (step.action != "accept" or step.route != turn.named):
        step = _named(turn.named, request, destinations)
    return held_back(step, turn, destinations)


def held_back(step: Step, turn: Turn, destinations: Destinations) -> Step:
    """A route that may have been denied is confirmed."""
    if step.action != "accept" or not (turn.suspected and step.route):
        return step
    suspected = {destinations.place[route] for route in turn.suspected}
    return step.confirm("possible_denial") if destinations.place[step.route] in suspected else step


def _named(route: str, request: Prediction, destinations: Destinations) -> Step:
    """A name is as good as an answer, but the route's threshold still holds."""
    sure = confirmed(max(share_of(request, route), LIKELY))
    shares = {other: (1 - sure) * share for other, share in shares_of(request).items()} | {route: sure}
    step = destinations.judge(replace(with_shares(request, shares), out_of_scope=False, slight=False))
    step.why = step.why or "name"
    return step


def _several(turn: Turn, request: Prediction, destinations: Destinations) -> Step:
    """Ask which comes first, unless they all lead to one place."""
    routes = sorted(requested_routes(turn), key=lambda route: -share_of(request, route))
    leaders: dict[str, str] = {}
    for route in routes:
        if route not in destinations.off:
            leaders.setdefault(destinations.place[route], route)
    if len(leaders) < 2:
        open_to_us = [part for part in turn.requests if part.routes[0] not in destinations.off]
        return max(map(destinations.judge, open_to_us or turn.requests), key=lambda step: step.confidence)
    first, *others = list(leaders.values())[:OFFERED_ROUTES]
    alternatives = [Alternative(route, share_of(request, route)) for route in others]
    return Step(first, share_of(request, first), "confirm", "ambiguous", alternatives, "two_requests")
