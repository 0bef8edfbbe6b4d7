"""Turns from a file of a recogniser's own output: one a document, or cut from a log of events."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from callroute import codec
from callroute.errors import CallrouteError, InvalidMessage
from callroute.messages import Utterance
from callroute.recognisers import Reader, kaldi
from callroute.recognisers.event_log import TurnCutter, TurnSegments
from callroute.recognisers.segments import Kind, unheard_speech
from callroute.storage.documents import Document
from callroute.storage.lines import BadLine, Batch, Notify, id_at, numbered_lines

Documents = Iterable[list[Document | BadLine]]


def turn_by_turn(blocks: Documents, reader: Reader, file: str, notify: Notify) -> Iterator[Batch]:
    hinted = False
    for block in blocks:
        batch: Batch = []
        for item in block:
            if isinstance(item, BadLine):
                batch.append(item)
                continue
            batch.append(turn := _turn(item, reader, file))
            if not hinted and (hint := _why_silent(turn, item, reader)):
                notify(f"{file}:{item.line} {hint}")
                hinted = True
        yield batch


def cut_at_pauses(blocks: Documents, reader: Reader, file: str, pause: float) -> Iterator[Batch]:
    cutter = TurnCutter(reader.channel, pause)
    starts: Counter[int] = Counter()

    def utterances(turns: list[TurnSegments]) -> Iterator[Utterance | BadLine]:
        for line, segments in turns:
            if line not in starts:
                starts.clear()
            starts[line] += 1
            id = id_at(file, line, starts[line])
            try:
                yield reader.turn(segments, id)
            except InvalidMessage as error:
                yield BadLine(file, line, str(error), id)

    for block in blocks:
        batch: Batch = []
        for document in block:
            if isinstance(document, BadLine):
                batch += [*utterances(cutter.abandon()), document]
                continue
            try:
                for segment in reader.segments(document.data):
                    batch += utterances(cutter.add(document.line, segment))
            except InvalidMessage as error:
                batch += [*utterances(cutter.abandon()), BadLine(file, document.line, str(error))]
        yield batch
    yield list(utterances(cutter.finish()))


@dataclass(frozen=True)
class KaldiCosts:
    """The tables of costs that `nbest-to-linear` writes beside the text."""

    language: Path
    acoustic: Path
    acoustic_scale: float = kaldi.ACOUSTIC_SCALE

    def added_to(self, blocks: Documents) -> Documents:
        language, acoustic = _by_utterance(self.language), _by_utterance(self.acoustic)

        def with_costs(document: Document) -> Document:
            if document.name not in language or document.name not in acoustic:
                raise CallrouteError(
                    f"the utterance on line {document.line} is missing from a table of costs"
                )
            tables = (document.data, language[document.name], acoustic[document.name])
            text, lm_cost, ac_cost = map(codec.as_text, tables)
            payload = kaldi.Tables(text, lm_cost, ac_cost, self.acoustic_scale)
            return document._replace(data=codec.encode(payload))

        for block in blocks:
            yield [each if isinstance(each, BadLine) else with_costs(each) for each in block]


def _by_utterance(path: Path) -> dict[bytes, bytes]:
    lines: dict[bytes, list[bytes]] = {}
    for _, line in numbered_lines(path):
        lines.setdefault(kaldi.utterance_of(line), []).append(line.rstrip())
    return {name: b"\n".join(group) for name, group in lines.items()}


def _turn(document: Document, reader: Reader, file: str) -> Utterance | BadLine:
    try:
        return reader.read(document.data, document.id_in(file))
    except InvalidMessage as error:
        return BadLine(file, document.line, str(error), error.id, error.call_id)


def _why_silent(turn: Utterance | BadLine, document: Document, reader: Reader) -> str | None:
    """A hint, where an option and not the caller may have left the turn without words."""
    if isinstance(turn, BadLine) or turn.nbest:
        return None
    try:
        segments = reader.segments(document.data)
    except InvalidMessage:
        return None
    if {segment.kind for segment in segments} == {Kind.PARTIAL}:
        return "holds only a partial result. For a log of events, add --events."
    return unheard_speech(segments, reader.channel)
