import asyncio
import shutil
import socket
import subprocess

import click
import pytest
import requests
from aiohttp import web
from click.testing import CliRunner
from prometheus_client import CollectorRegistry

from callroute.cli.server_options import server_options
from callroute.errors import CallrouteError
from callroute.runtime import probes
from callroute.runtime.running import run_until_stopped
from callroute.runtime.settings import ServerSettings
from callroute.web import server
from tests.gateways import on_thread

TOKEN = "correct:horse"


def serving(**settings):
    async def hello(_):
        return web.Response(text="hello")

    app = web.Application()
    app.router.add_route("*", "/", hello)
    app.add_routes(probes.routes(CollectorRegistry()))
    return on_thread(server.serve(app, ServerSettings(**settings)))


@pytest.fixture(scope="module")
def local():
    with serving(allowed_hosts=("Calls.Example.org",)) as http:
        yield http


@pytest.fixture(scope="module")
def locked():
    with serving(token=TOKEN) as http:
        yield http


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example.org"])
def test_listening_beyond_loopback_needs_a_token(host):
    with pytest.raises(CallrouteError, match="needs a token"):
        ServerSettings(host)
    assert TOKEN not in repr(ServerSettings(host, token=TOKEN))


@pytest.mark.parametrize(
    ("authorization", "status"),
    [
        (f"Bearer {TOKEN}", 200),
        (f"bearer  {TOKEN}", 200),
        (None, 401),
        ("Bearer", 401),
        (f"Bearer {TOKEN}x", 401),
        ("Bearer caf\xe9", 401),
        (TOKEN, 401),
        ("Basic not base64", 401),
        ("Basic caf\xe9", 401),
    ],
)
def test_the_token_is_checked(locked, authorization, status):
    assert locked.get("/", headers={"Authorization": authorization}).status_code == status


def test_a_browser_is_asked_for_the_token_as_a_password(locked):
    assert locked.get("/").headers["WWW-Authenticate"].startswith("Basic ")
    assert locked.get("/", auth=("anyone", TOKEN)).text == "hello"
    assert locked.get("/", auth=(TOKEN, "")).status_code == 401


def test_only_the_probes_are_open(locked):
    paths = ["/healthz", "/readyz", "/metrics", "/missing"]
    assert [locked.get(path).status_code for path in paths] == [200, 200, 401, 401]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:80", 200),
        ("[::1]:80", 200),
        ("calls.example.org", 200),
        ("CALLS.example.org:443", 200),
        ("rebound.example.org:8080", 403),
        ("127.0.0.1.example.org", 403),
        ("localhost.example.org", 403),
    ],
)
def test_a_rebound_domain_is_refused_and_a_named_proxy_is_not(local, host, status):
    assert local.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("POST", {"Origin": "https://other.example.org"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("POST", {"Origin": "http://localhost:3000", "Host": "localhost:8080"}, 403),
        ("POST", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ("POST", {"Sec-Fetch-Site": "same-site"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("POST", {"Sec-Fetch-Site": "same-origin"}, 200),
        ("POST", {"Origin": "http://localhost:8080", "Host": "localhost:8080"}, 200),
        ("POST", {"Origin": "https://calls.example.org"}, 200),
    ],
)
def test_pages_of_other_sites_can_only_link_here(local, method, headers, status):
    assert local.request(method, "/", headers=headers).status_code == status


def test_a_password_that_the_browser_remembers_is_of_no_use_to_another_site(locked):
    answer = locked.post("/", auth=("", TOKEN), headers={"Origin": "https://other.example.org"})
    assert answer.status_code == 403


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    with serving(tls_cert=cert, tls_key=key) as http:
        assert http.url.startswith("https://")
        assert http.get("/", verify=cert).text == "hello"
        with pytest.raises(requests.exceptions.SSLError):
            http.get("/")
    with (
        pytest.raises(CallrouteError, match=r"cert\.pem: expected a PEM certificate"),
        serving(tls_cert=cert),
    ):
        pass


def test_a_write_to_a_closed_connection_does_not_raise():
    """aiokafka writes so when a broker restarts, and its tasks survive only a connection error."""

    async def write_after_closing():
        ours, theirs = socket.socketpair()
        with theirs:
            _, writer = await asyncio.open_connection(sock=ours)
            writer.close()
            await writer.wait_closed()
            writer.write(b"late")
            assert theirs.recv(4) == b""

    run_until_stopped(write_after_closing())


def test_a_port_in_use_is_named(local):
    port = int(local.url.rpartition(":")[2])
    with pytest.raises(CallrouteError, match=f"port {port}: Address already in use"), serving(port=port):
        pass


def test_the_token_comes_from_a_variable_or_a_file(tmp_path):
    @click.command()
    @server_options(1)
    def show(server_settings):
        click.echo(server_settings.token, nl=False)

    file = tmp_path / "token"
    file.write_bytes(b"\xef\xbb\xbffrom-file\r\n")
    runner = CliRunner(env={"CALLROUTE_TOKEN": "from-variable"})
    assert runner.invoke(show).output == "from-variable"
    assert runner.invoke(show, ["--token-file", str(file)]).output == "from-file"
    file.write_text("\n")
    assert "expected the token alone" in str(runner.invoke(show, ["--token-file", str(file)]).exception)
