"""Runs the dashboard, and feeds it."""

import asyncio
import json
import re
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from callroute.runtime.settings import ServerSettings
from callroute.web.dashboard.app import serve_dashboard
from tests import kafka

COMMAND = [sys.executable, "-m", "callroute", "dashboard"]


@contextmanager
def dashboard(cluster, *flags, port=0):
    """`callroute dashboard` as a user runs it. Gives the URL. On leaving, SIGTERM must end it cleanly."""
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


@contextmanager
def served(cluster, port=0):
    """Gives the URL of a dashboard on a thread of this process, which starts sooner and can be patched."""
    url, done = Future(), threading.Event()

    async def serve():
        async with serve_dashboard(cluster, ServerSettings(port=port)) as address:
            url.set_result(address)
            await asyncio.to_thread(done.wait)

    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(asyncio.run, serve())
        try:
            kafka.wait_until(lambda: url.done() or (serving.done() and serving.result()))
            yield url.result()
        finally:
            done.set()
        serving.result()


def aside(function, *arguments, **options):
    """Call a helper that starts an event loop, which the browser's thread already has."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments, **options).result()


def send(cluster, role, *messages, **options):
    aside(kafka.publish, cluster, getattr(cluster.topics, role), *messages, **options)


def announce(cluster, card, **options):
    send(cluster, "models", card, key=card.key, **options)


def expect_calls(page, tile, count):
    from playwright.sync_api import expect

    expect(page.locator(f"#{tile} .quiet")).to_contain_text(re.compile(rf"^{count:,} calls?\b"))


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
