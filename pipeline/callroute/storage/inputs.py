"""Utterances from users' files, streamed and in order. A file's suffix says what kind it is."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from callroute.errors import InvalidMessage
from callroute.messages import DESCRIPTION, TYPED, Hypothesis, Utterance
from callroute.recognisers import Reader
from callroute.recognisers.event_log import PAUSE
from callroute.recognisers.reader import LINED_FORMATS, fields_of
from callroute.storage import dialogflow, payloads, rasa, recording
from callroute.storage.documents import Document, documents, is_whole_json
from callroute.storage.examples import Columns, read_table
from callroute.storage.labels import with_known_routes
from callroute.storage.lines import (
    BadLine,
    Batch,
    Block,
    Notify,
    in_batches,
    line_blocks,
    name_of,
    start_of,
)
from callroute.storage.payloads import KaldiCosts
from callroute.storage.review_sheets import FilledSheet, is_sheet
from callroute.storage.tables import is_table

__all__ = ["BadLine", "FileReader"]

Paths = Iterable[Path | str] | Path | str

OURS = Reader()

_BATCH = 256
_HINT = "for a recogniser's own output, add --from FORMAT"


def _say_nothing(notice: str) -> None:
    pass


@dataclass(frozen=True)
class FileReader:
    """How files are read. One that cannot be read at all raises `CallrouteError`; a bad line is a `BadLine`.

    `events` says that a recogniser's files are logs, to be cut into turns. `notify` hears of what was
    left out or chosen. `language` chooses among a Dialogflow agent's. With `notes_origin`, a recording's
    utterances say where it was made, so that `replay` can still refuse to send them back there.

    A review sheet among the files holds no utterance of its own: its labels are joined to the others'.

    A typed example has a `reference` and no `nbest`, as training wants it.
    Whatever scores utterances passes `score_typed=True`, which makes the text its only hypothesis,
    and leaves out routes' descriptions.
    """

    reader: Reader = OURS
    columns: Columns = Columns()  # noqa: RUF009
    events: bool = False
    pause: float = PAUSE
    kaldi_costs: KaldiCosts | None = None
    notify: Notify = _say_nothing
    language: str | None = None
    notes_origin: bool = False

    def read(self, paths: Paths, *, score_typed: bool = False) -> Iterator[Utterance | BadLine]:
        return chain.from_iterable(self.read_batches(paths, score_typed=score_typed))

    def read_batches(self, paths: Paths, *, score_typed: bool = False) -> Iterator[Batch]:
        """Batches, never empty, of about a megabyte of input or whatever a pipe has brought so far."""
        files = _listed(paths)
        sheets = {path: FilledSheet(path, self.notify) for path in files if is_sheet(path)}
        for path in [path for path in files if path not in sheets]:
            batch = None
            for batch in filter(None, self._batches(path, score_typed, files)):
                for sheet in sheets.values():
                    batch = [item if isinstance(item, BadLine) else sheet.join(item) for item in batch]
                yield batch
            if batch is None:
                self.notify(f"{name_of(path)} holds no utterance.")
        for sheet in sheets.values():
            sheet.check_joined()

    def language_of(self, paths: Paths) -> str | None:
        """The language asked for, or else that which a Dialogflow agent or a Rasa project says it is in."""
        stated = (
            dialogflow.default_language(path) if dialogflow.is_export(path) else rasa.project_language(path)
            for path in _listed(paths)
        )
        return self.language or next(filter(None, stated), None)

    def _batches(self, path: Path, score_typed: bool, all_files: list[Path]) -> Iterator[Batch]:
        if recording.is_recording(path):
            # Whatever scores calls has a model, and judges for itself a label that is still unknown.
            others = self._routes_in(all_files)
            calls = with_known_routes(path, others, self.notify, keep_unknown=score_typed)
            if self.notes_origin:
                places = recording.read_origin(path).places
                calls = (replace(call, recorded_from=places) for call in calls)
            return in_batches(calls, _BATCH)
        if (examples := self._typed_examples(path, score_typed)) is not None:
            if score_typed:
                examples = (as_scored(each) if isinstance(each, Utterance) else each for each in examples)
            return in_batches(examples, _BATCH)
        return self._payloads(path) if self.reader.format else self._messages(path, score_typed)

    def _routes_in(self, files: list[Path]) -> Iterator[str]:
        """The routes that people have written in these files, but for a pipe, which is read only once."""
        quiet = dataclasses.replace(self, notify=_say_nothing)
        for path in files:
            if is_sheet(path):
                labelled: Iterable[object] = FilledSheet(path, _say_nothing).by_id.values()
            elif (path.is_file() or path.is_dir()) and not recording.is_recording(path):
                labelled = quiet.read(path)
            else:
                continue
            yield from filter(None, (getattr(each, "route", None) for each in labelled))

    def _typed_examples(self, path: Path, score_typed: bool) -> Iterator[Utterance | BadLine] | None:
        if dialogflow.is_export(path):
            return dialogflow.read_export(path, self.language, self.notify)
        if path.is_dir():
            return rasa.read_project(path)
        if is_table(path) or (self.reader.format is None and _is_tab_delimited_text(path)):
            return read_table(path, self.columns, scored=score_typed, notify=self.notify)
        return rasa.read_file(path) if rasa.is_rasa_file(path) else None

    def _payloads(self, path: Path) -> Iterator[Batch]:
        file = name_of(path)
        found: payloads.Documents = documents(line_blocks(path), self.reader.format, file)
        if self.kaldi_costs:
            found = self.kaldi_costs.added_to(found)
        if self.events and self.reader.format not in (*LINED_FORMATS, "nlsml"):
            return payloads.cut_at_pauses(found, self.reader, file, self.pause)
        return payloads.turn_by_turn(found, self.reader, file, self.notify)

    def _messages(self, path: Path, score_typed: bool) -> Iterator[Batch]:
        file, blocks = name_of(path), line_blocks(path)
        message = functools.partial(self._message, file=file, score_typed=score_typed)
        first = next(blocks, (1, []))
        if _is_pretty_printed(first):
            for found in documents(chain([first], blocks), None, file):
                yield [message(each) if isinstance(each, Document) else each for each in found]
            return
        read = self.reader.read
        for block in chain([first], blocks):
            if isinstance(block, BadLine):
                yield [block]
                continue
            batch: Batch = []
            for number, line in enumerate(block[1], block[0]):
                try:
                    utterance = read(line)
                except InvalidMessage:
                    utterance = None
                if utterance and utterance.nbest:
                    batch.append(utterance)
                elif line.strip() and not (score_typed and utterance and utterance.source == DESCRIPTION):
                    batch.append(message(Document(number, line)))
            yield batch

    def _message(self, document: Document, file: str, score_typed: bool) -> Utterance | BadLine:
        """The careful way, for whatever is not plainly a message with hypotheses."""
        line, place = document.line, document.id_in(file)
        try:
            utterance = self.reader.read(document.data, place)
        except InvalidMessage as error:
            return BadLine(file, line, str(error), None if error.id == place else error.id, error.call_id)
        fields = fields_of(document.data)
        id = utterance.id if "id" in fields else None
        # A labelled example needs no id of its own, since nobody waits for its decision.
        if id is None and utterance.route is UNSET and utterance.reference is None:
            return BadLine(file, line, f"the message has no `id`; {_HINT}", None, utterance.call_id)
        if score_typed and is_typed(fields):
            utterance.source = TYPED
        return as_scored(utterance) if score_typed else utterance


def is_typed(fields: Set[str]) -> bool:
    """Whether a message with these fields is a typed example. A recogniser's would have an id."""
    return "reference" in fields and fields.isdisjoint(("id", "nbest", "payload"))


def as_scored(utterance: Utterance) -> Utterance:
    """A typed example with its text as its only hypothesis; any other utterance as it is."""
    if utterance.source == TYPED and not utterance.nbest and utterance.reference:
        return replace(utterance, nbest=[Hypothesis(utterance.reference)])
    return utterance


def _listed(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, Path | str) else paths))


def _is_tab_delimited_text(path: Path) -> bool:
    """Spreadsheets save that as `.txt`, and people may name JSON Lines so too."""
    if path.suffix.lower() != ".txt" or not path.is_file():
        return False
    start = start_of(path, 1024).lstrip()
    return bool(start) and not start.startswith(b"{")


def _is_pretty_printed(block: Block) -> bool:
    lines = [] if isinstance(block, BadLine) else block[1]
    first = next(filter(bytes.strip, lines), b"{}")
    return first.lstrip().startswith((b"{", b"[")) and not is_whole_json(first)
