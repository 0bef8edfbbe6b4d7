"""Reads what a call's later turns and outcomes say about the request that opened it."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from callroute.messages import Decision, Features, Outcome, Reporter, Utterance

_OPEN_CONVERSATIONS = 20_000  # past so many, the oldest is taken to have hung up
_NOT_SCORED = Features()
_SHORT_REPLY = 6  # bytes, since a character of some scripts is a whole word


class RecordedTurn(Struct, gc=False):
    """An utterance that arrived at this Unix time, with the decision that it got."""

    time: float
    utterance: Utterance
    decision: Decision | None
    outcome: Outcome | None = None
    replayed: bool = False


class Request(Struct, gc=False):
    """A turn in which a caller asked for something, and what became known about it.

    `route` is where the call belonged, and null for nowhere. It is unset when nobody said, and then `by` is
    None. `answered` means that the caller replied to our question, with a route or without one.
    """

    time: float
    utterance: Utterance
    decision: Decision
    route: str | UnsetType | None = UNSET
    by: Reporter | None = None
    answered: bool = False
    declined: bool = False  # the caller said no to the route that we suggested
    # Where the call went when the caller asked again in other words, and was not asked to confirm it.
    transferred: str | None = None
    opening: bool = True  # it was the call's first request, and so a fair sample of traffic
    restated: bool = False  # the caller made another request before the route was settled
    whole: bool = True  # false once all but the head of its N-best list has been let go

    @property
    def known(self) -> bool:
        return self.answered or self.by is not None

    @property
    def truth(self) -> str | None:
        """Where a known call belonged or went. None when it ended with no route."""
        return self.transferred if self.route is UNSET else self.route

    @property
    def misrouted(self) -> bool:
        """Whether the suggested route is known not to be where the call ended."""
        return self.known and self.truth != self.decision.route

    @property
    def acceptable(self) -> bool:
        """Whether the model was sure enough to transfer the call without asking."""
        return self.decision.action == "accept" or self.decision.audit

    @property
    def hung_up(self) -> bool:
        return self.decision.action == "confirm" and not self.known

    def labelled(self, route: str | UnsetType | None) -> Utterance:
        """The request as an example. It always names a call, by which training keeps its copies together."""
        return replace(self.utterance, route=route, context=None, call_id=self.utterance.key)

    def as_evidence(self) -> Utterance:
        return self.labelled(self.truth if self.known else UNSET)


def requests_of(turns: Iterable[RecordedTurn]) -> Iterator[Request]:
    """The requests among turns that come in order of arrival. Each is given once its conversation is over."""
    waiting: OrderedDict[str, list[RecordedTurn]] = OrderedDict()
    for turn in turns:
        said, decision = turn.utterance, turn.decision
        if decision is None or turn.replayed:
            continue
        # Without a call's id, the context that came back is all that ties an answer to its question.
        earlier = waiting.pop(said.call_id or str(said.context), [])
        if not said.context:
            yield from _requests(earlier)
            earlier = []
        elif not earlier:
            continue  # its question was asked before these turns begin
        conversation = [*earlier, turn]
        if decision.action == "accept" or decision.reason == "handoff":
            yield from _requests(conversation)
            continue
        key = said.call_id or decision.context or said.id
        yield from _requests(waiting.pop(key, []))
        waiting[key] = conversation
        if len(waiting) > _OPEN_CONVERSATIONS:
            yield from _requests(waiting.popitem(last=False)[1])
    for conversation in waiting.values():
        yield from _requests(conversation)


def _requests(turns: list[RecordedTurn]) -> Iterator[Request]:
    decisions = [turn.decision for turn in turns if turn.decision]
    if not decisions or any(decision.rule for decision in decisions):
        return
    route, by = _verdict(turns, decisions[-1])
    ended = decisions[-1].route if decisions[-1].action == "accept" else None
    refused = {asked.route for asked, reply in pairwise(decisions) if _is_refusal(asked, reply)}
    worded = [at for at, each in enumerate(decisions) if _is_scored(each) and not _is_misheard(turns, at)]
    asking = [at for at in worded if decisions[at].act is None and not decisions[at].also]
    for at in asking:
        declined, restated = decisions[at].route in refused, at < worded[-1]
        chosen = at < len(turns) - 1 and _is_choice(decisions[-1])
        # Words that lead nowhere may be a misheard yes, unless there was no question to say yes to.
        answered = (
            declined or chosen or (restated and (ended is not None or decisions[at].action == "reject"))
        )
        yield Request(
            turns[at].time,
            turns[at].utterance,
            decisions[at],
            route,
            by,
            answered=answered,
            declined=declined,
            transferred=ended if answered else None,
            opening=at == asking[0],
            restated=restated,
        )


def _verdict(turns: list[RecordedTurn], last: Decision) -> tuple[str | UnsetType | None, Reporter | None]:
    """An IVR reports on the turn that transferred, which may be a bare yes, so any turn's outcome counts."""
    if outcomes := [turn.outcome for turn in reversed(turns) if turn.outcome]:
        best = max(outcomes, key=lambda outcome: outcome.authority)
        return best.route, best.by
    if len(turns) > 1 and _is_choice(last):
        return last.route, "caller"
    return UNSET, None


def _is_refusal(asked: Decision, reply: Decision) -> bool:
    return asked.action == "confirm" and reply.act == "no"


def _is_misheard(turns: list[RecordedTurn], at: int) -> bool:
    """A few letters in reply to a question were probably a yes or a no, and nobody can say which."""
    asked, heard = turns[at - 1].decision if at else None, turns[at].utterance.nbest
    return bool(asked and asked.action == "confirm" and heard) and len(heard[0].text.encode()) <= _SHORT_REPLY


def _is_scored(decision: Decision) -> bool:
    """Whether the turn's own words were routed, as those of a bare yes or no are not."""
    no_request = decision.act in ("greeting", "person", "unclear")
    return decision.route is not None and decision.features != _NOT_SCORED and not no_request


def _is_choice(decision: Decision) -> bool:
    """Release 0.1 named no acts, and a transfer that scored no words was a choice."""
    return decision.action == "accept" and (
        decision.act in ("yes", "pick") or decision.features == _NOT_SCORED
    )
