import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from callroute.errors import BrokerError
from callroute.stream.local_broker import jars

CONTENT = b"the bytes of a jar"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, a list of one jar, and a repository that is an empty folder unless a test names one."""
    (tmp_path / "jars.txt").write_text(f"org.example:tool:1.0 {hashlib.sha256(CONTENT).hexdigest()}\n")
    monkeypatch.setattr(jars, "LIST", tmp_path / "jars.txt")
    monkeypatch.setattr(jars, "RETRIES", 1)
    monkeypatch.setenv("CALLROUTE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CALLROUTE_MAVEN_REPOSITORY", str(tmp_path / "repository"))
    return tmp_path / "cache" / "kafka"


@pytest.fixture
def mirror():
    """A web server that gives each of `answers`, a status and a body, in turn."""
    state = SimpleNamespace(answers=[], asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            status, body = state.answers.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://me:secret@127.0.0.1:{server.server_port}/maven/"
        yield state
        server.shutdown()


def test_the_list_holds_the_kafka_that_the_pom_names():
    [kafka] = [jar for jar in jars.listed_jars() if jar.artifact == "kafka_2.13"]
    assert f"<version>{kafka.version}</version>" in jars.LIST.with_name("pom.xml").read_text()


@pytest.mark.parametrize("mishap", [(503, b"busy"), (200, CONTENT[:5])])
def test_a_failed_download_is_tried_again_and_a_good_one_never(cache, mirror, mishap):
    mirror.answers = [mishap, (200, CONTENT)]
    told = []
    for _ in range(2):
        assert jars.fetch_jars(mirror.url, told.append) == [cache / "tool-1.0.jar"]
    assert (cache / "tool-1.0.jar").read_bytes() == CONTENT
    assert mirror.asked == ["/maven/org/example/tool/1.0/tool-1.0.jar"] * 2
    assert len(told) == 1


@pytest.mark.parametrize(
    ("answer", "cause"), [((200, b"another jar"), "SHA-256"), ((404, b""), "status 404")]
)
def test_a_wrong_jar_is_never_kept(cache, mirror, answer, cause):
    mirror.answers = [answer] * 2
    with pytest.raises(BrokerError, match=f"tool-1.0.jar.*{cause}") as caught:
        jars.fetch_jars(mirror.url)
    assert "secret" not in str(caught.value)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("layout", [".", "org/example/tool/1.0"])
def test_a_folder_serves_as_the_repository_and_mends_a_damaged_cache(cache, tmp_path, layout):
    with pytest.raises(BrokerError, match="No such file"):
        jars.fetch_jars()
    (tmp_path / "repository" / layout).mkdir(parents=True)
    (tmp_path / "repository" / layout / "tool-1.0.jar").write_bytes(CONTENT)
    (cache / "tool-1.0.jar").write_bytes(b"cut sh")

    assert [path.read_bytes() for path in jars.fetch_jars()] == [CONTENT]
