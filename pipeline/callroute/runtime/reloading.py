"""Swaps in a replaced model or policy while calls go on being decided.

A model proves by its checksum that it is whole. A policy cannot, so it must rest before it is read, and is
refused if it has lost a route. Each file is judged beside the other's newest version, and failing that
beside the one in use, so a refused file never blocks the other.
"""

import asyncio
import gc
import math
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import structlog

from callroute.conversation.policy_file import RouteSettings
from callroute.errors import CallrouteError
from callroute.model import Model
from callroute.router import Router
from callroute.runtime.metrics import Metrics
from callroute.settings import RouterSettings
from callroute.storage.model_files import load_model
from callroute.storage.policies import load_policy
from callroute.storage.routers import make_router

POLL_SECONDS = 0.25
POLICY_REST_SECONDS = 4.0
# A refusal may have a passing cause, such as a lack of memory. It is tried again ever less often.
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 60.0

log = structlog.get_logger(__name__)


class _Files(NamedTuple):
    """A model, and the bytes of a policy."""

    model: Model
    policy: bytes | None


class _Watched:
    """One file. It has `settled` when it has changed, and then stayed the same for `rest` seconds."""

    def __init__(self, path: Path | None, rest: float) -> None:
        self._path = path
        self._rest = rest
        self._seen = self._taken = self._version()
        self._seen_at = time.monotonic()

    def settled(self) -> bool:
        if (version := self._version()) != self._seen:
            self._seen, self._seen_at = version, time.monotonic()
        elif version != self._taken and time.monotonic() - self._seen_at >= self._rest:
            self._taken = version
            return True
        return False

    def wait_until_settled(self) -> None:
        """For a process that starts while the file may still be being written."""
        while self._path and self._taken:
            with suppress(OSError):
                age = time.time() - self._path.stat().st_mtime
                time.sleep(min(max(self._rest - age, 0), self._rest))
            if self.at_rest:
                return
            self._seen = self._taken = self._version()

    @property
    def at_rest(self) -> bool:
        return self._version() == self._taken

    def _version(self) -> tuple[int, ...]:
        """Changes when a file is rewritten, renamed over or reached by a new link, as Kubernetes does it."""
        try:
            status = self._path.stat() if self._path else None
        except OSError:
            return ()
        return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()


