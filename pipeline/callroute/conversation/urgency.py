"""Urgent routes, such as a gas leak or fraud, where a miss costs far more than a wrong transfer."""

from collections import Counter

from callroute.conversation.context import GONE, Context
from callroute.conversation.policy_file import Entry
from callroute.conversation.replies import Reply
from callroute.conversation.steps import Step
from callroute.conversation.turns import LIKELY, ScoredClause, Turn, share_of
from callroute.scoring.predictions import Prediction

FAIR_SUSPICION = 0.2
# Of a turn's many clauses, some look urgent by chance. So a clause's probability is raised to a power, which
# leaves a sure one standing: the first for words that sound alarming, and up to the second for others.
ALARMING_POWER, CALM_POWER = 1.5, 4.0
SURE_ALARM, FAINT_LIKENESS = 0.7, 0.1
ASIDE = 0.3  # a clause that is no likelier than this to be a request


class Urgency:
    def __init__(self, entries: dict[str, Entry]) -> None:
        self._places = {route: e.destination for route, e in entries.items() if e.urgent and e.enabled}

    def __bool__(self) -> bool:
        return bool(self._places)

    def __contains__(self, route: str | None) -> bool:
        return route in self._places

    def undeclined(self, before: Context, reply: Reply, turn: Turn | None) -> Step | None:
        """The transfer that follows a question about an urgent route, unless the answer is a clear no."""
        route = before.options[0] if before.urgent else GONE
        kind, routes = reply.stance
        if route not in self._places or (kind in ("agree", "pick") and routes[0] == route):
            return None
        if (kind == "decline" and route in routes) or (turn and route in turn.denied):
            return None
        if reply.opens_with_no and kind in ("decline", "pick", "person"):
            return None
        share = dict(zip(before.routes, before.probabilities, strict=True)).get(route, 0.0)
        confidence = round(max(share, FAIR_SUSPICION), 5)
        return Step(route, confidence, "accept", None, [], "urgent_not_declined", urgent=True, modelled=False)

    def step(self, turn: Turn, declined: set[str]) -> Step | None:
        """A transfer or a question, when any part of the turn may be urgent."""
        if turn.request is None or turn.greeting:
            return None
        # Asking for a person says nothing of any route, so only the other words of such a turn count.
        share, route = self._likeliest(turn.request, turn)
        is_cut = turn.request is not turn.whole and not turn.denial
        suspicions = [] if turn.person else [(share**ALARMING_POWER if is_cut else share, route)]
        for clause in turn.clauses:
            share, route = self._likeliest(clause.prediction, turn)
            suspicions.append((_suspicion(share, clause), route))
        share, route = max(suspicions, default=(0.0, ""))
        if not route:
            return None
        best = Step(route, round(share, 5), "accept", None, [], "urgent", urgent=True)
        if best.confidence > LIKELY and best.route not in turn.suspected:
            return best
        if best.confidence >= FAIR_SUSPICION and best.route not in declined:
            return best.confirm("urgent_suspected")
        return None

    def _likeliest(self, prediction: Prediction, turn: Turn) -> tuple[float, str]:
        """The probability of the likeliest urgent destination that is not denied, and its likeliest route."""
        shares = {route: share_of(prediction, route) for route in self._places if route not in turn.denied}
        totals: Counter[str] = Counter()
        for route, share in shares.items():
            totals.update({self._places[route]: share})
        route = max(shares, key=lambda route: (totals[self._places[route]], shares[route]), default="")
        return (totals[self._places[route]], route) if route else (0.0, "")


def _suspicion(share: float, clause: ScoredClause) -> float:
    """An aside is at most asked about. So is an alarm that is only faintly like the route's examples."""
    suspicion = share ** (CALM_POWER - clause.alarm * (CALM_POWER - ALARMING_POWER))
    if clause.request < ASIDE:
        return min(suspicion * clause.alarm, LIKELY)
    return max(suspicion, FAIR_SUSPICION * (clause.alarm > SURE_ALARM and share > FAINT_LIKENESS))
