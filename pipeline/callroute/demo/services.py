"""Runs callroute's own commands as processes that never outlive the demo, however it ends."""

import asyncio
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Coroutine
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from callroute.errors import CallrouteError
from callroute.runtime.guard import Guarded

POLL_SECONDS = 0.1
STOP_SECONDS = 5

_LOG_LINES = 4


class Process:
    """One `callroute` command. What it writes goes to a log in `folder`, or with `aloud` to the user."""

    def __init__(self, folder: Path, name: str, *options: object, aloud: bool = False) -> None:
        self._name = name
        self._log = folder / f"{name}.log"
        command = [sys.executable, "-P", "-m", "callroute", name, *map(str, options)]
        with self._log.open("wb") as log:
            self._guard = Guarded(command, folder, None if aloud else log, _environment(folder))

    async def printed(self, pattern: str) -> str:
        """The first line of its output that matches, once there is one."""
        while not (found := re.search(f"^({pattern})\n", self._output(), re.MULTILINE)):
            await asyncio.sleep(POLL_SECONDS)
        return found[1]

    async def finished(self) -> None:
        while self.running:
            await asyncio.sleep(POLL_SECONDS)
        if self._guard.poll():
            raise self.failure()

    @property
    def running(self) -> bool:
        return self._guard.poll() is None

    def failure(self) -> CallrouteError:
        output = self._output()
        _, said, error = f"\n{output}".rpartition("\nError: ")
        if said:
            return CallrouteError(f"`callroute {self._name}` stopped: {error.strip()}")
        ending = ["Its output ends:", *output.splitlines()[-_LOG_LINES:]] if output else []
        return CallrouteError("\n".join([f"`callroute {self._name}` stopped unexpectedly.", *ending]))

    def stop(self) -> None:
        self._guard.stop(STOP_SECONDS)

    def _output(self) -> str:
        return self._log.read_text(errors="replace")


class Services:
    """A context manager that owns the processes, and the one `folder` that holds all their files."""

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="callroute-demo-"))
        self._servers: list[Process] = []
        self._cleanup = ExitStack()
        self._cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self, name: str, *options: object, aloud: bool = False) -> Process:
        """Start a command that ends by itself."""
        process = Process(self.folder, name, *options, aloud=aloud)
        self._cleanup.callback(process.stop)
        return process

    def serve(self, name: str, *options: object) -> Process:
        """Start a command that must keep running."""
        self._servers.append(self.run(name, *options))
        return self._servers[-1]

    async def watching(self, work: Coroutine[Any, Any, None]) -> None:
        """Do `work`, but give up as soon as a server stops, and say why it did."""
        task = asyncio.create_task(work)
        try:
            while not task.done():
                await asyncio.wait([task], timeout=POLL_SECONDS)
                for server in self._servers:
                    if not server.running:
                        raise server.failure()
            task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)


def _environment(folder: Path) -> dict[str, str]:
    """Settings that a user keeps for a real cluster must not steer the demo's commands."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("CALLROUTE_") or name == "CALLROUTE_CACHE"
    }
    return kept | {"TMPDIR": str(folder)}
