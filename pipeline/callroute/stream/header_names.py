"""Lets aiokafka read a header whose name is not UTF-8, with U+FFFD for the bad bytes.

Kafka accepts such a name, and aiokafka's compiled parser then raises at every attempt on that batch, which
would stop each worker in turn for good. The rest of such a fetch goes through its Python parser instead.
"""

import struct
from collections import deque
from typing import Any

from aiokafka import ConsumerRecord
from aiokafka.consumer import fetcher
from aiokafka.record.default_records import _DefaultRecordBatchPy

_BATCH_START = struct.Struct(">qi")  # its first offset, and the length of what follows


def tolerate_any() -> None:
    fetcher.MemoryRecords = _KeptRecords
    fetcher.PartitionRecords = _PartitionRecords  # type: ignore[misc]


class _KeptRecords(fetcher.MemoryRecords):  # type: ignore[misc, valid-type]
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.data = data


class _PartitionRecords(fetcher.PartitionRecords):
    _records: Any
    _records_iterator: Any

    def __next__(self) -> ConsumerRecord:
        try:
            return next(self._records_iterator)
        except StopIteration:
            self._records_iterator = None
            raise
        except UnicodeDecodeError:
            self._records = _TolerantRecords(self._records.data, self.next_fetch_offset)
            self._records_iterator = self._unpack_records()
            return next(self)


class _TolerantRecords:
    """The whole batches in `data` that reach `offset`. A fetch may end in part of one."""

    def __init__(self, data: bytes, offset: int) -> None:
        self._batches: deque[_TolerantBatch] = deque()
        rest = memoryview(data)
        while len(rest) >= _BATCH_START.size:
            size = _BATCH_START.size + _BATCH_START.unpack_from(rest)[1]
            if size <= len(rest) and (batch := _TolerantBatch(rest[:size])).next_offset > offset:
                self._batches.append(batch)
            rest = rest[size:]

    def has_next(self) -> bool:
        return bool(self._batches)

    def next_batch(self) -> "_TolerantBatch":
        return self._batches.popleft()


class _TolerantBatch(_DefaultRecordBatchPy):  # type: ignore[misc]
    _buffer: bytearray

    def _maybe_uncompress(self) -> None:
        if not self._decompressed:
            super()._maybe_uncompress()
            self._buffer = _TolerantBytes(self._buffer)


class _TolerantBytes(bytearray):
    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return _TolerantBytes(item) if isinstance(index, slice) else item

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)
