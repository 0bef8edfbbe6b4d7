"""The learner's store: a folder, for its owner alone, with the recent calls and the archived models.

Messages and the offsets that they came from are written in one SQLite transaction, so a crash or a full disk
loses nothing and repeats nothing. Deleted rows are overwritten.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct, field

from callroute import codec
from callroute.errors import CallrouteError
from callroute.learning.history import History
from callroute.messages import Decision, Frames, FramesMessage, Outcome, Utterance
from callroute.storage.erasure import Caller, marks_of
from callroute.training.answers import RecordedTurn

VERSION = 1
DATABASE = "calls.sqlite"

Message = Utterance | FramesMessage | Decision | Outcome
Bookmarks = dict[str, tuple[int, int]]  # the last record's offset and timestamp, by "TOPIC:PARTITION"

_WAIT_SECONDS = 300  # for another process's transaction, such as `erase` waiting while a round reads
_KINDS = {Utterance: "utterance", FramesMessage: "frames", Decision: "decision", Outcome: "outcome"}
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE message (kind, id, call_id, time, authority, body, UNIQUE (id, kind));
    CREATE INDEX by_time ON message (kind, time);
    CREATE INDEX by_call ON message (call_id, kind, time);
    CREATE TABLE erased (mark PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE archive (number INTEGER PRIMARY KEY AUTOINCREMENT, model UNIQUE, served, marks);
    CREATE TABLE state (body);
    INSERT INTO state VALUES ('{{}}');
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# Among equals the first message counts, but the last outcome: it is a correction.
_INSERT = """
    INSERT INTO message VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id, kind) DO UPDATE
    SET time = excluded.time, authority = excluded.authority, body = excluded.body
    WHERE excluded.authority >= authority AND authority > 0
"""
_CALL_OUTCOME = "call outcome"  # an outcome that names only its call, and so is about the call's last turn
_TURNS = f"""
    SELECT u.time, u.body, f.body, d.body, o.body, c.body FROM message u
    LEFT JOIN message f ON f.id = u.id AND f.kind = 'frames'
    LEFT JOIN message d ON d.id = u.id AND d.kind = 'decision'
    LEFT JOIN message o ON o.id = u.id AND o.kind = 'outcome'
    LEFT JOIN message c ON c.id = u.call_id AND c.kind = '{_CALL_OUTCOME}' AND u.id = (
        SELECT id FROM message WHERE call_id = u.call_id AND kind = 'decision' ORDER BY time DESC, rowid DESC
    )
    WHERE u.kind = 'utterance' ORDER BY u.time, u.rowid
"""


class Arrival(NamedTuple):
    time: float
    message: Message


class State(Struct):
    """`news` counts the calls and outcomes since the last round, and `erasures` all that there have been."""

    bookmarks: Bookmarks = {}
    news: int = 0
    paused: bool = False
    erasures: int = 0
    holding_erased: list[str] = []  # the models that were trained on a call that has since been erased
    history: History = field(default_factory=History)


def store_beside(model: Path) -> Path:
    return model.with_name(f"{model.name}.learning")


def is_store(path: Path) -> bool:
    return (path / DATABASE).is_file()


class Store:
    """An open store, as a context manager. It is made if need be. Use it from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self.explained():
            if not is_store(folder):
                folder.mkdir(mode=0o700, exist_ok=True)
                (folder / DATABASE).touch(0o600)
            self._database = sqlite3.connect(
                folder / DATABASE, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self.execute("PRAGMA secure_delete = ON")
            [version] = self.execute("PRAGMA user_version").fetchone()
            if not version:
                self._database.executescript(_SCHEMA)
        if version > VERSION:
            raise CallrouteError(f"the store {folder} was written by a newer release: upgrade callroute")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def execute(self, statement: str, *values: Any) -> sqlite3.Cursor:
        return self._database.execute(statement, values)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise CallrouteError(f"cannot use the store {self.folder}: {cause}") from None

    @property
    def state(self) -> State:
        with self.explained():
            return msgspec.json.decode(self.execute("SELECT body FROM state").fetchone()[0], type=State)

    @contextmanager
    def changing(self) -> Iterator[State]:
        """One transaction, which keeps out every other process's. Changes to the state are saved with it."""
        with self.explained(), self._database:
            self.execute("BEGIN IMMEDIATE")
            state = self.state
            yield state
            self.execute("UPDATE state SET body = ?", msgspec.json.encode(state))

    def add(self, arrivals: Iterable[Arrival], bookmarks: Bookmarks) -> None:
        """Keep messages, which must be masked already, and where reading goes on from."""
        with self.changing() as state:
            for time, message in arrivals:
                if self.is_erased(message):
                    continue
                kind = _KINDS[type(message)] if message.id else _CALL_OUTCOME
                authority = message.authority if isinstance(message, Outcome) else 0
                body = zlib.compress(codec.encode(message), 1)
                row = kind, message.id or message.call_id, message.call_id, time, authority, body
                if self.execute(_INSERT, *row).rowcount:
                    state.news += bool(authority) or (isinstance(message, Utterance) and not message.context)
            state.bookmarks |= bookmarks

    def is_erased(self, message: Message) -> bool:
        named = Utterance(message.id or "", call_id=message.call_id, meta=getattr(message, "meta", None))
        found = (self.execute("SELECT 1 FROM erased WHERE mark = ?", mark) for mark in marks_of(named))
        return any(rows.fetchone() for rows in found)

    def erase(self, caller: Caller) -> int:
        """Within `changing`: delete the caller's messages and remember the caller. Returns how many went."""
        self._database.executemany("INSERT OR IGNORE INTO erased VALUES (?)", zip(caller.marks))
        of_calls = self._database.executemany("DELETE FROM message WHERE call_id = ?", zip(caller.call_ids))
        alone = "DELETE FROM message WHERE id = ? AND call_id IS NULL"
        return (
            of_calls.rowcount + self._database.executemany(alone, zip(caller.ids | caller.call_ids)).rowcount
        )

    def prune(self, before: float, most_turns: int) -> None:
        """Delete what arrived before this Unix time, and all but the latest messages of each kind."""
        with self.explained():
            for kind in (*_KINDS.values(), _CALL_OUTCOME):
                latest = "SELECT rowid FROM message WHERE kind = ? ORDER BY time DESC LIMIT -1 OFFSET ?"
                self.execute(f"DELETE FROM message WHERE rowid IN ({latest})", kind, most_turns)
                self.execute("DELETE FROM message WHERE kind = ? AND time < ?", kind, before)

    @property
    def size(self) -> int:
        """How many turns it holds."""
        with self.explained():
            return self.execute("SELECT count(*) FROM message WHERE kind = 'utterance'").fetchone()[0]

    def turns(self) -> Iterator[RecordedTurn]:
        """In order of arrival, with their frames inline."""
        with self.explained():
            for time, said, frames, decision, *reports in self.execute(_TURNS):
                utterance = _read(said, Utterance)
                utterance.frames = utterance.frames or (frames and _read(frames, Frames))
                utterance.frames_follow = False
                outcomes = [_read(report, Outcome) for report in reports if report]
                outcome = max(outcomes, key=lambda outcome: outcome.authority, default=None)
                yield RecordedTurn(time, utterance, decision and _read(decision, Decision), outcome)


def _read(body: bytes, kind: type) -> Any:
    return msgspec.json.decode(zlib.decompress(body), type=kind)
