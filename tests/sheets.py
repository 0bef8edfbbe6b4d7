"""Reads and fills in a review sheet, as an analyst would."""

import csv

import openpyxl


def rows_of(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    headings, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def fill(path, change, title=(), separator=","):
    """Saves the sheet again, with `change(row)`'s cells."""
    rows = [row | change(row) for row in rows_of(path)]
    table = [*title, list(rows[0]), *(list(row.values()) for row in rows)]
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(table)
        return
    workbook = openpyxl.load_workbook(path)
    workbook.active.delete_rows(1, len(table))
    for line, values in enumerate(table, 1):
        for column, value in enumerate(values, 1):
            if value is not None:
                workbook.active.cell(line, column, str(value)).data_type = "s"
    workbook.save(path)
