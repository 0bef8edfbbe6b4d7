"""Rows of a CSV, TSV or xlsx file, under a header that is found wherever a spreadsheet left it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from callroute import limits
from callroute.errors import CallrouteError
from callroute.storage.lines import BadLine, Notify, name_of, opened, suffix_of

HEADER_WITHIN = 100
WORKBOOK_BYTES = 500_000_000
SHEET_ROWS = 1_048_576

_SEPARATORS = ",\t;|"
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")

Names = Mapping[str, Sequence[str]]


class NoHeader(CallrouteError):
    """A table that lacks the columns that were asked for."""


class _Cells(NamedTuple):
    """A row as it stands. A quoted cell can spread it over several lines."""

    lines: range
    cells: list[str]


@dataclass(frozen=True)
class Row:
    """`cells` holds the wanted columns that the table has, stripped. `file` names a workbook's sheet too."""

    file: str
    lines: range
    cells: dict[str, str]
    header: list[str]
    all_cells: list[str]

    @property
    def line(self) -> int:
        return self.lines.start

    @property
    def whole(self) -> dict[str, str]:
        return dict(zip(self.header, self.all_cells, strict=False))


def is_workbook(path: Path) -> bool:
    return suffix_of(path) in _WORKBOOKS


def is_table(path: Path) -> bool:
    return suffix_of(path) in (".csv", ".tsv", ".tab", *_WORKBOOKS, *_OTHER_WORKBOOKS)


def read_rows(
    path: Path,
    names: Names,
    required: Sequence[str],
    notify: Notify = lambda _: None,
    stand_ins: Mapping[str, str] | None = None,
) -> Iterator[Row | BadLine]:
    """The rows that are not empty. `names` gives each wanted column's possible headings, preferred first.

    Raises `NoHeader` when no row near the top has a heading for each of the `required` columns,
    or for the column that `stand_ins` allows in its place.
    """
    finder = _HeaderFinder(names, required, stand_ins or {}, notify)
    if suffix_of(path) in _OTHER_WORKBOOKS:
        raise CallrouteError(f"{path}: this kind of workbook cannot be read; save it as .xlsx or CSV")
    return _workbook_rows(path, finder) if is_workbook(path) else _text_rows(path, finder)


def spelling(name: str) -> str:
    """The same for `Out of scope` and `out_of_scope`."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


class _HeaderFinder:
    def __init__(
        self, names: Names, required: Sequence[str], stand_ins: Mapping[str, str], notify: Notify
    ) -> None:
        self._names = names
        self._required = required
        self._stand_ins = stand_ins
        self.notify = notify

    def best(self, top: Iterable[_Cells | BadLine]) -> tuple[int, int]:
        """How many wanted columns the likeliest header names, 0 for none, and its line."""
        best = (0, 0)
        for row in top:
            if not isinstance(row, BadLine):
                found = self._matches(row.cells)
                if len(found) > best[0] and all(
                    column in found or self._stand_ins.get(column) in found for column in self._required
                ):
                    best = (len(found), row.lines.start)
        return best

    def rows(
        self, file: str, rows: Iterator[_Cells | BadLine], header_line: int, ragged: bool
    ) -> Iterator[Row | BadLine]:
        """`ragged` allows cells past the header's last, which in a text file betray a missing quote."""
        header = next(row.cells for row in rows if isinstance(row, _Cells) and header_line in row.lines)
        places = self._places(f"{file}:{header_line}", header)
        for row in rows:
            if isinstance(row, BadLine):
                yield row
                continue
            lines, cells = row
            if not any(cells) or cells == header:
                continue
            if not ragged and any(cells[len(header) :]):
                cause = "more cells than the header has: put text with a separator in quotes"
                yield BadLine(file, lines.start, cause)
            else:
                wanted = {name: cells[at] if at < len(cells) else "" for name, at in places.items()}
                yield Row(file, lines, wanted, header, cells)

    def missing(self, file: str) -> NoHeader:
        wanted = " and ".join(
            f"the {name} column ({', '.join(self._names[name])})" for name in self._required
        )
        flags = " and ".join(f"--{name}-column" for name in self._required)
        return NoHeader(
            f"{file}: no header in the first {HEADER_WITHIN} rows names {wanted}. Add one, or use {flags}."
        )

    def _matches(self, cells: list[str]) -> dict[str, list[int]]:
        spelt = [spelling(cell) if len(cell) <= limits.NAME_CHARACTERS else "" for cell in cells]
        matches = {
            column: [at for name in map(spelling, names) for at, cell in enumerate(spelt) if cell == name]
            for column, names in self._names.items()
        }
        return {column: places for column, places in matches.items() if places}

    def _places(self, place: str, header: list[str]) -> dict[str, int]:
        matches = self._matches(header)
        for column, (first, *others) in matches.items():
            if others and spelling(header[others[0]]) == spelling(header[first]):
                raise CallrouteError(f"{place}: two columns are headed {header[first]!r}; rename one")
            if others:
                self.notify(
                    f"{place}: the {column} is read from {header[first]!r}, not {header[others[0]]!r}."
                )
        used = {places[0] for places in matches.values()}
        unread = [heading for at, heading in enumerate(header) if heading and at not in used]
        for column in self._stand_ins.keys() - matches.keys() if unread else ():
            self.notify(
                f"{place}: there is no {column} column. If {unread[0]!r} is one, use --{column}-column."
            )
        return {column: places[0] for column, places in matches.items()}


