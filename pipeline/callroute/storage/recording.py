"""Recorded traffic: utterances with their frames, decisions and outcomes, in one file.

Messages are written as they come, in any order and with any repeats. They are joined when the file is
opened, through an index on disk, so that neither side's memory grows with the recording.
"""

import logging
import math
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self, TypeVar

import msgspec
from msgspec.structs import replace

from callroute import codec
from callroute.errors import CallrouteError
from callroute.language.normalising import normalise
from callroute.messages import Decision, Frames, FramesMessage, Outcome, Utterance
from callroute.storage import recording_file
from callroute.storage.atomic import DiskFull, cannot_write, claim, create, is_out_of_room, replacing
from callroute.storage.recording_file import END, MAGIC, Kind, Origin
from callroute.storage.recording_index import Positions, RecordingIndex
from callroute.training.answers import RecordedTurn

Message = TypeVar("Message")

log = logging.getLogger(__name__)

_KINDS = {
    Utterance: Kind.UTTERANCE,
    FramesMessage: Kind.FRAMES,
    Decision: Kind.DECISION,
    Outcome: Kind.OUTCOME,
}
_REPLAYED, _LIVE = 0, 1


class Counts(NamedTuple):
    """How many utterances there are, and how many of them have each of the rest."""

    utterances: int
    frames: int
    decisions: int
    outcomes: int
    replayed: int


class Recording:
    """An open recording, as a context manager. Each id comes once, in order of arrival.

    One that was cut short gives what it holds. A damaged one gives what precedes the damage, then raises.
    """

    def __init__(self, path: Path | str, *, warn: bool = True) -> None:
        self.path = Path(path)
        self.is_finished = False
        self._is_damaged = False
        with ExitStack() as resources:
            self._file = resources.enter_context(self.path.open("rb"))
            self.origin = recording_file.read_preamble(self._file, self.path)
            self._index = resources.enter_context(closing(RecordingIndex()))
            try:
                self._build_index(warn)
            except sqlite3.OperationalError as error:
                raise DiskFull(f"cannot index {self.path} in the temporary folder: {error}") from None
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def turns(self) -> Iterator[RecordedTurn]:
        """Each utterance, with its frames inline, beside its own decision and outcome."""
        for turn in self._in_order():
            yield RecordedTurn(
                turn.milliseconds / 1000,
                self._utterance(turn),
                None if turn.decision is None else self._read(turn.decision, Decision),
                None if turn.outcome is None else self._read(turn.outcome, Outcome),
                replayed=turn.rank == _REPLAYED,
            )

    def timed_utterances(self) -> Iterator[tuple[float, Utterance]]:
        """Each utterance with the Unix time of its arrival, its frames inline and its outcome as `route`.

        An outcome of a later turn also labels the request that opened its conversation.
        """
        self._find_openings()
        for turn in self._in_order():
            utterance = self._utterance(turn)
            if (outcome := self._index.label_of(turn)) is not None:
                utterance.route = self._read(outcome, Outcome).route
            yield turn.milliseconds / 1000, utterance

    def undecided(self) -> set[str]:
        """The ids of the utterances that have no decision."""
        return self._index.unpaired(Kind.UTTERANCE, Kind.DECISION, -math.inf, math.inf)

    def unheard(self, since: float, until: float) -> set[str]:
        """The ids of the decisions, made between these Unix times, that have no utterance."""
        return self._index.unpaired(Kind.DECISION, Kind.UTTERANCE, since, until)

    def decisions(self) -> Iterator[Decision]:
        return (self._read(turn.decision, Decision) for turn in self._in_order() if turn.decision is not None)

    def copy_in_order(self, target: BinaryIO) -> Counts:
        """Write a finished recording with no repeats, and no message whose utterance is missing."""
        target.write(recording_file.preamble(self.origin))
        utterances = frames = decisions = outcomes = replayed = 0
        for turn in self._in_order():
            # The utterance goes last, so that a copy cut short never holds one without the rest.
            for position in (turn.frames, turn.decision, turn.outcome, turn.utterance):
                if position is not None:
                    target.write(self._under_its_turn(position, turn))
            utterances += 1
            frames += turn.frames is not None
            decisions += turn.decision is not None
            outcomes += turn.outcome is not None
            replayed += turn.rank == _REPLAYED
        target.write(END)
        return Counts(utterances, frames, decisions, outcomes, replayed)

    def _build_index(self, warn: bool) -> None:
        self._index.add(recording_file.scan(self._file))
        if self._index.position_of_any(Kind.CALL_OUTCOME):
            turns = self._index.turns()
            self._index.attach_call_outcomes((at, self._read(at.utterance, Utterance)) for at in turns)
        last = self._file.seek(-len(END), os.SEEK_END)
        has_end = self._file.read() == END
        self.is_finished = has_end and self._index.position_of_any(Kind.END) == last
        self._is_damaged = has_end and not self.is_finished
        if not has_end and warn:
            log.warning("%s was cut short or is still being written; reading what it holds", self.path)

    def _under_its_turn(self, position: int, turn: Positions) -> bytes:
        """An entry's bytes. A call's outcome becomes its turn's, which every release can read."""
        packed = self._packed(position)
        entry = recording_file.entry_of(packed, position)
        if entry.kind != Kind.CALL_OUTCOME:
            return packed
        outcome = replace(self._read(position, Outcome), id=self._read(turn.utterance, Utterance).id)
        return recording_file.pack(
            Kind.OUTCOME, outcome.key, entry.rank, entry.milliseconds, codec.encode(outcome)
        )

    def _utterance(self, turn: Positions) -> Utterance:
        utterance = self._read(turn.utterance, Utterance)
        if turn.frames is not None and utterance.frames_follow and utterance.frames is None:
            utterance.frames = self._read(turn.frames, Frames)
        utterance.frames_follow = False
        return utterance

    def _find_openings(self) -> None:
        """An IVR reports on the turn that transferred, which may be a bare yes.

        Were its opening left unlabelled, only requests accepted at once would be, and flatter any model.
        """
        answered: dict[str, tuple[int, int]] = {}  # by call: an outcome's authority and position
        for turn in self._index.turns(latest_first=True):
            if turn.outcome is None and not answered:
                continue
            said = self._read(turn.utterance, Utterance)
            if said.call_id is None:
                continue
            found = [answered.pop(said.call_id)] if said.call_id in answered else []
            if turn.outcome is not None and (found or said.context):
                found.append((self._read(turn.outcome, Outcome).authority, turn.outcome))
            if found:
                best = max(found, key=itemgetter(0))
                if said.context:
                    answered[said.call_id] = best
                elif self._is_request(turn, said):
                    self._index.label_opening(turn, best[1])

    def _is_request(self, turn: Positions, said: Utterance) -> bool:
        """Silence is none, and neither is a greeting, a denial or another act."""
        has_words = any(normalise(hypothesis.text) for hypothesis in said.nbest)
        return has_words and (turn.decision is None or self._read(turn.decision, Decision).act is None)

    def _in_order(self) -> Iterator[Positions]:
        yield from self._index.turns()
        if self._is_damaged:
            raise CallrouteError(f"{self.path} is damaged; only what precedes the damage could be read")

    def _packed(self, position: int) -> bytes:
        packed = recording_file.read_packed(self._file, position)
        if packed is None:
            raise CallrouteError(f"{self.path} changed while it was being read")
        return packed

    def _read(self, position: int, kind: type[Message]) -> Message:
        try:
            return msgspec.json.decode(recording_file.unpack(self._packed(position)), type=kind)
        except (ValueError, RecursionError, zlib.error) as error:
            raise CallrouteError(
                f"{self.path} is damaged at byte {position}: {codec.describe(error)}"
            ) from None


