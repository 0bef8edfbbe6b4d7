"""What the conversation settles about a turn, and the words in which a decision explains it."""

from typing import Literal

from msgspec import Struct

from callroute.messages import Action, Alternative, Reason

# What a turn did. A plain request has no act.
Act = Literal[
    "yes",  # agreed to the route that was asked about
    "pick",  # chose an option, or named a route, in answer to a question
    "no",  # declined, perhaps with a new request after it
    "unclear",  # followed a question, and was neither an answer nor a request
    "greeting",  # only greeted, or asked for a moment
    "denial",  # said what is not wanted, perhaps with a request beside it
    "person",  # asked for a person
    "two",  # made several requests
]

# The real cause of an action. A call that is accepted because its confidence met the threshold has none.
Why = Literal[
    "answer",  # accept: the caller chose the route
    "name",  # accept or confirm: the caller said just the route's name
    "rule",  # accept: a rule of the policy matched
    "urgent",  # accept: an urgent route is more likely than not
    "urgent_not_declined",  # accept: the question about an urgent route got no clear no
    "urgent_suspected",  # confirm: an urgent route is likely enough to ask about first
    "audit",  # confirm: it would have been accepted, and was drawn for an audit
    "below_threshold",  # confirm: the confidence is under the route's threshold
    "never_accepted",  # confirm: the route has no threshold
    "tie",  # confirm: the recogniser scored two different requests alike
    "guarded",  # confirm: a rival with a miss rate is too likely
    "one_keyword",  # confirm: the route rests on a single word, or on masked words alone
    "piecewise",  # confirm: the paper method's verdict is against it
    "two_requests",  # confirm: the caller is asked which comes first
    "possible_denial",  # confirm: the caller may have been denying the route
    "earlier_turns",  # confirm: it is sure only with the earlier turns, which is not enough here
    "last_question",  # confirm: it is unlikely, but no later turn could confirm it
    "unclear_answer",  # confirm or reject: the question is asked again
    "greeting",  # confirm or reject: the caller has not yet said what they need
    "denial",  # reject: the caller only said what they do not want
    "no_route",  # reject: the words fit no route
    "too_unsure",  # reject: even the likeliest few routes are probably all wrong
    "unscored",  # reject: there were no words, or the message was invalid or expired, as `reason` says
    "person",  # handoff, or accept where the model has a route for it: the caller asked for a person
    "attempts",  # handoff: no attempt is left
    "switched_off",  # handoff: the policy switches the route off
    "all_declined",  # handoff: the caller has declined every route
]


class Step(Struct, gc=False):
    """The part of a decision that the conversation settles."""

    route: str | None
    confidence: float
    action: Action
    reason: Reason | None
    alternatives: list[Alternative]
    why: Why | None = None
    act: Act | None = None
    also: list[str] = []
    urgent: bool = False
    audit: bool = False
    audit_share: float | None = None
    threshold: float | None = None
    misroute_rate: float | None = None
    context: str | None = None
    destination: str | None = None
    prompt: str | None = None
    rule: str | None = None
    modelled: bool = True  # false when the model's reading of this turn's words played no part

    def accept(self, why: Why) -> "Step":
        self.action, self.reason, self.why = "accept", None, why
        return self

    def confirm(self, why: Why, reason: Reason | None = "low_confidence") -> "Step":
        self.action, self.reason, self.why = "confirm", reason, why
        return self

    def reject(self, why: Why, reason: Reason = "low_confidence") -> "Step":
        self.action, self.reason, self.why = "reject", reason, why
        return self

    def hand_off(self, why: Why) -> "Step":
        return self.reject(why, "handoff")
