"""Messages to and from JSON bytes. Whatever cannot be read raises `InvalidMessage`."""

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from callroute import limits
from callroute.errors import InvalidMessage
from callroute.messages import Frames, FramesMessage, Utterance

Message = TypeVar("Message")

_UNREADABLE = (ValueError, TypeError, RecursionError)
_QUOTED_VALUE = re.compile(r"""(?<=Invalid enum value) ['"].*['"]""")
_encoder = msgspec.json.Encoder()
_utterances = msgspec.json.Decoder(Utterance)
_frames = msgspec.json.Decoder(Frames)

encode = _encoder.encode
encode_lines = _encoder.encode_lines


def decode(data: bytes, kind: type[Message]) -> Message:
    """Read a message of any kind. Utterances have more rules: see `decode_utterance`."""
    check_size(data)
    try:
        return msgspec.json.decode(data, type=kind)
    except _UNREADABLE as error:
        raise InvalidMessage(describe(error)) from None


def decode_frames(data: bytes) -> FramesMessage:
    """Read a frames message. The error keeps its `id`, so that the utterance need not wait for it."""
    try:
        return decode(data, FramesMessage)
    except InvalidMessage as error:
        raise InvalidMessage(str(error), *_identity(_fields(data))) from None


def decode_utterance(data: bytes, fallback_id: str | None = None) -> Utterance:
    """Read an N-best message. Numbers that are not finite are unknown, and bad frames are left out."""
    check_size(data)
    try:
        utterance = _utterances.decode(data)
    except _UNREADABLE:
        utterance = _salvage(data, fallback_id)
    check_limits(utterance)
    return utterance


def decode_leniently(data: bytes, decoder: "msgspec.json.Decoder[Message]") -> Message:
    """Read JSON that Python's own `json` may have written: its NaN and Infinity become null."""
    try:
        return decoder.decode(data)
    except _UNREADABLE:
        return _decode_parsed(_parse(data), decoder)


def as_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeError as error:
        raise InvalidMessage(describe(error)) from None


def check_size(data: bytes) -> None:
    if len(data) > limits.MESSAGE_BYTES:
        raise InvalidMessage(f"{len(data):,} bytes is over the limit of {limits.MESSAGE_BYTES:,}")


def check_limits(utterance: Utterance) -> None:
    """Refuse what the field types cannot: too many words, or a `meta` too large to echo."""
    cause = None
    for hypothesis in utterance.nbest:
        if len(hypothesis.text) > 2 * limits.WORDS and len(hypothesis.text.split()) > limits.WORDS:
            cause = f"a hypothesis has more than {limits.WORDS:,} words"
            break
    if utterance.meta:
        if _deeper_than(utterance.meta, limits.META_DEPTH):
            cause = f"meta is nested more than {limits.META_DEPTH} deep"
        elif len(encode(utterance.meta)) > limits.META_BYTES:
            cause = f"meta is over the limit of {limits.META_BYTES:,} bytes"
    if utterance.context is not None and _deeper_than(utterance.context, limits.META_DEPTH):
        cause = f"context is nested more than {limits.META_DEPTH} deep"
    if cause:
        raise InvalidMessage(cause, utterance.id, utterance.call_id)


def describe(error: Exception) -> str:
    """A short cause for a decoding error, which quotes no payload."""
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if isinstance(error, UnicodeError):
        return "not valid UTF-8"
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON: {error.msg.removesuffix(' at').lower()} at character {error.pos + 1}"
    return _QUOTED_VALUE.sub("", str(error))[:200]


def _salvage(data: bytes, fallback_id: str | None) -> Utterance:
    fields = _fields(data)
    if fallback_id is not None and fields.get("id") is None:
        fields["id"] = fallback_id
    frames = fields.pop("frames", None)
    try:
        utterance = _decode_parsed(fields, _utterances)
    except InvalidMessage as error:
        raise InvalidMessage(str(error), *_identity(fields)) from None
    with suppress(InvalidMessage):
        utterance.frames = _decode_parsed(frames, _frames)
    return utterance


def _decode_parsed(value: object, decoder: "msgspec.json.Decoder[Message]") -> Message:
    try:
        # Python's json reads the NaN and Infinity that it writes, and encoding turns them into null.
        return decoder.decode(encode(value))
    except _UNREADABLE as error:
        raise InvalidMessage(describe(error)) from None


def _parse(data: bytes) -> object:
    check_size(data)
    try:
        return json.loads(as_text(data))
    except _UNREADABLE as error:
        raise InvalidMessage(describe(error)) from None


def _fields(data: bytes) -> dict[str, Any]:
    fields = _parse(data)
    if not isinstance(fields, dict):
        raise InvalidMessage("not a JSON object")
    return fields


def _identity(fields: dict[str, Any]) -> list[str | None]:
    """The `id` and `call_id` of a message that is otherwise unreadable, where they are fit to echo."""
    return [
        name
        if isinstance(name, str) and 0 < len(name) <= limits.NAME_CHARACTERS and name.isprintable()
        else None
        for name in (fields.get("id"), fields.get("call_id"))
    ]


def _deeper_than(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(child, depth - 1) for child in children)
