"""Finds a caller's entries in recordings, tables and JSON Lines, and removes them."""

import functools
import gzip
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple, cast

import msgspec
from msgspec import Raw, Struct

from callroute import codec, limits
from callroute.errors import CallrouteError, InvalidMessage
from callroute.storage import recording_file
from callroute.storage.atomic import claim, replacing
from callroute.storage.erasure import Caller
from callroute.storage.examples import ID_NAMES
from callroute.storage.lines import name_of, opened, suffix_of
from callroute.storage.recording import is_recording
from callroute.storage.recording_file import END, Kind
from callroute.storage.sheets import guarded, save_workbook, visible
from callroute.storage.tables import (
    NoHeader,
    Row,
    is_table,
    is_workbook,
    named_sheets,
    read_rows,
    sheet_cells,
    workbook_of,
)

_LINED_SUFFIXES = (".jsonl", ".ndjson", ".json", ".txt")


class Identity(Struct):
    """Whose a message or a row is."""

    id: str | None = None
    call_id: str | None = None
    meta: dict[str, Any] | None = None


_identities, _values = msgspec.json.Decoder(Identity), msgspec.json.Decoder()


class CallEntry(NamedTuple):
    """A message or a row of the caller's. `file` names a workbook's sheet too."""

    file: str
    line: int | None
    kind: str
    identity: Identity
    content: Any