def _text_rows(path: Path, finder: _HeaderFinder) -> Iterator[Row | BadLine]:
    file = name_of(path)
    with opened(path) as binary:
        lines = _lines(io.TextIOWrapper(cast(IO[bytes], binary), "utf-8-sig", newline=""), file)
        top = list(islice(lines, HEADER_WITHIN))
        # The separator is the one under which the header makes most sense.
        separators = _SEPARATORS if suffix_of(path) == ".csv" else "\t" + _SEPARATORS
        headers = {separator: finder.best(_split(top, separator, file)) for separator in separators}
        separator = max(headers, key=lambda each: headers[each][0])
        if not headers[separator][0]:
            raise finder.missing(file)
        rows = _split(chain(top, lines), separator, file)
        yield from finder.rows(file, rows, headers[separator][1], ragged=False)


def _lines(text: io.TextIOWrapper, file: str) -> Iterator[str]:
    try:
        while line := text.readline(limits.MESSAGE_BYTES):
            if len(line) == limits.MESSAGE_BYTES:
                raise CallrouteError(f"{file}: a line is over the limit of {len(line):,} characters")
            yield line
    except UnicodeError:
        raise CallrouteError(f'{file} is not UTF-8: save it as "CSV UTF-8" or as .xlsx') from None


def _split(lines: Iterable[str], separator: str, file: str) -> Iterator[_Cells | BadLine]:
    # Strict, or one unclosed quote would silently swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
            yield _Cells(range(first, reader.line_num + 1), cells)
        except StopIteration:
            return
        except csv.Error:
            reach = f", which takes in the lines up to {reader.line_num}" if reader.line_num > first else ""
            yield BadLine(file, first, f"a quote is unclosed or misplaced, or a cell is far too long{reach}")


@contextmanager
def workbook_of(path: Path, *, read_only: bool = True) -> Iterator[Any]:
    """An openpyxl workbook, with the values of its formulas."""
    import openpyxl

    file = name_of(path)
    with opened(path) as binary:
        if _explained(file, lambda: _unpacked_size(binary)) > WORKBOOK_BYTES:
            raise CallrouteError(f"{file} unpacks to more than the limit of {WORKBOOK_BYTES:,} bytes")
        has_macros = not read_only and suffix_of(path) == ".xlsm"
        yield _explained(file, lambda: openpyxl.load_workbook(binary, read_only, has_macros, data_only=True))


def named_sheets(workbook: Any, file: str) -> dict[str, Any]:
    sheets = workbook.worksheets
    return {file if len(sheets) == 1 else f"{file}[{sheet.title}]": sheet for sheet in sheets}


def _workbook_rows(path: Path, finder: _HeaderFinder) -> Iterator[Row | BadLine]:
    """Every visible sheet that has the header."""
    file, skipped, found = name_of(path), [], False
    with workbook_of(path) as workbook:
        for name, sheet in named_sheets(workbook, file).items():
            rows = (_Cells(range(line, line + 1), cells) for line, cells in sheet_cells(sheet, file))
            top = list(islice(rows, HEADER_WITHIN))
            columns, line = finder.best(top)
            if columns and sheet.sheet_state == "visible":
                found = True
                yield from finder.rows(name, chain(top, rows), line, ragged=True)
            # A "very hidden" sheet is a program's, such as the list behind a drop-down.
            elif sheet.sheet_state != "veryHidden" and any(any(cells) for _, cells in top):
                skipped.append(repr(sheet.title))
    if not found:
        raise finder.missing(file)
    if skipped:
        finder.notify(
            f"{file}: left out the sheets that are hidden or lack the header: {', '.join(skipped)}."
        )


def _unpacked_size(binary: io.BufferedIOBase) -> int:
    return sum(member.file_size for member in zipfile.ZipFile(binary).infolist())


def sheet_cells(sheet: Any, file: str) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged down several rows, as a route beside its examples, counts in each of them."""
    sheet.reset_dimensions()  # some writers state them wrongly, which would hide rows
    merged = _explained(file, lambda: _merged_cells(sheet))
    carried: dict[int, tuple[str, int]] = {}  # by column: the value, and the last line that it covers
    rows = enumerate(islice(sheet.iter_rows(values_only=True), SHEET_ROWS), 1)
    while some := _explained(file, lambda: list(islice(rows, HEADER_WITHIN))):
        for line, values in some:
            cells = dict(enumerate(map(_as_shown, values)))
            if any(cells.values()):
                carried = {at: (value, last) for at, (value, last) in carried.items() if line <= last}
                cells |= {at: value for at, (value, _) in carried.items()}
                carried |= {at: (cells[at], merged[line, at]) for at in cells if (line, at) in merged}
            yield line, [cells.get(at, "") for at in range(max(cells, default=-1) + 1)]


def _merged_cells(sheet: Any) -> dict[tuple[int, int], int]:
    """The last line of each merged cell, by its first line and column. A read-only sheet does not say."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.worksheet.cell_range import CellRange

    merged = {}
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                cells = CellRange(element.get("ref"))
                merged[cells.min_row, cells.min_col - 1] = cells.max_row
            element.clear()
    return merged


def _as_shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def _explained(file: str, action: Callable[[], Any]) -> Any:
    """Openpyxl raises whatever its parsers do, and warns of each style that it does not know."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return action()
    except Exception:
        raise CallrouteError(f"{file} is damaged, protected by a password, or not an xlsx workbook") from None
