"""Keeps ids, routes and callers' words as text in a spreadsheet, and finds them again when it comes back."""

import re

# A spreadsheet runs what opens with a sign, and turns "007", "12:30", "mar1" and "true" into values.
_VALUE = re.compile(r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*", re.I)
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]|^\s|\s$")


def visible(text: str) -> str:
    """The text, or its `repr` when a cell or a terminal could not show it as it is."""
    return repr(text) if _UNSHOWABLE.search(text) else text


def guarded(text: str) -> str:
    """For CSV, which has no types: an apostrophe before whatever could be taken for anything but text."""
    return f"'{text}" if text and (not text[0].isalpha() or _VALUE.fullmatch(text)) else text


def unguarded(cell: str) -> str:
    return cell[1:] if guarded(cell[1:]) == cell else cell