class LiveRouter:
    """Read `current` once for each batch: it is always loaded, and warm unless `warm` put that off.

    Files that cannot be loaded raise `CallrouteError` at first, and are refused when they come later.
    """

    def __init__(
        self, settings: RouterSettings, metrics: Metrics | None = None, *, warm: bool = True
    ) -> None:
        self._settings = settings
        self._metrics = metrics or Metrics()
        self._model = _Watched(settings.model, rest=0.0)
        self._policy = _Watched(settings.policy, rest=POLICY_REST_SECONDS)
        model = load_model(settings.model)
        self._policy.wait_until_settled()
        self._in_use = self._newest = _Files(model, self._read_policy())
        self._unread: set[_Watched] = set()
        self._retry_at, self._retry_after = math.inf, FIRST_RETRY_SECONDS
        self.current = self._router(self._in_use)
        if warm:
            self.current.warm()
        self._metrics.deciding_with(self.current.card)

    async def watch(self, on_swap: Callable[[Router], object] = lambda _: None) -> None:
        """Reload until cancelled. `on_swap` is given each new router."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if await asyncio.to_thread(self.look):
                on_swap(self.current)

    def look(self) -> bool:
        """Take in whatever has changed on disk, and say whether `current` is new. Loading blocks."""
        changed = {file for file in (self._model, self._policy) if file.settled()}
        if not changed and time.monotonic() < self._retry_at:
            return False
        self._unread |= changed
        if self._model in changed:
            gc.collect()  # Earlier models hold cycles, and the collector does not know how large they are.
        router, faults = self._reload()
        if router:
            self._swap_in(router)
        if faults and changed:
            self._report(faults[0])
        self._metrics.reload_refused.set(bool(faults))
        self._retry_after = FIRST_RETRY_SECONDS if changed else min(2 * self._retry_after, LAST_RETRY_SECONDS)
        self._retry_at = time.monotonic() + self._retry_after if faults else math.inf
        return router is not None

    def _reload(self) -> tuple[Router | None, list[Exception]]:
        """A router for the newest files that will do, if any are new, and why newer ones would not."""
        faults = self._read_changed_files()
        newest, in_use = self._newest, self._in_use
        tried = []
        for files in (newest, in_use._replace(model=newest.model), in_use._replace(policy=newest.policy)):
            identity = (id(files.model), files.policy)
            if identity in tried or identity == (id(in_use.model), in_use.policy):
                continue
            tried.append(identity)
            try:
                router = self._router(files)
                self._check_whole(router, files)
                router.warm()
            except Exception as error:  # Whatever is wrong with the new files, the old ones go on.
                faults.append(error)
            else:
                self._in_use = files
                return router, faults
        return None, faults

    def _read_changed_files(self) -> list[Exception]:
        faults = []
        for file in [file for file in (self._model, self._policy) if file in self._unread]:
            try:
                if file is self._model:
                    # An earlier replacement that was refused is no longer wanted, whatever this one is like.
                    self._newest = self._newest._replace(model=self._in_use.model)
                    self._newest = self._newest._replace(model=load_model(self._settings.model))
                else:
                    self._newest = self._newest._replace(policy=self._in_use.policy)
                    policy = self._read_policy()
                    if file.at_rest:  # or a writer has started again, and it will settle anew
                        self._newest = self._newest._replace(policy=policy)
            except Exception as error:
                faults.append(error)
            else:
                self._unread.remove(file)
        return faults

    def _read_policy(self) -> bytes | None:
        try:
            return self._settings.policy.read_bytes() if self._settings.policy else None
        except OSError as error:
            raise CallrouteError(
                f"cannot read the policy {self._settings.policy}: {error.strerror}"
            ) from None

    def _router(self, files: _Files) -> Router:
        path = self._settings.policy
        policy = load_policy(path, files.model, files.policy) if path else None
        return make_router(self._settings, files.model, policy)

    def _check_whole(self, router: Router, files: _Files) -> None:
        """Refuse a policy that looks like part of a file, whose lost routes would fall to their defaults."""
        old, new, path = self.current.policy_file, router.policy_file, self._settings.policy
        if not (old and new):
            return
        lost = [
            route
            for route, settings in old.routes.items()
            if settings.enabled and route in files.model.routes and _is_lost(settings, new.routes.get(route))
        ]
        if lost:
            raise CallrouteError(
                f"{path} may be cut short: it lacks {len(lost)} of the routes in use, such as {lost[0]!r}. "
                "To take a route out, first save it with `enabled: false`"
            )
        if _stops_mid_line(files.policy or b"", self._in_use.policy or b""):
            raise CallrouteError(
                f"{path} is cut short: it stops in the middle of a line of the policy in use"
            )

    def _swap_in(self, router: Router) -> None:
        log.info(
            "reloaded", model=router.card.model, policy=router.policy_id, previous=self.current.card.model
        )
        self.current = router
        self._metrics.reloads.labels("swapped").inc()
        self._metrics.deciding_with(router.card)

    def _report(self, fault: Exception) -> None:
        details = {"cause": str(fault)} if isinstance(fault, CallrouteError) else {"exc_info": fault}
        log.error("reload refused", model=self.current.card.model, **details)
        self._metrics.reloads.labels("refused").inc()


def _is_lost(old: RouteSettings, new: RouteSettings | None) -> bool:
    """A file that is cut just after a route's name still lists the route, with nothing under it."""
    return new is None or (new == RouteSettings() and old.destination is not None)


def _stops_mid_line(new: bytes, old: bytes) -> bool:
    """An editor may leave off the last line's end, but does not also shorten that line."""
    rest_of_line, line_end, _ = old[len(new) :].partition(b"\n")
    return old.startswith(new) and not new.endswith(b"\n") and bool(line_end and rest_of_line.strip())
