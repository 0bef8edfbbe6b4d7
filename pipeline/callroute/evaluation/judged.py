"""Decisions beside the labels of their utterances."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import UNSET, Struct, UnsetType

from callroute.messages import Decision, Utterance
from callroute.router import Router
from callroute.text import route_key

_BATCH = 512


class Judged(Struct, gc=False):
    """`truth` is null for a request that is out of scope, and unset when there is no label."""

    decision: Decision
    truth: str | UnsetType | None
    reference: str | None

    @property
    def right(self) -> bool:
        return self.truth is not None and self.decision.route == self.truth

    @property
    def accepted(self) -> bool:
        return self.decision.action == "accept"


def batches_of(utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    remaining = iter(utterances)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def judge(router: Router, utterances: list[Utterance]) -> list[Judged]:
    """Labels are spelt as the model spells its routes, as they were in training."""
    spellings = {route_key(route): route for route in router.model.routes} | {"": UNSET}
    return [
        Judged(
            decision,
            spellings.get(route_key(u.route), u.route) if isinstance(u.route, str) else u.route,
            u.reference,
        )
        for u, decision in zip(utterances, router.decide(utterances), strict=True)
    ]
