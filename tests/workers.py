"""Runs `callroute worker` as its users do: a process of its own, told everything by flags."""

import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.gateways import Http
from tests.kafka import PATIENCE, flags, wait_until


class Worker:
    """`with Worker(cluster, model_path, "--words", "plain") as worker:` waits until it is ready.

    Only the cluster's address and prefix are passed on; give the rest as flags. `ready=False` does not wait.
    Leaving kills it, and prints the end of its log unless `quiet`.
    """

    def __init__(self, cluster, model_path, *options, env=None, ready=True, quiet=False):
        self._command = [sys.executable, "-m", "callroute", "worker", "--model", str(model_path)]
        self._command += [*flags(cluster), *map(str, options)]
        self._env = env
        self._ready = ready
        self._quiet = quiet

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="callroute-worker-")
        self._log = Path(self._folder.name) / "log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, env=self._env)
        try:
            if self._ready:
                self.wait_for("ready")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        if (output := self.output) and not self._quiet:
            print(f"--- worker {self.process.pid}\n{output[-6000:]}", file=sys.stderr)
        self._folder.cleanup()

    @property
    def output(self):
        """All that it has written so far."""
        if self._log.exists():
            self._output = self._log.read_text(errors="replace")
        return self._output

    def events(self, name):
        """The log entries called `name`."""
        entries = [json.loads(line) for line in self.output.split("\n")[:-1] if line.startswith("{")]
        return [entry for entry in entries if entry["event"] == name]

    def wait_for(self, name, count=1):
        """The log entries called `name`, once there are `count` of them."""

        def logged():
            ended = self.process.poll() is not None
            events = self.events(name)
            assert len(events) >= count or not ended, f"the worker ended before {name!r}:\n{self.output}"
            return events if len(events) >= count else None

        return wait_until(logged)

    @property
    def url(self):
        """Where its metrics and probes are."""
        return self.wait_for("ready")[0]["metrics"]

    def get(self, path):
        """The status and text of `/metrics`, `/healthz` or `/readyz`."""
        answer = Http(self.url).get(path)
        return answer.status_code, answer.text

    def metric(self, name, **labels):
        return Http(self.url).metric(name, **labels)

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.send_signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def wait(self):
        """The exit status, once it has ended."""
        return self.process.wait(PATIENCE)