class CallFile:
    """A file that may hold calls. After `search`, `faults` names the places that must be seen to by hand."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = name_of(path)
        self.entries: list[CallEntry] = []
        self.faults: list[str] = []

    def search(self, caller: Caller) -> None:
        self.faults = []
        try:
            self.entries = list(self._entries(caller))
        except CallrouteError as error:
            self.entries, self.faults = [], [str(error)]

    def copy_without_entries(self, target: BinaryIO) -> None:
        raise NotImplementedError

    def _entries(self, caller: Caller) -> Iterator[CallEntry]:
        raise NotImplementedError

    def _check_unmentioned(self, caller: Caller, text: str, place: str) -> None:
        """What cannot be read as a call may still be one, so it is searched as plain text."""
        if _mention_of(caller).search(text):
            self.faults.append(f"{place}: may name the caller, but cannot be read as a call")


class _Recording(CallFile):
    def _entries(self, caller: Caller) -> Iterator[CallEntry]:
        """Frames and outcomes need not name their call, so they go with the utterance of their id."""
        ids = {
            entry.id
            for entry, packed in self._scan()
            if entry.kind in (Kind.UTTERANCE, Kind.DECISION, Kind.CALL_OUTCOME)
            and caller.made(self._identity(packed))
        }
        for entry, packed in self._scan() if ids else ():
            if entry.id in ids:
                kind = "outcome" if entry.kind == Kind.CALL_OUTCOME else Kind(entry.kind).name.lower()
                identity = self._identity(packed)
                yield CallEntry(self.name, None, kind, identity, Raw(recording_file.unpack(packed)))

    def copy_without_entries(self, target: BinaryIO) -> None:
        ids = {(each.identity.id or each.identity.call_id or "").encode() for each in self.entries}
        with self.path.open("rb") as file:
            if not claim(file):
                raise CallrouteError(f"{self.name} is still being recorded: stop `callroute record` first")
            target.write(recording_file.preamble(recording_file.read_preamble(file, self.path)))
        target.writelines(packed for entry, packed in self._scan() if entry.id not in ids)

    def _scan(self) -> Iterator[tuple[recording_file.Entry, bytes]]:
        with self.path.open("rb") as file:
            recording_file.read_preamble(file, self.path)
            position = file.tell()
            while packed := recording_file.read_packed(file, position):
                yield recording_file.entry_of(packed, position), packed
                position += len(packed)
            if file.seek(-len(END), os.SEEK_END) >= position and file.read() == END:
                raise CallrouteError(
                    f"{self.name} is damaged, and what follows the damage cannot be searched"
                )

    def _identity(self, packed: bytes) -> Identity:
        return msgspec.json.decode(recording_file.unpack(packed), type=Identity)


class _TextFile(CallFile):
    """`_erased_lines` holds the numbers of the lines that the entries take up."""

    _erased_lines: set[int]

    def copy_without_entries(self, target: BinaryIO) -> None:
        """Every other line keeps its bytes."""
        with opened(self.path) as source:
            is_gzip = isinstance(source, gzip.GzipFile)
        with gzip.GzipFile("", "wb", fileobj=target) if is_gzip else nullcontext(target) as file:
            for number, line in self._lines():
                if number not in self._erased_lines:
                    file.write(line.encode(errors="surrogateescape"))

    def _lines(self) -> Iterator[tuple[int, str]]:
        with opened(self.path) as binary:
            text = io.TextIOWrapper(cast(IO[bytes], binary), "utf-8", "surrogateescape", newline="")
            for number, line in enumerate(iter(lambda: text.readline(limits.MESSAGE_BYTES), ""), 1):
                if "\0" in line:
                    raise CallrouteError(f"{self.name} cannot be searched: it is not text in UTF-8")
                yield number, line


class _JsonLines(_TextFile):
    """Utterances, labels or decisions."""

    def _entries(self, caller: Caller) -> Iterator[CallEntry]:
        self._erased_lines = set()
        for number, line in self._lines():
            data = line.removeprefix("\ufeff").encode(errors="replace")
            try:
                identity = codec.decode_leniently(data, _identities)
            except InvalidMessage:
                identity = Identity()
            if caller.made(identity):
                self._erased_lines.add(number)
                yield CallEntry(self.name, number, "line", identity, codec.decode_leniently(data, _values))
            elif not (identity.id or identity.call_id):
                self._check_unmentioned(caller, line, f"{self.name}:{number}")


class _TextTable(_TextFile):
    def _entries(self, caller: Caller) -> Iterator[CallEntry]:
        self._erased_lines = set()
        identified: set[int] = set()
        for row, identity in _identified_rows(self.path, caller):
            identified.update(row.lines)
            if caller.made(identity):
                self._erased_lines.update(row.lines)
                yield CallEntry(row.file, row.line, "row", identity, row.whole)
        for number, line in self._lines():
            if number not in identified:
                self._check_unmentioned(caller, line, f"{self.name}:{number}")


class _Workbook(CallFile):
    def _entries(self, caller: Caller) -> Iterator[CallEntry]:
        identified = set()
        for row, identity in _identified_rows(self.path, caller):
            identified.add((row.file, row.line))
            if caller.made(identity):
                yield CallEntry(row.file, row.line, "row", identity, row.whole)
        with workbook_of(self.path) as workbook:
            for name, sheet in named_sheets(workbook, self.name).items():
                for line, cells in sheet_cells(sheet, self.name):
                    if (name, line) not in identified:
                        self._check_unmentioned(caller, " ".join(cells), f"{name}:{line}")

    def copy_without_entries(self, target: BinaryIO) -> None:
        """Rows are emptied, not moved. Formulas become their values: openpyxl cannot keep both."""
        with workbook_of(self.path, read_only=False) as workbook:
            sheets = named_sheets(workbook, self.name)
            for entry in self.entries:
                for cell in sheets[entry.file][entry.line]:
                    if cell.value is not None:  # which a merged cell's is, and cannot be set
                        cell.value = cell.comment = cell.hyperlink = None
            save_workbook(workbook, target)


def call_file(path: Path) -> CallFile:
    if is_recording(path):
        return _Recording(path)
    if is_table(path):
        return _Workbook(path) if is_workbook(path) else _TextTable(path)
    return _JsonLines(path)


def may_hold_calls(path: Path) -> bool:
    """Whether a file that is met in a folder is worth searching."""
    return path.is_file() and (is_table(path) or suffix_of(path) in _LINED_SUFFIXES or is_recording(path))


def erase_entries(files: Iterable[CallFile]) -> None:
    """Remove the entries that `search` found. No file is replaced until all the new ones are written."""
    with ExitStack() as drafts:
        for file in files:
            if file.entries:
                path = file.path.resolve()  # or a link would be replaced, and its file left
                draft = drafts.enter_context(replacing(path))
                file.copy_without_entries(draft)
                draft.flush()


def _identified_rows(path: Path, caller: Caller) -> Iterator[tuple[Row, Identity]]:
    """The rows that have an id or a call id, which a sheet may show in a guarded form."""
    shown = {form: id for id in caller.call_ids | caller.ids for form in (visible(id), guarded(visible(id)))}
    with suppress(NoHeader):
        for row in read_rows(
            path, {"id": ID_NAMES, "call": ("call id",)}, ["call"], stand_ins={"call": "id"}
        ):
            if isinstance(row, Row) and any(row.cells.values()):
                id, call_id = (row.cells.get(column) or "" for column in ("id", "call"))
                yield row, Identity(shown.get(id, id) or None, shown.get(call_id, call_id) or None)


@functools.lru_cache(1)
def _mention_of(caller: Caller) -> re.Pattern[str]:
    names = caller.call_ids | caller.ids | {each.rpartition("=")[2] for each in caller.meta_values}
    return re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, filter(None, names)))})(?![\w-])")
