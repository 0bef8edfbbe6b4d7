"""Reads the fetches of one assignment into the joins, and says what is to be decided, sent and committed."""

import time
from dataclasses import dataclass, field
from functools import partial
from math import inf
from operator import attrgetter
from typing import NamedTuple

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.messages import DeadLetter, Id, Name, Reason, Utterance
from callroute.runtime.deciding import warning_of_channel
from callroute.stream import headers, registry
from callroute.stream.records import is_stamped_by_broker, place_of, read_utterance
from callroute.stream.sending import Record, partition_for
from callroute.stream.worker import WorkerSettings
from callroute.stream.worker.join import Held, Join, Limits, Released, Side
from callroute.stream.worker.overrides import Fetch

FETCH_RECORDS = 1_000
FETCH_BYTES = 3_000_000
# Kafka's default limit is 1 MiB, and a record that cannot be sent would stop every worker in turn.
OUTPUT_BYTES = 900_000
# After late frames were seen to move between partitions, more are expected for this long.
TRANSIT_SECONDS = 1.0
LATE_SECONDS = 0.1
# The broker answers even an idle fetch well within this time.
ANSWER_SECONDS = 0.5

_HELD_OVERHEAD = 600  # bytes of Python objects around a message's own
_DECODED_SIZE = 4  # times the size of the JSON


class Received(msgspec.Struct, gc=False):
    """An utterance to answer, with the records that it came in. `refusal` spares it the scoring."""

    utterance: Utterance
    record: ConsumerRecord
    frames: ConsumerRecord | None = None
    refusal: Reason | None = None


@dataclass(repr=False)
class Batch:
    """What one fetch set free. `offsets` may be committed once all of it is delivered."""

    epoch: int
    turns: list[Received] = field(default_factory=list)
    dead_letters: list[DeadLetter] = field(default_factory=list)
    forwards: list[Record] = field(default_factory=list)
    offsets: dict[TopicPartition, int] = field(default_factory=dict)
    timeouts: int = 0
    orphans: int = 0


class _Content(NamedTuple):
    """What a join holds. Bad frames and expired utterances are not `usable`, and only clear a partner."""

    record: ConsumerRecord
    key: str
    turn: Received | None = None
    usable: bool = True


class _Identity(msgspec.Struct, gc=False):
    """Frames are held as bytes, an eighth of their decoded size, and decoded when they are needed."""

    id: Id
    call_id: Name | None = None


_identity = msgspec.json.Decoder(_Identity).decode


