"""A real gateway for tests: on a thread of this process, or as `callroute gateway`."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from urllib.parse import parse_qsl

import requests
from prometheus_client.parser import text_string_to_metric_families

from callroute.runtime.settings import ServerSettings
from callroute.settings import RouterSettings
from tests.kafka import PATIENCE, wait_until


class Http:
    """Requests to one server."""

    def __init__(self, url):
        self.url = url

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=PATIENCE, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path="/v1/route", **options):
        return self.request("POST", path, **options)

    def say(self, text, **fields):
        """The decision on one hypothesis."""
        answer = self.post(json={"nbest": [{"text": text}], **fields})
        assert answer.status_code == 200, answer.text
        return answer.json()

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


def flat(answer):
    """A flat answer as a dictionary."""
    pairs = parse_qsl(answer.text, keep_blank_values=True, strict_parsing=True)
    assert len(pairs) == len(dict(pairs)), "a key is repeated"
    return dict(pairs)


@contextmanager
def on_thread(serving):
    """Enter an async context that gives a URL, on a loop of its own."""
    started = Future()

    async def serve():
        stop = asyncio.Event()
        try:
            async with serving as url:
                started.set_result((url, asyncio.get_running_loop(), stop))
                await stop.wait()
        except Exception as error:
            started.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    url, loop, stop = started.result(PATIENCE)
    try:
        yield Http(url)
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(PATIENCE)


def running_gateway(model, server=None, **settings):
    """`model` is a path or `RouterSettings`; `settings` are those of `GatewaySettings`."""
    from callroute.web.gateway.app import Gateway, GatewaySettings

    router = model if isinstance(model, RouterSettings) else RouterSettings(model)
    return on_thread(Gateway(GatewaySettings(router, server or ServerSettings(), **settings)).serving())


@contextmanager
def gateway_process(log, *flags, **variables):
    """`callroute gateway` on a free port, logging to the file `log`. It must exit cleanly on SIGTERM."""
    command = [sys.executable, "-m", "callroute", "gateway", "--port", "0", *map(str, flags)]
    with log.open("w") as file, subprocess.Popen(command, stderr=file, env=os.environ | variables) as process:

        def listening():
            assert process.poll() is None, log.read_text()
            return [line for line in log.read_text().split("\n")[:-1] if '"listening"' in line]

        try:
            yield Http(json.loads(wait_until(listening)[0])["url"])
        finally:
            process.terminate()
    assert process.returncode == 0, log.read_text()
