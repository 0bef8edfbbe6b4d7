"""Turns into decisions: expired ones are shed, and no message can stop the rest of its batch."""

import time
from collections.abc import Iterator

import structlog
from msgspec.structs import replace

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.messages import DeadLetter, Decision
from callroute.router import Router
from callroute.runtime.deciding import decide_each
from callroute.stream import headers
from callroute.stream.sending import Record
from callroute.stream.worker.intake import OUTPUT_BYTES, Received, arrival, dead_letter

# Heartbeats and probes share the event loop with scoring, whose cost differs a hundredfold by method.
SLICE_SECONDS = 0.05
SLICE_BYTES = 1_000_000
SLICE_TURNS = 512

log = structlog.get_logger(__name__)


class Slicer:
    """Cuts a batch into slices that each take about `SLICE_SECONDS`, going by those before."""

    def __init__(self) -> None:
        self._size = 16

    def slices(self, turns: list[Received]) -> Iterator[list[Received]]:
        start = 0
        while start < len(turns):
            part = turns[start : start + self._size]
            while len(part) > 1 and sum([turn.record.serialized_value_size for turn in part]) > SLICE_BYTES:
                del part[len(part) // 2 :]
            start += len(part)
            yield part

    def took(self, count: int, seconds: float) -> None:
        if seconds > SLICE_SECONDS:
            self._size = max(1, self._size // 2)
        elif count == self._size and seconds < SLICE_SECONDS / 2:
            self._size = min(SLICE_TURNS, self._size * 2)


def decide(router: Router, turns: list[Received], dead_letters: list[DeadLetter]) -> list[Decision]:
    """A decision for each turn, in order. What could not be used is added to `dead_letters`."""
    now, live = time.time(), []
    for turn in turns:
        utterance = turn.utterance
        if utterance.expires_at is not None and utterance.expires_at < now:
            turn.refusal = "expired"
        if turn.refusal:
            continue
        live.append(turn)
        if turn.frames:
            try:
                utterance.frames = codec.decode_frames(turn.frames.value)
            except InvalidMessage as error:
                dead_letters.append(dead_letter(turn.frames, str(error)))
    results = iter(decide_each(router, [turn.utterance for turn in live]))
    decisions = []
    for turn in turns:
        result = router.refuse(turn.utterance, turn.refusal) if turn.refusal else next(results)
        if isinstance(result, Exception):
            result = _reject(router, turn, result, dead_letters)
        decisions.append(result)
    return decisions


def waits(turns: list[Received]) -> list[float]:
    """The seconds since the last of each turn's inputs reached Kafka."""
    now = time.time()
    return [max(0.0, now - max(arrival(turn.record), arrival(turn.frames or turn.record))) for turn in turns]


def outgoing(
    topic: str, turns: list[Received], decisions: list[Decision], waited: list[float]
) -> list[Record]:
    records = []
    for turn, decision, seconds in zip(turns, decisions, waited, strict=True):
        marks = [*headers.passed_on(turn.record.headers), headers.latency(seconds)]
        records.append(Record(topic, turn.utterance.key.encode(), _encode(decision), marks))
    return records


def _encode(decision: Decision) -> bytes:
    value = codec.encode(decision)
    if len(value) > OUTPUT_BYTES:
        # Every other field has a limit of its own, but normalising can lengthen words many times over.
        value = codec.encode(replace(decision, words=[], supporting=[], unknown=[]))
    return value


def _reject(router: Router, turn: Received, error: Exception, dead_letters: list[DeadLetter]) -> Decision:
    """A fault that is not the utterance's own ends the worker here, rather than rejecting every caller."""
    if isinstance(error, MemoryError):
        raise error
    router.warm()
    log.error("an utterance could not be scored", exc_info=error)
    dead_letters.append(dead_letter(turn.record, f"could not be scored: {type(error).__name__}"))
    return router.refuse(turn.utterance, "invalid")