class Writer:
    """Writes a new recording, as a context manager. Whatever has been flushed survives a crash."""

    def __init__(self, path: Path, origin: Origin) -> None:
        self._path = path
        try:
            self._file = create(path, private=True)
        except FileExistsError:
            raise CallrouteError(f"{path} already exists; remove it, or choose another name") from None
        claim(self._file)  # which tells `erase` that the file is still growing
        self._file.write(recording_file.preamble(origin))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """A recording that the disk has no room for is removed: Kafka still has its calls."""
        try:
            self._file.close()
        except OSError as closing_error:
            error = closing_error
        if isinstance(error, DiskFull) or is_out_of_room(error):
            self._path.unlink()
        if isinstance(error, OSError) and error.strerror:
            raise cannot_write(self._path, error) from None

    def add(
        self,
        message: Utterance | FramesMessage | Decision | Outcome,
        milliseconds: int,
        replayed: bool = False,
    ) -> None:
        """Append a message that arrived at this Unix time. A live one counts before a replayed one."""
        rank = message.authority if isinstance(message, Outcome) else _REPLAYED if replayed else _LIVE
        kind = _KINDS[type(message)] if message.id else Kind.CALL_OUTCOME
        id = message.id or message.call_id or ""
        self._file.write(recording_file.pack(kind, id, rank, milliseconds, codec.encode(message)))

    def flush(self) -> None:
        self._file.flush()

    def so_far(self) -> Recording:
        """What has been written, opened for reading."""
        self.flush()
        return Recording(self._path, warn=False)

    def finish(self) -> Counts:
        """Put the recording in order, and mark it as whole."""
        self._file.write(END)
        with self.so_far() as recording, replacing(self._path, private=True) as target:
            return recording.copy_in_order(target)


def is_recording(path: Path | str) -> bool:
    """Whether `path` is a file that starts as a recording does. A pipe is never read from."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_origin(path: Path) -> Origin:
    with path.open("rb") as file:
        return recording_file.read_preamble(file, path)


def read_utterances(path: Path | str) -> Iterator[Utterance]:
    """The utterances in order of arrival, with their frames inline and their outcomes as `route`."""
    with Recording(path) as recording:
        for _, utterance in recording.timed_utterances():
            yield utterance


def read_turns(path: Path | str) -> Iterator[RecordedTurn]:
    with Recording(path) as recording:
        yield from recording.turns()


def read_decisions(path: Path | str) -> Iterator[Decision]:
    """The decisions that were made at the time, in the order of their utterances."""
    with Recording(path) as recording:
        yield from recording.decisions()
