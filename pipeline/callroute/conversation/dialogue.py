"""Decides a turn: what comes before what, the count of attempts, and the question to ask next."""

import hashlib
import math

from msgspec.structs import replace

from callroute.conversation.context import GONE, Context, Contexts
from callroute.conversation.destinations import Destinations
from callroute.conversation.follow_up import FollowUp
from callroute.conversation.phrasebook import Phrasebook, speller_for
from callroute.conversation.policy_file import DEFAULT_ATTEMPTS, PolicyFile, entries_of
from callroute.conversation.reading import Reader
from callroute.conversation.replies import Listener, Reply
from callroute.conversation.requests import judge_alone, request_of, requested_routes
from callroute.conversation.script import Script
from callroute.conversation.steps import Act, Step
from callroute.conversation.turns import LIKELY, Turn
from callroute.conversation.urgency import Urgency
from callroute.decision.thresholds import Rates
from callroute.messages import Reason, Utterance
from callroute.model import Model

FREE_GREETINGS = 2

_OPENING = Context(0)
_REQUEST = Reply(request=True)
_ANSWERS: dict[str | None, Act] = {"agree": "yes", "pick": "pick", "both": "pick", "decline": "no"}


class Dialogue:
    """Routes have the model's own names here, until the script finishes a step."""

    def __init__(self, model: Model, rates: Rates, policy: PolicyFile | None, phrasebook: Phrasebook) -> None:
        language = model.text_rules.language
        self.entries = entries_of(model.routes, policy.routes if policy else {})
        self.destinations = Destinations(model, rates, self.entries)
        self.reader = Reader(model, phrasebook.replies, self.entries)
        self._attempts = policy.attempts if policy else DEFAULT_ATTEMPTS
        self._audit_share = model.audit_share
        self._contexts = Contexts(model.id, model.routes)
        self._listener = Listener(phrasebook.replies, self.entries, language)
        self._follow_up = FollowUp(model.held_out, self.destinations, self.entries)
        self._urgency = Urgency(self.entries)
        self._script = policy and Script(policy, phrasebook.prompts, self.entries, speller_for(language))

    def step(self, utterance: Utterance, turn: Turn) -> Step:
        before = self._before(utterance)
        reply = (
            _REQUEST if before is _OPENING else self._listener.hear(utterance.nbest, before, turn.complaint)
        )
        if not reply.request and reply.stance.kind:
            turn = Turn(turn.whole, turn.whole)  # a bare answer does nothing else
        elif reply.stance.kind == "agree":
            turn = replace(turn, greeting=False)  # what follows a yes is a detail
        step, after = self._settle(before, reply, turn)
        person = turn.person or reply.stance.kind == "person" or (before.person and step.action != "accept")
        act = "person" if person else _act(reply, turn)
        urgent = self._urgent(before, reply, turn, after)
        rule = self._script and self._script.rule_for(turn.whole.words)
        if urgent and (urgent.action == "accept" or not rule):
            if step.action != "reject" and step.route and step.confidence > LIKELY:
                after.requested = list(dict.fromkeys([*after.requested, step.route]))
            step, after.person = urgent, person
        elif rule and self._script:
            step.act = act
            return self._script.apply(rule, self._explained(step, after))
        elif person:
            step = self._to_person(step)
        elif step.action == "accept" and before is _OPENING and step.route not in self._urgency:
            self._audit(step, utterance.id)
        step.act = None if act in ("yes", "pick") and step.modelled else act
        if step.action == "accept" and step.route in self._urgency:
            step.urgent = True
        return self._finish(step, after)

    def refusal(self, utterance: Utterance, reason: Reason) -> Step:
        """For a turn that was not scored. The evidence is kept, but no question stays open."""
        before = self._before(utterance)
        step, after = Step(None, 0.0, "reject", reason, [], "unscored"), before.following()
        if urgent := self._urgency.undeclined(before, Reply(), None):
            if reason == "no_input":
                step = urgent
            else:  # we failed, and the caller may have answered
                after.options, after.spoken, after.urgent = before.options, before.spoken, True
        return self._finish(step, after)

    def _before(self, utterance: Utterance) -> Context:
        context = utterance.context
        return _OPENING if context is None or context == "" else self._contexts.read(context)

    def _settle(self, before: Context, reply: Reply, turn: Turn) -> tuple[Step, Context]:
        """The step that the turn's answer or request leads to, and what is known after it."""
        request = request_of(turn)
        step = judge_alone(turn, request, self.destinations)
        if turn.greeting:
            step, after = self._follow_up.wait(before, step, turn.whole)
            if before.greetings < FREE_GREETINGS:
                after.attempt, after.greetings = before.attempt, before.greetings + 1
        elif before is not _OPENING:
            step, after = self._follow_up.settle(before, reply, turn, request, step)
        elif request and not request.out_of_scope:
            after = Context(1, request.routes, request.probabilities)
        else:
            after = Context(1)
        if turn.requests and reply.request:
            after.requested = requested_routes(turn)
        return step, after

    def _urgent(self, before: Context, reply: Reply, turn: Turn, after: Context) -> Step | None:
        if not self._urgency:
            return None
        if undeclined := self._urgency.undeclined(before, reply, turn):
            return undeclined
        if before.urgent and before.options[0] != GONE and reply.stance.routes != (before.options[0],):
            after.declined = list(dict.fromkeys([*after.declined, before.options[0]]))  # it is asked once
        if not reply.request or (reply.stance.kind == "agree" and before.options[0] in self._urgency):
            return None
        if reply.stance.kind == "decline":
            turn = replace(turn, suspected=[*turn.suspected, *(reply.stance.routes or before.options)])
        return self._urgency.step(turn, set(after.declined))

    def _to_person(self, step: Step) -> Step:
        """A handoff, unless the model is sure of a route for just that."""
        if step.action == "accept" and step.route == self.reader.person_route:
            return step.accept("person")
        if step.action == "accept":
            self._to_desk(step)
        return step.hand_off("person")

    def _to_desk(self, step: Step) -> None:
        if step.route and (entry := self.entries[step.route]).staffed and entry.enabled:
            step.destination = entry.destination

    def _audit(self, step: Step, utterance_id: str) -> None:
        if self._audit_share and self._attempts > 1:
            step.audit_share = self._audit_share
            if _lot(utterance_id) < self._audit_share:
                step.confirm("audit", None).audit = True

    def _explained(self, step: Step, after: Context) -> Step:
        if after.requested:
            step.also = [
                route for route in after.requested if route != step.route and route not in after.declined
            ]
        if step.route:
            threshold = self.destinations.threshold(step.route)
            step.threshold = None if threshold == math.inf else threshold
            step.misroute_rate = self.destinations.misroute_rate(step.route)
        return step

    def _finish(self, step: Step, after: Context) -> Step:
        if step.action != "accept":
            self._ask(step, after)
        self._explained(step, after)
        if not self._script:
            return step
        return self._script.finish(step, after.options[: after.spoken] if step.action == "confirm" else ())

    def _ask(self, step: Step, after: Context) -> None:
        """Turn a step that is no transfer into a question, while attempts are left."""
        left = self._attempts - after.attempt
        if step.urgent:
            after.urgent = True
        elif left <= 0 and step.reason != "handoff":
            if (
                step.confidence > LIKELY
                and step.reason != "out_of_scope"
                and step.why not in ("denial", "possible_denial")
            ):
                self._to_desk(step)
            step.hand_off("attempts")
        elif left == 1 and self._script and _has_a_guess(step, after):
            # Nothing can be confirmed after the last question, and our prompt invites other words too.
            step.confirm("last_question")
        if step.action == "confirm" and step.route:
            after.options = [step.route, *(alternative.route for alternative in step.alternatives)]
            after.spoken = self._script.spoken(step) if self._script else 0
        step.context = self._contexts.write(after)


def _act(reply: Reply, turn: Turn) -> Act | None:
    if answer := _ANSWERS.get(reply.stance.kind):
        return answer
    if turn.greeting:
        return "greeting"
    if turn.requests:
        return "two"
    if turn.denial:
        return "denial"
    return None if reply.request else "unclear"


def _has_a_guess(step: Step, known: Context) -> bool:
    unsure = step.action == "reject" and step.why in ("too_unsure", "unclear_answer")
    return unsure and bool(known.routes) and step.route not in known.declined


def _lot(utterance_id: str) -> float:
    """A number from 0 to 1 that is spread evenly over ids, and is the same for one id under any model."""
    return int.from_bytes(hashlib.sha256(utterance_id.encode()).digest()[:4]) / 2**32
