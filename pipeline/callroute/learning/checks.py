"""What a retrained model must pass: the gate, and two checks on calls that no answer speaks for."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from callroute.evaluation.compare import Tally
from callroute.evaluation.gate import routing_failures
from callroute.evaluation.judged import Judged, judge
from callroute.messages import Hypothesis, Utterance
from callroute.router import Router
from callroute.training.answers import Request
from callroute.training.corpus import listed

# Some typed examples contradict their neighbours, and any change of weights may tip one of those.
TYPED_LOSS = 0.01
TYPED_ERROR = 0.2  # however the old model routes them
# So many of a route's sure calls, and this share of them, may move only if answers say so.
MOVED_CALLS, MOVED_SHARE = 5, 1 / 3


def traffic_failures(old: Router, new: Router, calls: list[Request], after: list[Judged]) -> Iterator[str]:
    """Neither model has seen `calls`. Thresholds are not judged, since the new ones come from these calls."""
    tally, by_route = Tally(old, new), defaultdict(list)
    for call, before, now in zip(
        calls, judge(old, [each.as_evidence() for each in calls]), after, strict=True
    ):
        tally.add(before, now)
        if before.accepted or before.decision.audit:
            by_route[before.decision.route].append((call, now.decision.route != before.decision.route))
    comparison = tally.comparison()
    if sum(route.gained - route.lost for route in comparison.routes) > 0:
        # Labels come from calls that the old model did not reject, so its own rejects are undercounted.
        comparison.rejected = None
    yield from routing_failures(comparison)
    for route, sure in by_route.items():
        moved = [call for call, has_moved in sure if has_moved]
        corrected = 2 * sum(call.misrouted for call in moved) > sum(call.known for call in moved)
        if len(moved) >= max(MOVED_CALLS, MOVED_SHARE * len(sure)) and not corrected:
            yield f"It moves {len(moved):,} of the {len(sure):,} calls that were sure of {route}."


def typed_failures(old: Router, new: Router, examples: list[Utterance]) -> Iterator[str]:
    typed = [
        replace(example, nbest=[Hypothesis(example.reference)])
        for example in examples
        if example.route and example.reference and not example.nbest
    ]
    pairs = zip(judge(old, typed), judge(new, typed), strict=True)
    wrong = [before for before, after in pairs if not after.right]
    lost = sum(before.right for before in wrong)
    if lost > TYPED_LOSS * len(typed) or len(wrong) > TYPED_ERROR * len(typed):
        places = listed([before.decision.id for before in wrong])
        yield f"It does not route {len(wrong):,} of the typed examples as they were typed: {places}."
