"""Labels kept apart from their utterances, in a table, in JSON Lines or as a recording's outcomes."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from callroute import codec
from callroute.errors import CallrouteError, InvalidMessage
from callroute.evaluation.route_names import RouteNames
from callroute.messages import Id, Name, Text, Utterance
from callroute.storage.examples import OUT_OF_SCOPE, Columns, route_of
from callroute.storage.lines import BadLine, Notify, name_of, numbered_lines
from callroute.storage.recording import Recording
from callroute.storage.tables import is_table, read_rows, spelling

# Not `text`: beside an id, that is as often what the recogniser heard as what was said.
REFERENCE_NAMES = ("reference", "transcript", "transcription")
USUAL_COLUMNS = Columns()

_NAMES_SHOWN = 5


class Label(Struct):
    """`extras` holds the cells of whichever further columns were asked for."""

    id: Id
    route: Name | UnsetType | None = UNSET
    reference: Text | None = None
    extras: dict[str, str] = {}


class Labels:
    """A file's labels, by id. A bad row, or two that disagree, raises `CallrouteError`."""

    def __init__(
        self,
        path: Path,
        columns: Columns = USUAL_COLUMNS,
        extras: Sequence[str] = (),
        notify: Notify = lambda _: None,
    ) -> None:
        self.by_id: dict[str, Label] = {}
        self._joined: dict[str, str] = {}
        for place, label in (
            _from_table(path, columns, extras, notify) if is_table(path) else _from_lines(path)
        ):
            if self.by_id.setdefault(label.id, label) != label:
                raise CallrouteError(f"{place}: an earlier row labels {label.id!r} differently")
        if all(label.route is UNSET and label.reference is None for label in self.by_id.values()):
            notify(f"{name_of(path)} holds no route and no reference.")

    def find(self, id: str) -> Label | None:
        """`calls/17.json:1` answers to `17.json:1`, and as its file's first turn to `17.json` and `17`."""
        file, _, line = id.rpartition(":")
        names = [id]
        if line.isdecimal() and (path := PurePath(file)).suffix:
            names += [f"{path.name}:{line}", *([file, path.name, path.stem] if line == "1" else [])]
        return next((self.by_id[name] for name in names if name in self.by_id), None)

    def join(self, utterance: Utterance) -> Utterance:
        """The utterance with its label, which takes the place of any that it had."""
        label = self.find(utterance.id)
        if label is None:
            return utterance
        if (first := self._joined.setdefault(label.id, utterance.id)) != utterance.id:
            raise CallrouteError(
                f"the label {label.id!r} fits both {first!r} and {utterance.id!r}: write its id in full"
            )
        return replace(
            utterance,
            route=utterance.route if label.route is UNSET else label.route,
            reference=utterance.reference if label.reference is None else label.reference,
        )

    @property
    def unused(self) -> list[str]:
        """The ids that no utterance has been joined to."""
        return [id for id in self.by_id if id not in self._joined]


def with_known_routes(
    path: Path, other_routes: Iterable[str], notify: Notify, *, keep_unknown: bool
) -> Iterator[Utterance]:
    """A recording's utterances, each outcome's name matched to a route by case, spacing or destination.

    The routes are those that its decisions name, and `other_routes`. A name that fits none is reported and
    is no label, lest a typing slip become a route. A recording without decisions has nothing to go by.
    """
    unknown: Counter[str] = Counter()
    with Recording(path) as recording:
        names = functools.cache(lambda: _route_names(recording, other_routes))
        for _, utterance in recording.timed_utterances():
            if isinstance(name := utterance.route, str) and (known := names()):
                if route := known.route(name):
                    utterance.route = route
                elif spelling(name) == OUT_OF_SCOPE:
                    utterance.route = None
                elif not keep_unknown:
                    unknown[name] += 1
                    utterance.route = UNSET
            yield utterance
    if unknown:
        listed = ", ".join(repr(name) for name, _ in unknown.most_common(_NAMES_SHOWN))
        notify(
            f"{name_of(path)}: {unknown.total():,} calls are left unlabelled, because their outcome names "
            f"no one route: {listed}. To add a route, give an example of it in another file."
        )


def _route_names(recording: Recording, other_routes: Iterable[str]) -> RouteNames | None:
    routes: set[str] = set()
    destinations = {}
    for decision in recording.decisions():
        routes.update(rival.route for rival in decision.alternatives)
        if decision.route and not decision.rule:
            routes.add(decision.route)
            if decision.destination and decision.action == "accept":
                destinations[decision.route] = decision.destination
    return RouteNames([*sorted(routes), *other_routes], destinations) if routes else None


def _from_table(
    path: Path, columns: Columns, extras: Sequence[str], notify: Notify
) -> Iterator[tuple[str, Label]]:
    names = {**columns.names(REFERENCE_NAMES), **{name: (name,) for name in extras}}
    del names["description"]
    for row in read_rows(path, names, list(dict.fromkeys(["id", *columns.named])), notify):
        if isinstance(row, BadLine):
            raise CallrouteError(str(row))
        cells, place = row.cells, f"{row.file}:{row.line}"
        try:
            if not cells["id"]:
                raise InvalidMessage("the row has no id")
            label = Label(cells["id"], route_of(cells.get("route", "")), cells.get("text") or None)
            label.extras = {name: cells[name] for name in extras if name in cells}
            yield place, codec.decode(codec.encode(label), Label)
        except InvalidMessage as error:
            raise CallrouteError(f"{place}: {error}") from None


def _from_lines(path: Path) -> Iterator[tuple[str, Label]]:
    for number, line in numbered_lines(path):
        place = f"{name_of(path)}:{number}"
        try:
            yield place, codec.decode(line, Label)
        except InvalidMessage as error:
            raise CallrouteError(f"{place}: {error}") from None
