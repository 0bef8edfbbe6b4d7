"""`callroute dashboard` as a user runs it."""

import json
import subprocess
import sys
import urllib.request
from contextlib import contextmanager

from tests import kafka

COMMAND = [sys.executable, "-m", "callroute", "dashboard"]


@contextmanager
def dashboard(cluster, *flags, port=0):
    """Gives the URL. On leaving, SIGTERM must end it cleanly."""
    arguments = [*COMMAND, *kafka.flags(cluster), "--port", str(port), *flags]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url, "the dashboard did not start"
            yield url
            process.terminate()
            assert process.wait(kafka.PATIENCE) == 0
        finally:
            process.kill()


def get(url, **headers):
    with urllib.request.urlopen(
        urllib.request.Request(url, headers=headers), timeout=kafka.PATIENCE
    ) as reply:
        return reply.read().decode()


def overview_when(url, condition):
    """The first overview that meets `condition`."""
    return kafka.wait_until(lambda: condition(seen := json.loads(get(f"{url}/api/overview"))) and seen)


def is_live(overview):
    return overview["status"]["state"] == "live"
