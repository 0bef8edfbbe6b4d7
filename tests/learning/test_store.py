import sqlite3
import stat

import pytest
from msgspec.structs import replace

from callroute.errors import CallrouteError
from callroute.learning.erasing import erase_calls, find_calls
from callroute.learning.store import DATABASE, Arrival, Store, is_store
from callroute.messages import FramesMessage, Outcome
from callroute.storage.erasure import Caller
from tests.calls import call, says, yes


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store") as opened:
        yield opened


def arrivals(turns):
    return [Arrival(turn.time, message) for turn in turns for message in (turn.utterance, turn.decision)]


def test_messages_are_joined_in_whatever_order_and_however_often_they_come(store):
    turns = call(says("my card is gone"), yes())
    others = [FramesMessage(id="c1:0", best_path=[-1.0]), Outcome(None, "balance", "agent", "c1")]
    for _ in range(2):
        store.add(
            [*(Arrival(9, message) for message in others), *reversed(arrivals(turns))], {"nbest:0": (7, 0)}
        )
    store.add([Arrival(10, Outcome(None, "pin", "caller", "c1"))], {})
    first, last = store.turns()
    assert (first.utterance.frames.best_path, first.decision, first.outcome) == (
        [-1.0],
        turns[0].decision,
        None,
    )
    assert (last.utterance, last.outcome.route) == (turns[1].utterance, "balance")
    assert store.state.bookmarks == {"nbest:0": (7, 0)}


def test_it_is_its_owners_alone(store):
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (store.folder, store.folder / DATABASE)]
    assert (is_store(store.folder), is_store(store.folder.parent), modes) == (True, False, [0o700, 0o600])


def test_it_keeps_only_recent_calls_and_only_so_many(store):
    store.add(arrivals([call(says("hello"), id=f"c{at}", time=at)[0] for at in range(50)]), {})
    store.prune(before=10, most_turns=100)
    assert [turn.time for turn in store.turns()] == list(range(10, 50))
    store.prune(before=10, most_turns=5)
    assert [turn.time for turn in store.turns() if turn.decision] == list(range(45, 50))


def test_a_full_disk_loses_nothing_and_moves_no_offset(store):
    store.add(arrivals(call(says("hello"))), {"nbest:0": (1, 0)})
    store.execute("PRAGMA max_page_count = 1")
    many = arrivals([call(says("hello"), id=f"d{at}")[0] for at in range(500)])
    with pytest.raises(CallrouteError, match="disk is full"):
        store.add(many, {"nbest:0": (501, 0)})
    assert (store.size, store.state.bookmarks) == (1, {"nbest:0": (1, 0)})
    store.execute("PRAGMA max_page_count = 100000")
    store.add(many, {"nbest:0": (501, 0)})
    assert store.size == 501


@pytest.mark.parametrize(
    "caller", [Caller(call_ids=frozenset(["call-4711"])), Caller(meta_values=frozenset(["phone=555"]))]
)
def test_an_erased_call_leaves_no_trace_and_is_never_taken_again(store, caller):
    theirs, other = call(says("my card is gone"), yes(), id="call-4711"), call(says("hello"))
    theirs[0].utterance.meta = {"phone": "555"}
    everything = [*arrivals(theirs + other), Arrival(1, Outcome(None, "pin", "agent", "call-4711"))]
    store.add(everything, {})
    assert list(find_calls(store.folder, caller)) == [turn.utterance for turn in theirs]
    assert erase_calls(store.folder, caller) == ["Removed 5 messages from the learner's store."]
    store.add(everything, {})
    assert [turn.utterance for turn in store.turns()] == [other[0].utterance]
    assert not any(b"call-4711" in path.read_bytes() for path in store.folder.iterdir())


def test_a_call_that_is_erased_before_it_is_read_is_not_taken(store):
    assert erase_calls(store.folder, Caller(call_ids=frozenset(["c1"]))) == []
    turns = call(says("hello"))
    store.add(arrivals([*turns, replace(turns[0], utterance=replace(turns[0].utterance, id="later"))]), {})
    assert store.size == 0


def test_a_newer_or_damaged_store_is_refused_by_name(store):
    with sqlite3.connect(store.folder / DATABASE) as database:
        database.execute("PRAGMA user_version = 99")
    database.close()
    with pytest.raises(CallrouteError, match="newer release"):
        Store(store.folder)
    (store.folder / DATABASE).write_bytes(b"not a database, whatever it is" * 50)
    with pytest.raises(CallrouteError, match="cannot use the store"):
        Store(store.folder)
