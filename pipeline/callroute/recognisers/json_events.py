"""What the JSON formats share: a payload is one event, or a turn's events, in an array or in a row."""

import functools
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, Generic, TypeVar

import msgspec

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.recognisers.segments import Segment

Event = TypeVar("Event")

STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')

_ROW_BYTES = 200_000  # events in a row are parted in Python, a string or a bracket at a time
_STRING_OR_BRACKET = re.compile(STRING.pattern + rb"|([\[{])|([\]}])")
_JOINT = re.compile(rb"[\]}]\s*+[\[{]")
_KEY = re.compile(rb'"(\w{1,40}+)"(?=\s*+:)')


class JsonEvents(Generic[Event]):
    """Reads payloads of `kind`. `convert` gives no segment for an event in which it knows nothing.

    `may_be_empty` says that `{}` is how this recogniser reports silence. Protobuf writes `startTime` or
    `start_time`, as it is told, so `from_protobuf` takes both.
    """

    def __init__(
        self,
        kind: type[Event],
        convert: Callable[[Event], list[Segment]],
        *,
        may_be_empty: bool = False,
        from_protobuf: bool = False,
    ) -> None:
        # Not strict, since several vendors write numbers as strings.
        self._decoder = msgspec.json.Decoder(kind | list[kind | None], strict=False)  # type: ignore[valid-type]
        self._convert = convert
        self._from_protobuf = from_protobuf
        self._silences = (b"[]", b"{}", b"[{}]") if may_be_empty else (b"[]",)

    def __call__(self, data: bytes) -> list[Segment]:
        decoded = self._decode(camel_keys(data) if self._from_protobuf and b"_" in data else data)
        events = decoded if isinstance(decoded, list) else [decoded]
        segments = [segment for event in events if event is not None for segment in self._convert(event)]
        if not segments and b"".join(data.split()) not in self._silences:
            raise InvalidMessage("it has none of this format's fields")
        return segments

    def _decode(self, data: bytes) -> Event | list[Event | None]:
        try:
            return codec.decode_leniently(data, self._decoder)
        except InvalidMessage:
            if len(data) > _ROW_BYTES or len(values := split_values(data)) == 1:
                raise
        return codec.decode_leniently(b"[%s]" % b",".join(values), self._decoder)


def split_values(data: bytes, depth: int = 0) -> list[bytes]:
    """`data` cut wherever one whole object or array runs into the next. It starts `depth` brackets deep."""
    if not _JOINT.search(data):
        return [data]
    cuts = [0]
    for token in _STRING_OR_BRACKET.finditer(data):
        if token[1]:
            depth += 1
        elif token[2]:
            depth -= 1
            if depth == 0 and _JOINT.match(data, token.start()):
                cuts.append(token.end())
    return [data[start:end] for start, end in pairwise([*cuts, len(data)])]


def failure(code: Any = None) -> InvalidMessage:
    """The recogniser's own error. Only a number is passed on, since its text may quote the request."""
    known = isinstance(code, int) and abs(code) < 100_000
    return InvalidMessage("the recogniser reported an error" + (f" (code {code})" if known else ""))


def camel_keys(data: bytes) -> bytes:
    """The same JSON with `start_time` and `StartTime` spelt `startTime`, as each vendor's SDKs differ."""
    pieces = _KEY.split(data)
    pieces[1::2] = map(_camel, pieces[1::2])
    return b"".join(pieces)


@functools.lru_cache(maxsize=256)
def _camel(key: bytes) -> bytes:
    first, *others = key.split(b"_")
    return b'"%s"' % b"".join([first[:1].lower(), first[1:], *map(bytes.capitalize, others)])
