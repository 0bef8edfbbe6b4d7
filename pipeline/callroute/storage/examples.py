"""Typed examples from a table: a request as someone wrote it, and its route."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec import UNSET, UnsetType

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.messages import Hypothesis, Utterance
from callroute.storage.lines import BadLine, Notify, id_at, name_of
from callroute.storage.tables import read_rows, spelling

TYPED = "typed"

TEXT_NAMES = ("text", "utterance", "query", "sentence", "example", "phrase", "request", "question")
ROUTE_NAMES = ("route", "intent", "intent name", "label", "category", "class")
ID_NAMES = ("id", "utterance id")

_OUT_OF_SCOPE = ("out_of_scope", "null")
_FORMULA_ERRORS = ("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NULL!", "#NUM!", "#SPILL!")


@dataclass(frozen=True)
class Columns:
    """The headings of a table's columns, where they are not the usual ones."""

    text: str | None = None
    route: str | None = None
    id: str | None = None

    def names(self, text_names: tuple[str, ...] = TEXT_NAMES) -> dict[str, tuple[str, ...]]:
        usual = {"text": text_names, "route": ROUTE_NAMES, "id": ID_NAMES}
        chosen = {spelling(getattr(self, column)) for column in self.named}
        return {
            column: (getattr(self, column),)
            if column in self.named
            else tuple(name for name in names if spelling(name) not in chosen)
            for column, names in usual.items()
        }

    @property
    def named(self) -> list[str]:
        return [column for column in ("text", "route", "id") if getattr(self, column)]


def route_of(cell: str) -> str | UnsetType | None:
    """A blank is no label, and `out_of_scope` is the null route. Raises `InvalidMessage`."""
    if cell in _FORMULA_ERRORS:
        raise InvalidMessage(f"the route is a formula's error, {cell}")
    if not cell:
        return UNSET
    return None if spelling(cell) in _OUT_OF_SCOPE else cell


def example(
    file: str, line: int, text: str, route: str, *, scored: bool, id: str = ""
) -> Utterance | BadLine:
    """With `scored`, the text is also the only hypothesis."""
    text = " ".join(text.split())
    try:
        heard = Utterance(id or id_at(file, line), [Hypothesis(text)], source=TYPED, reference=text)
        heard.route = route_of(route)
        checked = codec.decode_utterance(codec.encode(heard))
    except InvalidMessage as error:
        return BadLine(file, line, str(error))
    if not scored:
        checked.nbest = []
    return checked


def read_table(
    path: Path, columns: Columns, *, scored: bool, notify: Notify
) -> Iterator[Utterance | BadLine]:
    """A table that is only to be routed needs no route column."""
    required = dict.fromkeys(["text", *([] if scored else ["route"]), *columns.named])
    textless: list[int] = []
    unlabelled: list[int] = []
    for row in read_rows(path, columns.names(), list(required), notify):
        if isinstance(row, BadLine):
            yield row
        elif not row.cells["text"]:
            textless.append(row.line)
        else:
            route, id = row.cells.get("route", ""), row.cells.get("id", "")
            if not route and not scored:
                unlabelled.append(row.line)
            yield example(row.file, row.line, row.cells["text"], route, scored=scored, id=id)
    for lines, fate in ((textless, "left out for having no text"), (unlabelled, "with no route")):
        if lines:
            notify(f"{name_of(path)}: rows {fate}: {len(lines):,}, the first on line {lines[0]}.")
