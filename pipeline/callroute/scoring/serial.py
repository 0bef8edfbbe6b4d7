"""A model's parts to and from MessagePack. Arrays are plain numbers: nothing in a model is ever run."""

import hashlib
from typing import Any, TypeVar

import msgspec
import numpy as np

Part = TypeVar("Part")

_NUMBERS = ("<f4", "<f8", "<i4", "<i8")


def pack(part: object) -> bytes:
    return msgspec.msgpack.encode(part, enc_hook=_from_array)


def unpack(data: bytes, kind: type[Part]) -> Part:
    """Raises `ValueError` when the data is not a `kind`."""
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_to_array)


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _from_array(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return [value.dtype.str, value.shape, value.tobytes()]


def _to_array(_: type, value: Any) -> np.ndarray:
    number, shape, data = value
    if number not in _NUMBERS:
        raise ValueError(f"an array of {number!r}")
    return np.frombuffer(data, number).reshape(shape).copy()
