"""What the worker and the gateway add to deciding, because nobody is watching them."""

import time
from collections.abc import Sequence
from dataclasses import replace

import structlog

from callroute.messages import Decision, Utterance
from callroute.recognisers import Reader
from callroute.router import Router

WARNING_SECONDS = 60

log = structlog.get_logger(__name__)


def decide_each(router: Router, utterances: Sequence[Utterance]) -> list[Decision | Exception]:
    """A decision for each utterance, or the error that it caused, which then costs its neighbours nothing."""
    try:
        return [*router.decide(utterances)] if utterances else []
    except Exception as error:
        if len(utterances) <= 1 or isinstance(error, MemoryError):
            return [error] * len(utterances)
    half = len(utterances) // 2
    return decide_each(router, utterances[:half]) + decide_each(router, utterances[half:])


def warning_of_channel(reader: Reader) -> Reader:
    """Warns of a wrong `--channel`. It is no refusal, since a caller may be silent while the agent speaks."""
    quiet_until = 0.0

    def warn(hint: str) -> None:
        nonlocal quiet_until
        if time.monotonic() >= quiet_until:
            quiet_until = time.monotonic() + WARNING_SECONDS
            log.warning("check the channel", cause=f"a turn answered as no_input {hint}")

    return replace(reader, on_unheard=warn)
