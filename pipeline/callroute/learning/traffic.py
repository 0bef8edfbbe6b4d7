"""The recent requests that a round of learning works from: bounded, and under the model's own route names."""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import UNSET
from msgspec.structs import replace

from callroute.evaluation.route_names import RouteNames
from callroute.messages import Hypothesis
from callroute.router import Router
from callroute.training.answers import Request

# These bound a round's memory and time, however much traffic there has been.
MOST_REQUESTS = 30_000
MOST_KNOWN = 6_000  # of which something is known
LATEST = 2_000  # which are kept whole even when nothing is known of them


@dataclass
class Traffic:
    """`requests` come oldest first. `unknown` counts the labels that named no route."""

    requests: list[Request] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)

    @property
    def hang_ups(self) -> int:
        return sum(request.hung_up for request in self.requests)


class OwnNames:
    """Decisions and outcomes name routes as a policy does, or as people type them, and a model does not."""

    def __init__(self, router: Router) -> None:
        entries = router.entries
        self._by_name = RouteNames(entries, {route: entry.name for route, entry in entries.items()})
        self._by_place = RouteNames(entries, {route: entry.destination for route, entry in entries.items()})

    def routes(self, name: str) -> list[str]:
        return self._by_name.routes(name) or self._by_place.routes(name)

    def route(self, name: str | None) -> str | None:
        """For a name from a decision. Routes that a policy has merged are one to the caller."""
        return next(iter(self.routes(name)), None) if name else None


def traffic_of(requests: Iterable[Request], names: OwnNames) -> Traffic:
    """The latest of requests that come roughly in order of time."""
    traffic, known = Traffic(), 0
    kept: deque[Request] = deque()
    whole: deque[Request] = deque()
    for request in requests:
        request = _renamed(request, names, traffic.unknown)
        kept.append(request)
        known += request.known
        while len(kept) > MOST_REQUESTS or known > MOST_KNOWN:
            known -= kept.popleft().known
        if not request.known:
            whole.append(request)
            if len(whole) > LATEST:
                _shorten(whole.popleft())
    traffic.requests = sorted(kept, key=lambda request: request.time)
    return traffic


def _renamed(request: Request, names: OwnNames, unknown: Counter[str]) -> Request:
    suggested, transferred = names.route(request.decision.route), names.route(request.transferred)
    request = replace(
        request,
        decision=replace(request.decision, route=suggested, words=[], supporting=[], unknown=[], meta=None),
        transferred=transferred,
    )
    if not isinstance(request.route, str):
        return request
    meant = names.routes(request.route)
    if not meant:
        unknown[request.route] += 1
        return replace(request, route=UNSET, by=None)
    if len(meant) > 1:
        # A destination does not say which of its routes is right, unless the call was routed to one of them.
        meant = [route for route in (transferred, suggested) if route in meant and route]
    if not meant:
        return replace(request, route=UNSET, by=None, answered=True)
    return replace(request, route=meant[0])


def _shorten(request: Request) -> None:
    """Keep what tells it from other requests, and let go of the bulk."""
    nbest = [Hypothesis(hypothesis.text, hypothesis.score) for hypothesis in request.utterance.nbest[:2]]
    request.utterance, request.whole = replace(request.utterance, nbest=nbest, frames=None), False
