"""Opens a file, plain or gzip, or standard input, and reads its lines in blocks and in bounded memory."""

import gzip
import io
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from callroute import codec, limits
from callroute.errors import CallrouteError
from callroute.messages import Utterance

Item = TypeVar("Item")
Parsed = TypeVar("Parsed")

_GZIP_FAULTS = (EOFError, gzip.BadGzipFile, zlib.error)

WHOLE_FILE_BYTES = 50_000_000

_BLOCK_BYTES = 1 << 20
_GZIP_MARK = b"\x1f"


@dataclass(frozen=True)
class BadLine:
    """A line, row or turn that cannot be read. `id` and `call_id` are set where they are known."""

    file: str
    line: int
    cause: str
    id: str | None = None
    call_id: str | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


Batch = list[Utterance | BadLine]
Block = tuple[int, list[bytes]] | BadLine
Notify = Callable[[str], None]


def name_of(path: Path) -> str:
    return "stdin" if str(path) == "-" else str(path).encode(errors="replace").decode()


def id_at(file: str, line: int | str, nth: int = 1) -> str:
    """The id of an utterance that has none of its own, and is the `nth` to start on its line."""
    return (f"{file}:{line}" if nth == 1 else f"{file}:{line}#{nth}")[-limits.NAME_CHARACTERS :]


def suffix_of(path: Path) -> str:
    """The suffix that says what kind of file it is: `.csv` for `Calls.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedIOBase]:
    """The file's bytes, decompressed if need be. `-` is standard input."""
    with ExitStack() as stack:
        if str(path) == "-":
            file = _peekable(cast(io.BufferedReader, sys.stdin.buffer))
        else:
            try:
                file = stack.enter_context(path.open("rb"))
            except OSError as error:
                raise CallrouteError(f"cannot read {path}: {error.strerror}") from None
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(1).startswith(_GZIP_MARK) else file
        except _GZIP_FAULTS:
            raise CallrouteError(f"{name_of(path)}: the gzip file is cut short or damaged") from None


def start_of(path: Path, size: int) -> bytes:
    """Up to `size` of the file's first bytes, without a byte-order mark."""
    with opened(path) as file:
        return file.read(size).removeprefix(BOM_UTF8)


def whole_file(path: Path) -> bytes:
    """For a format that cannot be read a line at a time."""
    data = start_of(path, WHOLE_FILE_BYTES + len(BOM_UTF8) + 1)
    if len(data) > WHOLE_FILE_BYTES:
        raise CallrouteError(f"{name_of(path)} is over the limit of {WHOLE_FILE_BYTES:,} bytes")
    return data


def parse_json(data: bytes, kind: type[Parsed], file: str) -> Parsed:
    """A whole file of another tool's JSON."""
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8), type=kind)
    except (ValueError, RecursionError) as error:
        raise CallrouteError(f"{file}: {codec.describe(error)}") from None


def line_blocks(path: Path) -> Iterator[Block]:
    """Blocks of lines without their newline, each with the number of its first line.

    A block is whatever has arrived, so a slow pipe is never waited on while there are lines to hand over.
    """
    number, rest, skipping = 1, b"", False
    with opened(path) as file:
        try:
            for chunk in _with_line_feeds(_chunks(file, gather=path.is_file())):
                if skipping:
                    _, newline, chunk = chunk.partition(b"\n")
                    skipping = not newline
                *lines, last = chunk.split(b"\n")
                if lines:
                    lines[0], rest = (rest + lines[0]).removeprefix(BOM_UTF8), b""
                    yield number, lines
                    number += len(lines)
                rest += last
                if len(rest) > limits.MESSAGE_BYTES:
                    cause = f"the line is over the limit of {limits.MESSAGE_BYTES:,} bytes"
                    yield BadLine(name_of(path), number, cause)
                    number, rest, skipping = number + 1, b"", True
        except _GZIP_FAULTS:
            yield BadLine(name_of(path), number, "the gzip file is cut short or damaged from here on")
            return
    if rest:
        yield number, [rest.removeprefix(BOM_UTF8)]


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, of a file that is of no use unless it is whole."""
    for block in line_blocks(path):
        if isinstance(block, BadLine):
            raise CallrouteError(str(block))
        yield from ((number, line) for number, line in enumerate(block[1], block[0]) if line.strip())


def in_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Where a file is damaged, what precedes the damage is still given. The last batch may be empty."""
    batch: list[Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
    except CallrouteError:
        yield batch
        raise
    yield batch


def _chunks(file: io.BufferedIOBase, gather: bool) -> Iterator[bytes]:
    """Gzip gives small pieces. `read` would gather them too, but drops them all when it meets a fault."""
    pieces: list[bytes] = []
    size = 0
    try:
        while piece := file.read1(_BLOCK_BYTES):
            pieces.append(piece)
            size += len(piece)
            if size >= _BLOCK_BYTES or not gather:
                yield b"".join(pieces)
                pieces, size = [], 0
    except _GZIP_FAULTS:
        yield b"".join(pieces)
        raise
    yield b"".join(pieces)


def _with_line_feeds(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Every line end as LF. A CRLF may be split between two chunks."""
    after_return = False
    for chunk in chunks:
        if after_return:
            chunk = chunk.removeprefix(b"\n")
        after_return = chunk.endswith(b"\r")
        yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def _peekable(file: io.BufferedReader) -> io.BufferedReader:
    return file if hasattr(file, "peek") else io.BufferedReader(file)  # type: ignore[arg-type]
