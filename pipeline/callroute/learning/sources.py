"""What the files given to `learn` and `discover` hold: examples, recorded calls and filled sheets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from callroute.errors import CallrouteError
from callroute.messages import Utterance
from callroute.router import Router
from callroute.storage.inputs import BadLine, FileReader
from callroute.storage.recording import is_recording, read_turns
from callroute.storage.review_sheets import FilledSheet, is_sheet
from callroute.training.answers import RecordedTurn, Request, requests_of

_BATCH = 512


class Sources:
    """Reads the files once. `examples` is complete when `requests` has been read to its end.

    A line that cannot be read raises `CallrouteError`, since a model is not made from part of its files.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        files: FileReader,
        router: Router,
        is_erased: Callable[[Utterance], bool] = lambda _: False,
    ) -> None:
        self.examples: list[Utterance] = []
        self._sheets = {path: FilledSheet(path, files.notify) for path in paths if is_sheet(path)}
        self._paths = [path for path in paths if path not in self._sheets]
        self._files, self._router, self._is_erased = files, router, is_erased

    def requests(self, live: Iterable[RecordedTurn] = ()) -> Iterator[Request]:
        """Those of the files, and then of the `live` turns. A sheet's label outranks every other."""
        turns = chain.from_iterable(self._decided(self._turns(path)) for path in self._paths)
        for request in requests_of(chain(turns, live)):
            labelled = self._joined(request.utterance)
            if labelled.route is not UNSET:
                request.opening &= request.known or not labelled.picked
                request.route, request.by = labelled.route, "analyst"
                # As an example it still teaches when the request is no longer among the recent ones.
                self.examples.append(replace(labelled, context=None, picked=True))
            request.utterance = replace(labelled, route=UNSET, picked=False)
            yield request

    def check_sheets(self) -> None:
        """Once the requests have been read, tell of filled rows that matched no call."""
        for sheet in self._sheets.values():
            sheet.check_joined()

    def _turns(self, path: Path) -> Iterator[RecordedTurn]:
        if is_recording(path):
            yield from (turn for turn in read_turns(path) if not self._is_erased(turn.utterance))
            return
        for item in self._files.read([path]):
            if isinstance(item, BadLine):
                raise CallrouteError(str(item))
            if self._is_erased(item):
                continue
            said = self._joined(item)
            if said.context or (said.route is UNSET and said.nbest):
                yield RecordedTurn(0.0, replace(said, route=UNSET), None)
            elif said.route is not UNSET:
                self.examples.append(said)

    def _decided(self, turns: Iterator[RecordedTurn]) -> Iterator[RecordedTurn]:
        """Utterances that come without a decision get the one that the old model makes."""
        while batch := list(islice(turns, _BATCH)):
            undecided = [turn for turn in batch if turn.decision is None]
            decisions = self._router.decide([turn.utterance for turn in undecided])
            for turn, decision in zip(undecided, decisions, strict=True):
                turn.decision = decision
            yield from batch

    def _joined(self, utterance: Utterance) -> Utterance:
        for sheet in self._sheets.values():
            utterance = sheet.join(utterance)
        return utterance
