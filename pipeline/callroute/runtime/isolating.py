"""Decides a batch so that a bug which one utterance meets costs its neighbours nothing."""

from collections.abc import Sequence

from callroute.messages import Decision, Utterance
from callroute.router import Router


def decide_each(router: Router, utterances: Sequence[Utterance]) -> list[Decision | Exception]:
    """A decision for each utterance, or in its place the error that it caused."""
    try:
        return [*router.decide(utterances)] if utterances else []
    except Exception as error:
        if len(utterances) <= 1 or isinstance(error, MemoryError):
            return [error] * len(utterances)
    half = len(utterances) // 2
    return decide_each(router, utterances[:half]) + decide_each(router, utterances[half:])