class Intake:
    """Lasts for one assignment. `assigned` holds partition numbers, and `count` is how many a topic has."""

    def __init__(self, settings: WorkerSettings, assigned: set[int], count: int) -> None:
        self._settings = settings
        self._topics = topics = settings.cluster.topics
        self._count = count
        self._reader = warning_of_channel(settings.reader)
        self.idle = not assigned
        bounds = Limits(settings.frames_deadline, settings.held_bytes // (2 * len(assigned) or 1))
        numbers = assigned if topics.frames else ()
        self._joins = {number: Join(bounds, partial(self._is_stray, number)) for number in numbers}
        self.sides: dict[TopicPartition, Side] = {}
        for number, join in self._joins.items():
            self.sides[TopicPartition(topics.nbest, number)] = join.utterances
            self.sides[TopicPartition(topics.frames, number)] = join.frames
        self._partitions = {side: partition for partition, side in self.sides.items()}
        self._busy: list[Join] = []
        self._now = time.monotonic()
        self._wall = time.time()
        self._transit_until = -inf

    def read(self, fetch: Fetch) -> Batch:
        before, self._now, self._wall = self._now, time.monotonic(), time.time()
        batch, released = Batch(fetch.epoch), Released()
        for partition, records in fetch.records.items():
            read = self._read_utterance if partition.topic == self._topics.nbest else self._read_frames
            join = self._joins.get(partition.partition)
            for record in records:
                read(record, join, batch, released)

        for partition, (position, end) in fetch.progress.items():
            batch.offsets[partition] = position
            if self._joins:
                self.sides[partition].advance(
                    position, end, self._wall - fetch.answered_at[partition] < ANSWER_SECONDS
                )
        self._busy = [join for join in self._joins.values() if join.utterances.size or join.frames.size]
        if self._busy:
            # After a full fetch, a partition that has not moved may only be waiting its turn.
            full = sum(map(len, fetch.records.values())) >= FETCH_RECORDS
            answering = not full and self._wall - max(fetch.answered_at.values()) < ANSWER_SECONDS
            self._expire(min(self._now - before, ANSWER_SECONDS) if answering else 0.0, released)
        self._collect(released, batch)
        return batch

    def ends_wanted(self, now: float) -> list[TopicPartition]:
        return [self._partitions[side] for join in self._busy for side in join.ends_wanted(now)]

    def paused(self) -> set[TopicPartition]:
        return {self._partitions[side] for join in self._busy for side in join.paused()}

    def next_due(self) -> float:
        return min((join.next_due() for join in self._busy), default=inf)

    def _read_utterance(self, record: ConsumerRecord, join: Join | None, batch: Batch, out: Released) -> None:
        if headers.has(record.headers, headers.DECIDED):
            return
        try:
            utterance = read_utterance(record, self._reader)
        except InvalidMessage as error:
            batch.dead_letters.append(dead_letter(record, str(error)))
            if error.id:
                batch.turns.append(
                    Received(Utterance(error.id, call_id=error.call_id), record, None, "invalid")
                )
            return

        if (time_to_live := headers.read_seconds(record.headers, headers.TTL)) is not None:
            # A producer's own stamp is no better than its clock, and a late answer does less harm than none.
            utterance.expires_at = arrival(record) + time_to_live if is_stamped_by_broker(record) else None
        turn = Received(utterance, record)
        if not (join and utterance.frames_follow and utterance.frames is None):
            batch.turns.append(turn)
            return
        content = _Content(record, utterance.key, turn)
        if utterance.expires_at is not None and utterance.expires_at < self._wall:
            batch.turns.append(turn)
            content = _Content(record, utterance.key, None, False)
        join.add_utterance(self._held(utterance.id, content, _DECODED_SIZE), self._now, out)

    def _read_frames(self, record: ConsumerRecord, join: Join | None, batch: Batch, out: Released) -> None:
        assert join
        try:
            identity = _identity(record.value or b"")
            id, content = identity.id, _Content(record, identity.call_id or identity.id)
        except (ValueError, RecursionError):
            try:
                frames = codec.decode_frames(record.value or b"")
                id, content = frames.id, _Content(record, frames.call_id or frames.id)
            except InvalidMessage as error:
                batch.dead_letters.append(dead_letter(record, str(error)))
                if not error.id:
                    return
                id, content = error.id, _Content(record, error.call_id or error.id, None, False)
        held = self._held(id, content, 1)
        if headers.has(record.headers, headers.FORWARDED):
            self._note_transit(held)
        join.add_frames(held, self._now, out)

    def _held(self, id: str, content: _Content, weight: int) -> Held:
        record = content.record
        size = _HELD_OVERHEAD + _size(record) * weight
        return Held(id, record.offset, size, self._now - self._wall + arrival(record), content)

    def _is_stray(self, number: int, held: Held) -> bool | None:
        record = held.content.record
        if not (self._settings.forwarding and held.content.usable) or _size(record) > OUTPUT_BYTES:
            return None
        if headers.has(record.headers, headers.FORWARDED):
            return None
        return partition_for(_key(held.content), self._count) != number

    def _note_transit(self, frames: Held) -> None:
        if self._now - frames.born > max(self._settings.frames_deadline / 2, LATE_SECONDS):
            self._transit_until = self._now + TRANSIT_SECONDS

    def _expire(self, in_touch: float, released: Released) -> None:
        # A backlog of strays holds frames that reading one's own partition to its end would not find.
        for join in self._busy:
            if join.frames.strays:
                self._note_transit(join.frames.heads()[-1])
        for join in self._busy:
            join.expire(self._now, in_touch, released, frames_in_transit=self._now < self._transit_until)

    def _collect(self, released: Released, batch: Batch) -> None:
        for utterance, frames in released.joined:
            if turn := utterance.content.turn:
                turn.frames = frames.content.record if frames.content.usable else None
                batch.turns.append(turn)
        alone = [held.content.turn for held in released.timed_out if held.content.turn]
        batch.turns += alone
        if released.joined or alone:
            batch.turns.sort(key=attrgetter("record.offset"))
        batch.timeouts, batch.orphans = len(alone), len(released.orphans)
        batch.forwards = [
            _forward(held.content) for held in released.stray_utterances + released.stray_frames
        ]
        for join in self._joins.values():
            for side, offset in zip((join.utterances, join.frames), join.offsets(), strict=True):
                if offset is None:
                    batch.offsets.pop(self._partitions[side], None)
                else:
                    batch.offsets[self._partitions[side]] = offset


def dead_letter(record: ConsumerRecord, cause: str) -> DeadLetter:
    return DeadLetter(*place_of(record), registry.fault_of(record.value) or cause)


def arrival(record: ConsumerRecord) -> float:
    """The Unix time at which a message first reached Kafka, before any forwarding."""
    stamp = headers.find(record.headers, headers.FORWARDED)
    if stamp and stamp.isdecimal() and len(stamp) < 20:
        return int(stamp) / 1000
    return record.timestamp / 1000 if record.timestamp else time.time()


def _size(record: ConsumerRecord) -> int:
    in_headers = sum(len(name) + len(value or b"") for name, value in record.headers)
    return record.serialized_value_size + record.serialized_key_size + in_headers


def _key(content: _Content) -> bytes:
    return content.record.key or content.key.encode()


def _forward(content: _Content) -> Record:
    record = content.record
    mark = (headers.FORWARDED, b"%d" % (arrival(record) * 1000))
    return Record(record.topic, _key(content), registry.as_sent(record.value), [*record.headers, mark])
