"""Says in a sentence why a decision has its action."""

from typing import NamedTuple

from callroute.messages import Decision
from callroute.model_card import ModelCard


class Cause(NamedTuple):
    """`label` completes "chiefly ...", and `explain` fills the blanks of `sentence`.

    The confidence is set beside the threshold only where it was `weighed` against it.
    """

    label: str
    sentence: str
    weighed: bool = False


# By a decision's `why`.
CAUSES = {
    "answer": Cause("answers", "The caller chose this route in answer to our question."),
    "name": Cause("routes' names", "The caller said just the route's name."),
    "rule": Cause("rules", "The policy's rule “{rule}” matched, so the model had no say."),
    "urgent": Cause("urgent", "This route is urgent, so it is accepted once it is more likely than not."),
    "urgent_not_declined": Cause("urgent", "We asked about this urgent route, and got no clear no."),
    "urgent_suspected": Cause("urgent", "This route is urgent, and likely enough to ask about first."),
    "audit": Cause(
        "audits", "It would have been accepted, but was drawn as an audit of the rate.", weighed=True
    ),
    "below_threshold": Cause(
        "low confidence", "The model was not sure enough to transfer the call.", weighed=True
    ),
    "never_accepted": Cause(
        "routes never accepted", "The caller is always asked about this route.", weighed=True
    ),
    "tie": Cause("ties", "The recogniser scored two different requests alike."),
    "guarded": Cause(
        "guarded rivals", "A rival route that has a miss rate was too likely to ignore.", weighed=True
    ),
    "one_keyword": Cause("lone keywords", "The route rests on one word, or on masked words alone."),
    "piecewise": Cause("piecewise verdicts", "The paper method's piecewise verdict was against it."),
    "two_requests": Cause("two requests", "The caller also asked for {also}, so we asked which comes first."),
    "possible_denial": Cause("possible denials", "The caller may have been saying they do not want this."),
    "earlier_turns": Cause("earlier turns", "It is sure only together with the earlier turns."),
    "last_question": Cause("last questions", "The route is unlikely, but no later turn could confirm it."),
    "unclear_answer": Cause("unclear answers", "The caller's answer was not clear, so we asked again."),
    "greeting": Cause("greetings", "The caller has not yet said what they need."),
    "denial": Cause("denials", "The caller only said what they do not want."),
    "no_route": Cause("out of scope", "The request seems to fit no route."),
    "too_unsure": Cause(
        "low confidence", "Even the likeliest few routes are probably all wrong.", weighed=True
    ),
    "person": Cause("asking for a person", "The caller asked for a person."),
    "attempts": Cause("out of attempts", "The caller had no attempt left, and was handed off."),
    "switched_off": Cause("routes switched off", "The policy switches this route off."),
    "all_declined": Cause("all routes declined", "The caller has declined every route."),
}
# By its `reason`, when nothing was scored or the worker is too old to give a `why`.
_REASONS = {
    "no_input": Cause("silence", "Nothing was heard."),
    "invalid": Cause("invalid messages", "The utterance's message was not valid, so nothing was scored."),
    "expired": Cause("expired", "The utterance had expired when a worker reached it."),
    "out_of_scope": CAUSES["no_route"],
    "ambiguous": Cause("close rivals", "Another route was too likely to ignore.", weighed=True),
    "low_confidence": CAUSES["below_threshold"],
    "handoff": Cause("handoffs", "The caller was handed to a person."),
}
_SURE = Cause("sure", "The model was sure enough to transfer the call.", weighed=True)
_UNKNOWN = Cause("other causes", "The worker gave the cause as “{code}”.")
_HELD_BACK = Cause("other causes", "Something other than its confidence held it back.", weighed=True)
_USUAL_REMEDY = "Train with more labelled calls for it, allow a higher rate, or switch it on in the policy."


def cause_of(decision: Decision) -> Cause:
    if decision.rule is not None:
        return CAUSES["rule"]
    if decision.why in (None, "unscored"):
        return _SURE if decision.action == "accept" else _REASONS.get(decision.reason or "", _UNKNOWN)
    return CAUSES.get(decision.why or "", _UNKNOWN)


def explain(decision: Decision, card: ModelCard | None, *, answered: bool = False) -> str:
    """`card` is the one that the decision was made under, and fills in what an older worker left out."""
    route, threshold = decision.route or "", decision.threshold
    if card and threshold is None and decision.misroute_rate is None:
        threshold = card.thresholds.get(route)
    cause = CAUSES["answer"] if answered else cause_of(decision)
    if cause is _REASONS["low_confidence"] and threshold is not None and decision.confidence >= threshold:
        cause = _HELD_BACK
    also, code = ", ".join(decision.also) or "another route", decision.why or decision.reason
    sentence = cause.sentence.format(rule=decision.rule, also=also, code=code)
    if not cause.weighed:
        return sentence
    if threshold:
        confidence, needed = _told_apart(decision.confidence, threshold)
        return f"{sentence} The confidence is {confidence}, and this route is accepted from {needed}."
    sentence += f" The confidence is {decision.confidence:.1%}"
    remedy = card and why_never_accepted(card, route)
    return f"{sentence}, but the route is never accepted. {remedy}" if remedy else f"{sentence}."


def why_never_accepted(card: ModelCard, route: str) -> str | None:
    if card.thresholds.get(route, 0) is not None:
        return None
    return card.never_accepted.get(route, _USUAL_REMEDY)


def _told_apart(confidence: float, threshold: float) -> tuple[str, str]:
    """As percentages, with the digits that it takes to show a call falling just short."""
    digits = 3 if confidence < threshold and f"{confidence:.1%}" == f"{threshold:.1%}" else 1
    return f"{confidence:.{digits}%}", f"{threshold:.{digits}%}"
