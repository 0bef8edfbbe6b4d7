"""What a caller's reply settles, given the turns before it."""

from collections.abc import Sequence

from msgspec.structs import replace

from callroute.conversation.context import GONE, Context
from callroute.conversation.destinations import Destinations
from callroute.conversation.policy_file import Entry
from callroute.conversation.pooling import OpinionPool, confirmed
from callroute.conversation.replies import Reply
from callroute.conversation.requests import held_back
from callroute.conversation.steps import Step
from callroute.conversation.turns import LIKELY, Turn
from callroute.decision.thresholds import HeldOut
from callroute.scoring.predictions import Prediction


class FollowUp:
    def __init__(self, held_out: HeldOut, destinations: Destinations, entries: dict[str, Entry]) -> None:
        self._pool = OpinionPool(held_out)
        self._destinations, self._place, self._entries = destinations, destinations.place, entries

    def settle(
        self, before: Context, reply: Reply, turn: Turn, prediction: Prediction | None, alone: Step
    ) -> tuple[Step, Context]:
        """This turn's step, and what is known after it. `alone` is the step that it would get as a first."""
        (kind, routes), after = reply.stance, before.following()
        if kind == "decline":
            after.declined = [route for route in dict.fromkeys([*before.declined, *routes]) if route != GONE]
        if kind == "both":
            after.requested = [
                route for route in dict.fromkeys([*before.requested, *routes]) if route != GONE
            ]
        # A denial may be misread, so it bars a route for this turn only.
        barred = self._said_alike(after.declined) | set(turn.denied)
        request = prediction if reply.request and prediction and not prediction.out_of_scope else None
        chosen = routes[0] if kind in ("agree", "pick", "both") and routes[0] not in barred else None
        if chosen and not (request and self._points_away(request, alone, chosen, reply)):
            if request and reply.adds and request.probabilities[0] > LIKELY:
                after.requested = list(dict.fromkeys([*before.requested, request.routes[0]]))
            return self._chosen(chosen, before, barred, named=kind != "agree"), after
        # Against a context that was lost, a no may be about any route.
        unsure_no = kind == "decline" and not routes

        def trusted(step: Step) -> bool:
            """Not when the words contradict a yes, or may only be naming what the caller does not want."""
            denied = unsure_no and (before.lost or step.route in before.options)
            return bool(request) and not chosen and not denied and step.route not in barred

        if alone.action == "accept" and trusted(alone):
            return _without(barred, alone), after
        if request and alone.why == "two_requests" and barred.isdisjoint(r.routes[0] for r in turn.requests):
            after.routes, after.probabilities = request.routes, request.probabilities
            return alone, after
        # Words that may deny an option are no evidence for it.
        doubted = (
            request
            and request.routes[0] in before.options
            and (unsure_no or request.routes[0] in turn.suspected)
        )
        if request and not doubted:
            after.routes, after.probabilities = self._pooled(before, request)
        if turn.denial and not request and kind != "decline":
            return alone, after
        step = self._judge(after, barred, turn.whole, request) or alone
        # Without a question, the earlier turns were too unsure to ask about, and add no right to transfer.
        backed = request and before.options and trusted(step) and self._backs(request, step, barred)
        if step.action == "accept" and not backed:
            step.confirm("earlier_turns")
        if len(barred) == len(self._entries):
            step.hand_off("all_declined")
        elif not request and (not before.options or step is alone):
            step = step.reject("no_route", "out_of_scope") if reply.request else step.reject("unclear_answer")
        elif step.route in barred:
            step = Step(None, 0.0, "reject", "low_confidence", [], "denial")
        elif not request and kind != "decline" and step.action == "confirm":
            step.why = "unclear_answer"
        return held_back(step, turn, self._destinations), after

    def wait(self, before: Context, alone: Step, whole: Prediction) -> tuple[Step, Context]:
        """A caller who only greets, or asks for a moment, gets any open question again."""
        after = before.following()
        step = self._judge(before, self._said_alike(before.declined), whole, None) if before.options else None
        if step and step.action != "reject":
            return step.confirm("greeting", step.reason or "low_confidence"), after
        return alone, after

    def _chosen(self, route: str, before: Context, barred: set[str], named: bool) -> Step:
        ranked = zip(*self._pool.ranked(self._pool.belief(before), barred), strict=True)
        share = sum(probability for other, probability in ranked if self._place[other] == self._place[route])
        # A name or a key is seldom heard by mistake, however unlikely its route was.
        confidence = confirmed(max(share, LIKELY) if named else share)
        step = Step(route, confidence, "accept", None, [], "answer", modelled=False)
        return step.hand_off("switched_off") if route in self._destinations.off else step

    def _pooled(self, before: Context, prediction: Prediction) -> tuple[list[str], list[float]]:
        belief = self._pool.belief(prediction)
        if before.routes:
            belief = self._pool.pooled(self._pool.belief(before), belief)
        return self._pool.ranked(belief)

    def _judge(
        self, known: Context, barred: set[str], whole: Prediction, request: Prediction | None
    ) -> Step | None:
        """The verdict on all the evidence, if there is any."""
        routes, probabilities = self._pool.ranked(self._pool.belief(known), barred)
        if not (known.routes and routes):
            return None
        tied = bool(request and request.tied)
        step = self._destinations.judge(
            replace(
                request or whole, routes=routes, probabilities=probabilities, out_of_scope=False, tied=tied
            )
        )
        step.modelled = request is not None
        return _without(barred, step)

    def _points_away(self, request: Prediction, alone: Step, route: str, reply: Reply) -> bool:
        """A yes stands against any detail, but not against a sure request for something else.

        A pick with other words must agree with them, since "the last one was late" may be no pick.
        """
        if reply.adds or self._place[request.routes[0]] == self._place[route]:
            return False
        return reply.stance.kind == "pick" or (reply.asks and alone.confidence > LIKELY)

    def _backs(self, prediction: Prediction, step: Step, barred: set[str]) -> bool:
        """Whether this turn's own words lead where the pooled evidence does, as they must for a transfer."""
        if self._destinations.rule.piecewise:
            return False  # the paper's verdict is on one utterance, and says nothing of a pool
        best = next((route for route in prediction.routes if route not in barred), None)
        return best is not None and step.route is not None and self._place[best] == self._place[step.route]

    def _said_alike(self, routes: Sequence[str]) -> set[str]:
        """A caller declines a spoken name, and so every route that goes by it."""
        names = {self._entries[route].say for route in routes}
        return {route for route, entry in self._entries.items() if entry.say in names} if names else set()


def _without(barred: set[str], step: Step) -> Step:
    step.alternatives = [other for other in step.alternatives if other.route not in barred]
    return step
