"""From a routing to what the IVR should do about it."""

from msgspec import Struct

from callroute.messages import Action, Alternative, Features, Reason
from callroute.scoring.thresholds import HeldOut, Rates, Thresholds, thresholds_for
from callroute.settings import Method

OFFERED_ROUTES = 3
# Asking is worth a turn when the routes offered probably hold the right one.
WORTH_CONFIRMING = 0.5
NEAR_TIE = 0.5  # the runner-up's share of the best route's probability
FAINTEST_ALTERNATIVE = 0.01


class Routing(Struct, gc=False):
    """What a model makes of an utterance, before any rate is applied."""

    routes: list[str]  # the likeliest few, best first
    probabilities: list[float]
    foreign: bool  # it seems to fit no route
    tied: bool  # the recogniser scored two hypotheses alike that clearly go different ways
    words: list[str]  # the top hypothesis, normalised and masked
    word_confidences: list[float]
    features: Features
    supporting: list[str]
    unknown: list[str]
    slight: bool = False  # it rests on one keyword, which this traffic's requests seldom do


class Policy(Struct):
    """With `piecewise`, Cox and Cawley's verdict takes the place of the thresholds on confidence."""

    thresholds: Thresholds
    piecewise: bool = False

    def verdict(self, routing: Routing) -> tuple[Action, Reason | None, list[Alternative]]:
        routes, probabilities = routing.routes, routing.probabilities
        alternatives: list[Alternative] = []
        rival_share = 0.0
        for route in routes[1:OFFERED_ROUTES]:
            probability = probabilities[len(alternatives) + 1]
            if probability < FAINTEST_ALTERNATIVE:
                break
            alternatives.append(Alternative(route, probability))
            rival_share += probability
        if routing.foreign:
            return "reject", "out_of_scope", alternatives
        if routing.tied:
            return "confirm", "ambiguous", alternatives
        if self._sure(routing):
            guarded = self._guarded(routing) if self.thresholds.guards else None
            if guarded is None:
                return "accept", None, alternatives
            if guarded not in alternatives:
                alternatives = [*alternatives[: OFFERED_ROUTES - 2], guarded]
            return "confirm", "ambiguous", alternatives
        if probabilities[0] + rival_share < WORTH_CONFIRMING and not self.piecewise:
            return "reject", "low_confidence", alternatives
        close = alternatives and alternatives[0].probability >= NEAR_TIE * probabilities[0]
        return "confirm", "ambiguous" if close else "low_confidence", alternatives

    def _sure(self, routing: Routing) -> bool:
        if routing.slight or (self.piecewise and not routing.features.piecewise):
            return False
        return routing.probabilities[0] >= self.thresholds.accept[routing.routes[0]]

    def _guarded(self, routing: Routing) -> Alternative | None:
        """A route with a miss rate that is too likely for another to be accepted."""
        known = dict(zip(routing.routes, routing.probabilities, strict=True))
        for route, guard in self.thresholds.guards.items():
            probability = known.get(route, routing.probabilities[-1])
            if route != routing.routes[0] and probability >= guard:
                return Alternative(route, probability)
        return None


def policy_for(method: Method, held_out: HeldOut, rates: Rates) -> Policy:
    if method != "paper":
        return Policy(thresholds_for(held_out, rates))
    warnings = (
        [] if rates == Rates() else ["The paper method accepts by its piecewise verdict, and keeps no rate."]
    )
    return Policy(Thresholds(dict.fromkeys(held_out.names, 0.0), {}, warnings), piecewise=True)
