"""Runs a command for only as long as the process that started this one lives, however that one ends.

Usage: `guard.py SCRATCH COMMAND...`. Standard input is a pipe from the owner, which the system closes when
the owner dies; the command is then killed and the folder SCRATCH removed. The owner may also send a line,
`terminate` or `kill`. The command's pid is printed, and its output goes to standard error.
"""

import os
import shutil
import subprocess
import sys
import threading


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
