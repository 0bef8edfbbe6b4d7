"""Reads one message or request body, whether ours or a recogniser's own."""

import functools
import importlib
import re
import uuid
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from callroute import codec, limits
from callroute.errors import InvalidMessage
from callroute.messages import NO_PAYLOAD, Utterance
from callroute.recognisers.segments import Segment, join, unheard_speech

# Each is a module here, with a function `segments`.
FORMATS = (
    "google", "azure", "aws", "deepgram", "watson", "riva", "vosk", "whisper", "nlsml", "kaldi", "ctm",
)  # fmt: skip
LINED_FORMATS = ("kaldi", "ctm")
# Unknown fields are ignored, so a message with its words in one of these would pass for a silent caller.
FOREIGN_FIELDS = frozenset(("text", "transcript", "results", "alternatives"))
OWN_FIELDS = frozenset(Utterance.__struct_fields__)

_XML_DECLARATION = re.compile(r"\A\s*+<\?xml[^>]*>")
_fields = msgspec.json.Decoder(dict[str, msgspec.Raw])


@dataclass(frozen=True)
class Reader:
    """`format` says that messages are bare payloads. `channel` is the caller's, as the payload names it.

    Whatever cannot be read raises `InvalidMessage`, with the id under which to refuse it.
    `on_unheard` is told of each turn that has speech on other channels alone.
    """

    format: str | None = None
    channel: str | None = None
    on_unheard: Callable[[str], None] | None = None

    def read(self, data: bytes, fallback_id: str | None = None) -> Utterance:
        """One turn, named `fallback_id` if it has no id. A bare payload with neither gets a new one."""
        if self.format is None:
            return self.resolve(codec.decode_utterance(data, fallback_id))
        id = fallback_id or uuid.uuid4().hex
        try:
            return self.turn(self.segments(data), id)
        except InvalidMessage as error:
            if not _is_ours(fields_of(data)):
                raise InvalidMessage(str(error), id) from None
        # `replay` and the client publish our own messages, whatever they read, and the gateway may get both.
        return self.resolve(codec.decode_utterance(data, id))

    def resolve(self, utterance: Utterance) -> Utterance:
        """The utterance with its `format` and `payload`, if it has them, turned into `nbest`."""
        if utterance.format is None and not utterance.payload:
            return utterance
        if utterance.nbest:
            return replace(utterance, format=None, payload=NO_PAYLOAD)
        try:
            if utterance.format is None or not utterance.payload:
                raise InvalidMessage("`format` and `payload` go together")
            reader = Reader(utterance.format.lower(), self.channel, self.on_unheard)
            turn = reader.turn(reader.segments(_unquoted(bytes(utterance.payload))), utterance.id)
        except InvalidMessage as error:
            raise InvalidMessage(str(error), utterance.id, utterance.call_id) from None
        source = utterance.source or turn.source
        return replace(utterance, nbest=turn.nbest, source=source, format=None, payload=NO_PAYLOAD)

    def segments(self, payload: bytes) -> list[Segment]:
        """A bare payload's segments and events, in order."""
        if self.format not in FORMATS:
            raise InvalidMessage(f"unknown format; the formats are {', '.join(FORMATS)}")
        codec.check_size(payload)
        try:
            _check_pieces(payload, self.format)
            return _parser(self.format)(payload.removeprefix(BOM_UTF8))
        except InvalidMessage as error:
            raise InvalidMessage(f"{self.format} payload: {error}") from None
        except RecursionError:
            raise InvalidMessage(f"{self.format} payload: nested too deeply") from None

    def turn(self, segments: Sequence[Segment], id: str) -> Utterance:
        """The utterance that these segments make."""
        joined = Utterance(id, join(segments, self.channel), source=self.format)
        if not joined.nbest and self.on_unheard and (hint := unheard_speech(segments, self.channel)):
            self.on_unheard(hint)
        # Through the codec, so that the limits and the rule on NaN are those of any other message.
        return codec.decode_utterance(codec.encode(joined))


def fields_of(data: bytes) -> Set[str]:
    """The names in a JSON object. Anything else has none."""
    try:
        codec.check_size(data)
        return codec.decode_leniently(data, _fields).keys()
    except InvalidMessage:
        return frozenset()


def has_stray_words(fields: Set[str]) -> bool:
    """Whether a message with these fields has words, but none where ours are read."""
    return not FOREIGN_FIELDS.isdisjoint(fields) and fields.isdisjoint(("nbest", "payload", "reference"))


@functools.cache
def _parser(format: str) -> Callable[[bytes], list[Segment]]:
    return importlib.import_module(f"callroute.recognisers.{format}").segments


def _check_pieces(payload: bytes, format: str) -> None:
    """Tiny pieces cost far more to read than their bytes suggest."""
    if format in LINED_FORMATS:
        # Kaldi's text may come in JSON, with its tables of costs.
        if len(payload) > limits.PAYLOAD_LINES < payload.count(b"\n") + payload.count(b"\\n"):
            raise InvalidMessage(f"it has more than {limits.PAYLOAD_LINES:,} lines")
    elif codec.holds_more_values(payload, limits.PAYLOAD_VALUES):
        raise InvalidMessage(f"it has more than {limits.PAYLOAD_VALUES:,} values")


def _unquoted(payload: bytes) -> bytes:
    """XML and text travel as a JSON string, and JSON may. A string has no encoding left to declare."""
    if not payload.startswith(b'"'):
        return payload
    return _XML_DECLARATION.sub("", codec.decode(payload, str)).encode()


def _is_ours(fields: Set[str]) -> bool:
    """A silent caller's message has no `nbest`, and a recogniser's may have an `id`."""
    return bool(fields & {"nbest", "payload"}) or ("id" in fields and fields <= OWN_FIELDS)
