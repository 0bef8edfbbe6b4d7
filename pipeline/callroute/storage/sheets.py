"""Writes the sheet in which an analyst labels the calls that `review` picked."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from callroute.errors import CallrouteError
from callroute.storage.atomic import check_writable, replacing
from callroute.storage.cells import guarded, visible

if TYPE_CHECKING:
    from callroute.evaluation.review import Pick

PICKED_AS = "picked as"
# Each heading, with its width in a workbook. The analyst fills in `route`, and may fill in `reference`.
COLUMNS = {
    "row": 6,
    "heard": 50,
    "route": 28,
    "suggested": 28,
    "confidence": 12,
    "other routes": 30,
    "also heard": 50,
    "reference": 30,
    PICKED_AS: 12,
    "id": 24,
    "call id": 18,
}
OUT_OF_SCOPE = "out_of_scope"

_TO_FILL = ("route", "reference")
_Row = list[str | float]


def check_sheet_path(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise CallrouteError(f"cannot write {path}: a sheet's name ends in .xlsx or .csv")
    if path.exists():
        raise CallrouteError(f"{path} already exists, and may hold labels; remove it, or choose another name")
    check_writable(path)


def write_sheet(path: Path, picks: Iterable["Pick"], routes: Sequence[str]) -> None:
    """A workbook offers `routes` in a list. Only its owner can read the file, as with a recording."""
    check_sheet_path(path)
    rows = [_row(number, pick) for number, pick in enumerate(picks, 1)]
    with replacing(path) as file:
        Path(file.name).chmod(0o600)
        if path.suffix.lower() == ".csv":
            _write_csv(file, rows)
        else:
            _write_workbook(file, rows, [*map(visible, routes), OUT_OF_SCOPE])


def _row(number: int, pick: "Pick") -> _Row:
    suggested, *others = list(map(visible, pick.routes)) or [""]
    cells: dict[str, str | float] = {
        "row": number,
        "heard": pick.heard,
        "suggested": suggested,
        "confidence": round(pick.confidence, 2),
        "other routes": " | ".join(others),
        "also heard": " | ".join(pick.also_heard),
        PICKED_AS: pick.picked_as,
        "id": visible(pick.id),
        "call id": visible(pick.call_id or ""),
    }
    return [cells.get(heading, "") for heading in COLUMNS]


def _write_csv(file: BinaryIO, rows: list[_Row]) -> None:
    text = io.StringIO()
    # Quoted, or a spreadsheet that also splits at semicolons would start a new cell inside the text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    file.write(text.getvalue().encode("utf-8-sig"))  # Excel takes CSV for UTF-8 only with the mark


def _write_workbook(file: BinaryIO, rows: list[_Row], routes: list[str]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet, choices = workbook.create_sheet("review"), workbook.create_sheet("routes")
    letters = {heading: get_column_letter(at) for at, heading in enumerate(COLUMNS, 1)}
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    shade = PatternFill("solid", fgColor="FFF8DC")

    def cell_of(value: str | float, *, to_fill: bool = False, heading: bool = False) -> Cell:
        cell = WriteOnlyCell(sheet, None if value == "" else value)
        cell.alignment = wrapped
        if isinstance(value, str):
            # Text now, and still text after it has been edited or copied.
            cell.data_type, cell.number_format = "s", "@"
        if to_fill:
            cell.fill = shade
        if heading:
            cell.font = bold
        return cell

    for heading, width in COLUMNS.items():
        sheet.column_dimensions[letters[heading]].width = width
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(COLUMNS))}{len(rows) + 1}"
    # It only offers: a new subject needs a new route.
    offer = DataValidation("list", f"routes!$A$1:$A${len(routes)}", allow_blank=True, showErrorMessage=False)
    offer.add(f"{letters['route']}2:{letters['route']}{len(rows) + 1}")
    sheet.data_validations.append(offer)
    sheet.append([cell_of(heading, heading=True) for heading in COLUMNS])
    for row in rows:
        sheet.append([cell_of(value, to_fill=at in _TO_FILL) for at, value in zip(COLUMNS, row, strict=True)])
    choices.sheet_state = "veryHidden"
    for route in routes:
        choices.append([cell_of(route)])
    workbook.save(file)
