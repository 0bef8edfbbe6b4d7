"""Finds and erases one caller in the learner's store. Both are safe beside a running learner."""

from collections.abc import Iterator
from pathlib import Path

from callroute.learning.archive import ModelArchive
from callroute.learning.store import Store
from callroute.messages import Utterance
from callroute.storage.erasure import Caller


def find_calls(path: Path, caller: Caller) -> Iterator[Utterance]:
    with Store(path) as store:
        caller = _with_whole_calls(caller, store)
        yield from [turn.utterance for turn in store.turns() if caller.made(turn.utterance)]


def erase_calls(path: Path, caller: Caller) -> list[str]:
    """Remove the caller's messages and the archived models that rest on them, and say what went.

    The caller is remembered as hashes, even when nothing matched: the learner may not have read that far.
    """
    with Store(path) as store, store.changing() as state:
        caller = _with_whole_calls(caller, store)
        messages = store.erase(caller)
        models = ModelArchive(store).forget(caller.marks, state)
        state.erasures += 1
    done = [f"Removed {messages:,} messages from the learner's store."] if messages else []
    if models:
        done.append(
            f"Deleted the archived models that rested on them: {', '.join(models)}. If one is serving, "
            + ("the learner replaces it when it is resumed." if state.paused else "the learner replaces it.")
        )
    return done


def _with_whole_calls(caller: Caller, store: Store) -> Caller:
    return caller.including(turn.utterance for turn in store.turns() if caller.made(turn.utterance))
