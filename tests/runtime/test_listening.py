import resource
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.gateways import Http

SERVER = """
import asyncio, pathlib, resource, sys
from aiohttp import web
from callroute.runtime import logs
from callroute.runtime.running import in_background, run_until_stopped
from callroute.web import server

async def main():
    released, broken = asyncio.Event(), asyncio.Event()

    async def slow(_):
        await released.wait()
        return web.Response(text="late")

    async def answer(request):
        {"release": released, "break": broken}[request.match_info["what"]].set()
        return web.Response(text=pathlib.Path(sys.executable).open("rb").name)

    async def watcher():
        await broken.wait()
        raise ValueError("my pin")

    app = web.Application()
    app.add_routes([web.get("/slow", slow), web.get("/{what}", answer)])
    settings = server.ServerSettings(tls_cert=pathlib.Path(sys.argv[1]) if sys.argv[1:] else None)
    async with server.serve(app, settings) as url, in_background(watcher()):
        print(url, flush=True)
        await asyncio.Event().wait()

resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
logs.configure()
try:
    with logs.hiding_words_of_errors():
        run_until_stopped(main())
except Exception as error:
    sys.exit(str(error))
"""


@pytest.fixture
def stack():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
    with ExitStack() as stack:
        yield stack
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def start(stack, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = stack.enter_context(subprocess.Popen([sys.executable, "-c", SERVER, *arguments], **pipes))
    stack.callback(process.kill)
    return process, Http(process.stdout.readline().strip())


@pytest.mark.parametrize("idle", ["silent", "half a request", "before TLS"])
def test_idle_connections_are_shed_while_callers_are_answered(stack, tmp_path, idle):
    arguments, verify, context = [], False, None
    if idle == "before TLS":
        authority, verify = pytest.importorskip("trustme").CA(), str(tmp_path / "ca.pem")
        authority.cert_pem.write_to_path(verify)
        arguments, context = [tmp_path / "server.pem"], ssl.create_default_context(cafile=verify)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(arguments[0])
    process, http = start(stack, *arguments)
    address = "127.0.0.1", int(http.url.rpartition(":")[2])
    waiting = socket.create_connection(address, 60)
    waiting = stack.enter_context(
        context.wrap_socket(waiting, server_hostname=address[0]) if context else waiting
    )
    waiting.sendall(b"GET /slow HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert http.post("/slow", verify=verify).status_code == 405  # so the first request has been read

    crowd = []
    for _ in range(1030):
        crowd.append(stack.enter_context(socket.create_connection(address, 60)))
        if idle == "half a request":
            crowd[-1].sendall(b"GET /slow HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")

    assert http.get("/release", verify=verify).text == sys.executable, "it can still open a file"
    assert waiting.recv(100).startswith(b"HTTP/1.1 200")
    assert crowd[0].recv(1) == b""
    process.terminate()
    for connection in crowd:
        connection.close()
    log = process.communicate()[1]
    assert '"limit":768' in log
    assert len(log) < 5_000


def test_a_background_task_that_dies_ends_the_process_without_its_words(stack):
    process, http = start(stack)
    http.get("/break")
    log = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert log.splitlines()[-1] == "stopped on an unexpected ValueError"
    assert "my pin" not in log
