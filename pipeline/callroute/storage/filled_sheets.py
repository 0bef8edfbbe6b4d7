"""Reads a review sheet that an analyst has filled in, and joins its labels to their calls."""

from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from callroute.errors import CallrouteError
from callroute.messages import Utterance
from callroute.storage.cells import guarded, unguarded, visible
from callroute.storage.labels import Label, Labels
from callroute.storage.lines import Notify, name_of
from callroute.storage.sheets import PICKED_AS
from callroute.storage.tables import is_table, read_rows


def is_sheet(path: Path) -> bool:
    """Whether it is a table with a review sheet's mark. A pipe is never read from."""
    if not (is_table(path) and path.is_file()):
        return False
    try:
        next(read_rows(path, {PICKED_AS: [PICKED_AS]}, [PICKED_AS]), None)
    except CallrouteError:
        return False  # whatever then reads the file meets the fault, if it is one, and names it
    return True


class FilledSheet(Labels):
    """A row that is left blank changes nothing. Every row that is not marked `random` counts as picked."""

    def __init__(self, path: Path, notify: Notify) -> None:
        super().__init__(path, extras=[PICKED_AS], notify=notify)
        self._name, self._notify = name_of(path), notify
        drawn = [label for label in self.by_id.values() if _is_random(label)]
        self.by_id = {
            id: replace(label, route=unguarded(label.route)) if label.route else label
            for id, label in self.by_id.items()
            if label.route is not UNSET or label.reference is not None
        }
        blank = sum(label.route is UNSET for label in drawn)
        if 0 < blank < len(drawn):
            notify(
                f"{self._name}: {blank:,} of the {len(drawn):,} random rows have no route. "
                "If those are the hard ones, the rest will flatter the model."
            )

    def find(self, id: str) -> Label | None:
        return self.by_id.get(guarded(visible(id))) or self.by_id.get(visible(id))

    def join(self, utterance: Utterance) -> Utterance:
        label = self.find(utterance.id)
        return replace(super().join(utterance), picked=not _is_random(label)) if label else utterance

    def check_joined(self) -> None:
        """Once every call has been offered, tell of the labels that found none."""
        if unused := self.unused:
            stray = f"{len(unused):,} filled rows, such as {unused[0]!r}, match no call"
            if len(unused) == len(self.by_id):
                raise CallrouteError(
                    f"{self._name}: all {stray}. Give it with the calls that it was made from."
                )
            self._notify(f"{self._name}: {stray}.")


def _is_random(label: Label) -> bool:
    return label.extras.get(PICKED_AS, "").casefold() == "random"
