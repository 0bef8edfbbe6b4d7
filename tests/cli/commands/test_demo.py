"""`callroute demo` as a user meets it. Every run must leave no process and no file behind."""

import gzip
import os
import pty
import re
import signal
import socket
import subprocess
from contextlib import suppress

import psutil
import pytest
import requests

from callroute.demo import sample
from tests.kafka import PATIENCE, started, wait_until

DECISION = re.compile(r"^(accept|confirm|reject) +\S+ +\d+% (.{11}) (.*)$", re.MULTILINE)
WITH_EXAMPLES = """
from callroute import cli
from callroute.demo import sample
sample.TRAIN = {!r}
cli.main()
"""


class Surroundings:
    """An empty folder for the demo to run in, by which its processes can also be told from all others."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *flags, settings=None, examples=None, **options):
        """With `examples` it trains on that file, and not on the whole sample."""
        if examples:
            options["program"] = ["-c", WITH_EXAMPLES.format(str(examples))]
        env = os.environ | {"TMPDIR": str(self.folder)} | (settings or {})
        return started("demo", *flags, env=env, cwd=self.folder, **options)

    def processes(self):
        found = psutil.process_iter(["cwd", "cmdline"])
        return [process for process in found if process.info["cwd"] == str(self.folder)]

    def kafka(self):
        """The Java process, once it has been started."""

        def find():
            commands = ((process, process.info["cmdline"] or [""]) for process in self.processes())
            return [each for each, words in commands if words[0].endswith("java") and "kafka.Kafka" in words]

        return wait_until(find)[0]

    def leftovers(self):
        return [*(process.info["cmdline"] for process in self.processes()), *self.folder.iterdir()]


@pytest.fixture
def here(tmp_path):
    surroundings = Surroundings(tmp_path.resolve())
    yield surroundings
    assert not surroundings.leftovers()


@pytest.fixture(scope="module")
def few_examples(tmp_path_factory):
    """Training takes most of a run, and only one test is about how well the demo routes."""
    path = tmp_path_factory.mktemp("sample") / "train.jsonl"
    path.write_bytes(b"\n".join(gzip.decompress(sample.TRAIN.read_bytes()).splitlines()[:80]))
    return path


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield str(server.getsockname()[1])


def only_error(told):
    assert "Traceback" not in told
    [error] = re.findall("^Error: (.*)", told, re.MULTILINE)
    return error


def test_without_a_terminal_it_routes_every_call_and_ends_whatever_the_settings(here, busy_port):
    stray = {"BROKER": f"127.0.0.1:{busy_port}", "TOPIC_PREFIX": "live", "WORDS": "none", "METHOD": "no such"}
    stray |= dict.fromkeys(["PORT", "BROKER_PORT", "METRICS_PORT"], busy_port) | {"MISROUTE_RATE": "0.5"}
    with here.start(settings={f"CALLROUTE_{name}": value for name, value in stray.items()}) as demo:
        shown, told = demo.communicate()

    assert demo.returncode == 0, told
    assert "compiles the scoring kernels" in told
    assert "Calibrating: 100%" in told
    assert "\x1b" not in shown + told
    actions, verdicts, words = zip(*DECISION.findall(shown), strict=True)
    assert len(actions) == len(gzip.decompress(sample.CALLS.read_bytes()).splitlines())
    assert 0.1 < " ".join(words).count("[") / len(" ".join(words).split()) < 0.5
    accepted, misroutes = actions.count("accept"), sum("MISROUTE" in verdict for verdict in verdicts)
    assert re.search(rf"accepted +{accepted} .*: {misroutes} .* misrouted; at most 5% was asked", shown)
    assert re.search(
        rf"confirmed +{actions.count('confirm')} .*\n +rejected +{actions.count('reject')} ", shown
    )
    assert accepted > len(actions) * 0.4
    assert misroutes < accepted / 10


def test_on_a_terminal_it_feeds_the_dashboard_until_ctrl_c(here, few_examples):
    ours, theirs = pty.openpty()
    with (
        here.start(
            "--misroute-rate", 0.25, examples=few_examples, stdout=theirs, stderr=theirs, process_group=0
        ) as demo,
        os.fdopen(ours, errors="replace") as terminal,
        requests.Session() as browser,
    ):
        os.close(theirs)
        url = next(found[0] for line in terminal if (found := re.search(r"http://[\d.:]+", line)))
        browser.trust_env = False
        wait_until(lambda: "call-003" in browser.get(f"{url}/api/feed", timeout=PATIENCE).text)
        os.killpg(demo.pid, signal.SIGINT)
        shown = []
        with suppress(OSError):  # how Linux says that the other end has closed
            shown.extend(terminal)
        assert demo.wait(PATIENCE) == 0

    assert re.search(r"\d+ calls against their labels", "".join(shown))
    assert "Traceback" not in "".join(shown)


def test_a_closed_pipe_ends_it_quietly(here, few_examples):
    with here.start(examples=few_examples) as demo:
        demo.stdout.close()
        told = demo.stderr.read()
        assert demo.wait(PATIENCE) == 1
    assert told.splitlines()[-1].startswith("Sending")


def test_sigterm_while_it_starts(here):
    with here.start() as demo:
        here.kafka()
        demo.terminate()
        _, told = demo.communicate(timeout=PATIENCE)
    assert (demo.returncode, told.splitlines()[-1]) == (1, "Aborted!")


def test_even_killed_outright_it_leaves_nothing(here):
    with here.start(stderr=subprocess.DEVNULL):
        here.kafka()
    wait_until(lambda: not here.leftovers())


def test_a_part_that_fails_is_one_message(here):
    with here.start() as demo:
        here.kafka().kill()
        _, told = demo.communicate(timeout=PATIENCE)
    assert demo.returncode == 1
    assert only_error(told).startswith("`callroute broker` stopped: the local Kafka")


def test_kafka_that_cannot_be_fetched_is_one_message(here, tmp_path_factory):
    empty = str(tmp_path_factory.mktemp("empty"))
    with here.start(settings={"CALLROUTE_CACHE": empty, "CALLROUTE_MAVEN_REPOSITORY": empty}) as demo:
        _, told = demo.communicate(timeout=PATIENCE)
    assert demo.returncode == 1
    assert only_error(told).startswith("cannot fetch")
