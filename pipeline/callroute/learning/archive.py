"""The archive of models that have served, and the replacing of the one that serves."""

import os
import shutil
from collections.abc import Iterable, Set
from pathlib import Path

from callroute.errors import CallrouteError
from callroute.learning.store import State, Store
from callroute.messages import Utterance
from callroute.model import Model
from callroute.storage.atomic import cannot_write
from callroute.storage.erasure import marks_of
from callroute.storage.model_files import load_model, save_model

ARCHIVED_MODELS = 5

FileVersion = tuple[int, int, int]

_MARK_DIGITS = 16  # of a hash, by which an archived model's calls are known
_REMEMBERED_MODELS = 100


def version_of(path: Path) -> FileVersion:
    """Changes when the file is replaced or written to."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


class ModelArchive:
    """Every method but `go_back` is called within `Store.changing`, which keeps other processes out."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = store.folder / "models"

    def has(self, model_id: str) -> bool:
        return bool(self._store.execute("SELECT 1 FROM archive WHERE model = ?", model_id).fetchone())

    def keep(self, model: Model, used: Iterable[Utterance], also_those_of: str | None = None) -> None:
        """Copy a model, and note the calls that it rests on, with those of any that it was made from."""
        if self.has(model.id):
            return
        marks = {mark[:_MARK_DIGITS] for utterance in used for mark in marks_of(utterance)}
        for [inherited] in self._store.execute("SELECT marks FROM archive WHERE model = ?", also_those_of):
            marks.update(inherited.split())
        self._folder.mkdir(0o700, exist_ok=True)
        save_model(model, self._path(model.id))
        self._path(model.id).chmod(0o600)
        self._store.execute("INSERT INTO archive VALUES (NULL, ?, 0, ?)", model.id, " ".join(marks))

    def mark_served(self, model_id: str) -> None:
        """Only a model that has served can be gone back to. The oldest then make room."""
        self._store.execute("UPDATE archive SET served = 1 WHERE model = ?", model_id)
        latest = "SELECT number FROM archive WHERE served ORDER BY number DESC LIMIT ?"
        self._store.execute(
            f"DELETE FROM archive WHERE model != ? AND number NOT IN ({latest})", model_id, ARCHIVED_MODELS
        )
        self._sweep()

    def install(self, model_id: str, target: Path, over: FileVersion) -> bool:
        """Put an archived model in the place of `target`, unless that file was replaced meanwhile."""
        # Always the same name, so that drafts cannot pile up when the process is killed.
        draft = target.with_name(f".{target.name}.learning.tmp")
        try:
            with self._path(model_id).open("rb") as source, draft.open("wb") as copy:
                shutil.copymode(target, draft)
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(copy.fileno())
            if version_of(target) != over:
                return False
            draft.replace(target)
        except OSError as error:
            raise cannot_write(target, error) from None
        finally:
            draft.unlink(missing_ok=True)
        self.mark_served(model_id)
        return True

    def go_back(self, target: Path) -> str:
        """Serve the model before the present one again, pause learning, and return that model's id."""
        with self._store.changing() as state:
            version, serving = version_of(target), load_model(target).id
            earlier = self._store.execute(
                "SELECT model FROM archive WHERE served AND number < "
                "coalesce((SELECT number FROM archive WHERE model = ?), 1e18) ORDER BY number DESC",
                serving,
            ).fetchone()
            if earlier is None:
                raise CallrouteError(f"{self._store.folder} keeps no model from before {serving}")
            if not self.install(earlier[0], target, version):
                raise CallrouteError(f"{target} was replaced just now, and is left as it is")
            state.paused = True
        return earlier[0]

    def forget(self, marks: Set[str], state: State) -> list[str]:
        """Delete the models that rest on a call with any of these marks, and return their ids."""
        short = {mark[:_MARK_DIGITS] for mark in marks}
        rows = self._store.execute("SELECT model, marks FROM archive").fetchall()
        models = [model for model, held in rows if not short.isdisjoint(held.split())]
        for model in models:
            self._store.execute("DELETE FROM archive WHERE model = ?", model)
        state.holding_erased = [*state.holding_erased, *models][-_REMEMBERED_MODELS:]
        self._sweep()
        return models

    def _sweep(self) -> None:
        """Delete the files of models that have left the archive, and any that a crash left behind."""
        listed = {self._path(model) for [model] in self._store.execute("SELECT model FROM archive")}
        for path in set(self._folder.glob("*.model*")) - listed:
            path.unlink()

    def _path(self, model_id: str) -> Path:
        return self._folder / f"{model_id}.model"
