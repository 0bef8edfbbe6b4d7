"""Messages to and from Kafka's records. A record that cannot be read raises `InvalidMessage`."""

from typing import NamedTuple

from aiokafka import ConsumerRecord
from msgspec import UNSET
from msgspec.structs import asdict, replace

from callroute import codec, limits
from callroute.language.masking import Patterns, mask_utterance
from callroute.messages import Decision, FramesMessage, Outcome, Utterance
from callroute.recognisers import Reader
from callroute.settings import Words
from callroute.stream import headers
from callroute.stream.cluster import Topics

Message = Utterance | FramesMessage | Decision | Outcome

_STAMPED_BY_BROKER = 1  # Kafka's LogAppendTime


class Place(NamedTuple):
    """Where a message sits."""

    topic: str
    partition: int
    offset: int

    def __str__(self) -> str:
        return f"{self.topic}:{self.partition}:{self.offset}"


def messages(
    utterance: Utterance, topics: Topics, words: Words, patterns: Patterns = ()
) -> list[tuple[str, bytes]]:
    """The topic and value of each message for one utterance, frames first. Labels are left out.

    A worker needs the words, so `none` masks them like `masked`; `patterns` are a policy's own secrets.
    Without a frames topic the frames stay inline. A message that is too large raises `InvalidMessage`.
    """
    utterance = replace(utterance, reference=None, route=UNSET, recorded_from=[])
    if words != "plain":
        utterance = mask_utterance(utterance, patterns)
    found = []
    if topics.frames is None:
        utterance.frames_follow = False
    elif utterance.frames is not None:
        frames = FramesMessage(id=utterance.id, call_id=utterance.call_id, **asdict(utterance.frames))
        found.append((topics.frames, codec.encode(frames)))
        utterance.frames, utterance.frames_follow = None, True
    found.append((topics.nbest, codec.encode(utterance)))
    for _, value in found:
        codec.check_size(value)
    return found


def read_message(record: ConsumerRecord, topics: Topics, reader: Reader) -> Message:
    """From any of the four topics that hold a call's messages."""
    if record.topic == topics.nbest:
        return read_utterance(record, reader)
    kinds: dict[str | None, type[Message]] = {
        topics.frames: FramesMessage,
        topics.decisions: Decision,
        topics.outcomes: Outcome,
    }
    return codec.decode(record.value or b"", kinds[record.topic])


def read_utterance(record: ConsumerRecord, reader: Reader) -> Utterance:
    return reader.read(record.value or b"", payload_id(record) if reader.format else None)


def payload_id(record: ConsumerRecord) -> str:
    """A bare payload is named by its header, or else by where it sits."""
    id = headers.find(record.headers, headers.ID)
    return id if id and len(id) <= limits.NAME_CHARACTERS else str(place_of(record))


def place_of(record: ConsumerRecord) -> Place:
    return Place(record.topic, record.partition, record.offset)


def time_of(record: ConsumerRecord, now: float) -> float:
    """A producer's clock may run ahead of ours, and an old producer's records have no time."""
    return min(record.timestamp / 1000, now) if (record.timestamp or 0) > 0 else now


def is_stamped_by_broker(record: ConsumerRecord) -> bool:
    return record.timestamp_type == _STAMPED_BY_BROKER
