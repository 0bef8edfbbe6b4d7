"""What one turn hands to the next, as a short URL-safe string.

It names the model's own routes by number, so it holds no words and outlives a change of policy. Its checksum
starts from the model's id, which makes another model's context a damaged one. It is not a signature.
"""

import binascii
import struct
import zlib
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from callroute.messages import our_context

MOST_ATTEMPTS = 9

_LAYOUT_VERSION = b"1"
_COUNTS = 4
_CHECKSUM = 4
_TO_URL, _FROM_URL = bytes.maketrans(b"+/", b"-_"), bytes.maketrans(b"-_", b"+/")
_PREFIXES = [f"{attempt}-" for attempt in range(MOST_ATTEMPTS + 1)]


class Context(Struct, gc=False):
    """`attempt` turns have been heard. The evidence so far is in `routes` and `probabilities`.

    `options` may be chosen in the next turn. Our prompt named the first `spoken` of them, which is 0 when the
    IVR words its own question.
    """

    attempt: int
    routes: Sequence[str] = ()
    probabilities: Sequence[float] = ()
    declined: Sequence[str] = ()
    options: Sequence[str] = ()
    spoken: int = 0
    lost: bool = False  # a question was asked, but its context could not be read

    def following(self) -> "Context":
        """The next turn's, before it has added anything."""
        return Context(min(self.attempt + 1, MOST_ATTEMPTS), self.routes, self.probabilities, self.declined)


class Contexts:
    """Writes and reads one model's contexts."""

    def __init__(self, model_id: str, routes: list[str]) -> None:
        self._routes = routes
        self._number = {route: number for number, route in enumerate(routes)}.__getitem__
        self._seed = zlib.crc32(_LAYOUT_VERSION + model_id.encode())

    def write(self, context: Context) -> str:
        routes, declined, options = context.routes, context.declined, context.options
        ranked, refused, offered = len(routes), len(declined), len(options)
        body = _layout(ranked, refused + offered).pack(
            context.spoken, ranked, refused, offered,
            *context.probabilities, *map(self._number, (*routes, *declined, *options)),
        )  # fmt: skip
        checksum = zlib.crc32(body, self._seed ^ context.attempt).to_bytes(_CHECKSUM)
        return (
            _PREFIXES[context.attempt]
            + binascii.b2a_base64(body + checksum).translate(_TO_URL, b"=\n").decode()
        )

    def read(self, value: object) -> Context:
        """Takes any JSON. A damaged context keeps at most its count, which can only end a call sooner."""
        shape = our_context(value)
        if not shape:
            return Context(1, lost=True)
        attempt = int(shape[1])
        try:
            return self._unpack(attempt, binascii.a2b_base64(shape[2].encode().translate(_FROM_URL) + b"=="))
        except (ValueError, IndexError, struct.error):
            return Context(attempt, lost=True)

    def _unpack(self, attempt: int, data: bytes) -> Context:
        body, checksum = data[:-_CHECKSUM], data[-_CHECKSUM:]
        if zlib.crc32(body, self._seed ^ attempt).to_bytes(_CHECKSUM) != checksum:
            raise ValueError("wrong checksum")
        spoken, ranked, refused, offered = body[:_COUNTS]
        values = _layout(ranked, refused + offered).unpack(body)[_COUNTS:]
        probabilities, named = values[:ranked], [self._routes[number] for number in values[ranked:]]
        if spoken > offered or not all(0 <= probability <= 1 for probability in probabilities):
            raise ValueError("impossible values")
        end = ranked + refused
        return Context(attempt, named[:ranked], probabilities, named[ranked:end], named[end:], spoken)


@cache
def _layout(ranked: int, others: int) -> struct.Struct:
    return struct.Struct(f"<{_COUNTS}B{ranked}e{ranked + others}H")
