"""Runs a command for only as long as the process that started this one lives, however that one ends.

`Guarded` runs this file as a script, `guard.py SCRATCH COMMAND...`, so it imports only the standard library.
Standard input is a pipe from the owner, which the system closes when the owner dies; the command is then
killed and the folder SCRATCH removed. The owner may also send a line, `terminate` or `kill`.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO


class Guarded:
    """A running command, whose `pid` is its own and not the guard's. All its output goes to `log`."""

    def __init__(
        self,
        command: Sequence[str],
        scratch: Path,
        log: IO[bytes] | None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        # In a session of its own, Ctrl-C reaches only the owner, who chooses when the command goes.
        self._guard = subprocess.Popen(
            [sys.executable, "-I", __file__, str(scratch), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            bufsize=0,
            env=env,
            start_new_session=True,
        )
        assert self._guard.stdin and self._guard.stdout
        self._orders = self._guard.stdin
        self.poll, self.wait = self._guard.poll, self._guard.wait
        with self._guard.stdout as told:
            self.pid = int(told.readline() or 0) or None

    def stop(self, patience: float = 0) -> None:
        """Ask the command to end, and kill it after so many seconds. With none, it ends as in a crash."""
        try:
            if patience:
                with suppress(BrokenPipeError, subprocess.TimeoutExpired):
                    self._orders.write(b"terminate\n")
                    self.wait(patience)
        finally:
            with suppress(BrokenPipeError):
                self._orders.write(b"kill\n")
            if self.wait() < 0:
                # The guard was itself killed, and the command is left alone in its process group.
                with suppress(ProcessLookupError):
                    os.killpg(self._guard.pid, signal.SIGKILL)
            self._orders.close()


def main(scratch: str, *command: str) -> None:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    orphaned = threading.Event()

    def obey() -> None:
        for order in sys.stdin:
            child.terminate() if order == "terminate\n" else child.kill()
        orphaned.set()
        child.kill()

    threading.Thread(target=obey, daemon=True).start()
    try:
        print(child.pid, flush=True)
    except BrokenPipeError:
        orphaned.wait()
    status = child.wait()
    if orphaned.is_set():
        shutil.rmtree(scratch, ignore_errors=True)
    # A normal exit would wait for standard input's lock, which the thread holds.
    os._exit(status & 0xFF)


if __name__ == "__main__":
    main(*sys.argv[1:])
