"""Turns an utterance into the messages that a recogniser would put on the input topics."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from callroute import codec
from callroute.language.masking import Patterns, mask_utterance
from callroute.messages import FramesMessage, Utterance
from callroute.settings import Words
from callroute.stream.cluster import Topics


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
