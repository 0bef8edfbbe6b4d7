import json
import subprocess
import sys

import pytest

SCRIPT = """
import logging, sys, structlog
from callroute.errors import ModelError
from callroute.runtime import logs

logs.configure(logs.LogSettings("debug", sys.argv[1]))
structlog.get_logger("callroute.test").debug("ours", count=2)
logging.getLogger("faust.app").debug("read %s", sys.argv[2])
try:
    int(sys.argv[2])
except ValueError:
    logging.getLogger("aiohttp.server").exception("theirs")
structlog.get_logger("callroute.test").error("mendable", exc_info=ModelError("bank.model is damaged"))
"""


def logged(format, more=""):
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT + more, format, "my pin"], capture_output=True, text=True
    )
    assert (run.returncode, run.stdout) == (0, "")
    assert "my pin" not in run.stderr
    return run.stderr


def test_off_a_terminal_every_line_is_json_and_quotes_no_input():
    ours, theirs, mendable = map(json.loads, logged("auto").splitlines())
    assert (ours["event"], ours["level"], ours["count"]) == ("ours", "debug", 2)
    assert (theirs["logger"], theirs["exception"].splitlines()[-1]) == ("aiohttp.server", "ValueError")
    assert mendable["exception"] == "ModelError: bank.model is damaged"


def test_text_quotes_no_input_either():
    assert "count=2" in logged("text")


def test_kafka_retries_are_said_once():
    script = SCRIPT + 'for _ in range(100): logging.getLogger("aiokafka").error("Unable to connect")'
    run = subprocess.run([sys.executable, "-c", script, "json", "my pin"], capture_output=True, text=True)
    assert run.stderr.count("Unable to connect") == 1


@pytest.mark.parametrize(
    ("error", "is_logged"),
    [
        ("GroupCoordinatorNotAvailableError", False),
        ("GroupLoadInProgressError", False),
        ("NotCoordinatorForGroupError", False),
        ("GroupAuthorizationFailedError", True),
    ],
)
def test_a_coordinator_that_is_starting_is_no_fault_but_a_refusal_is(error, is_logged):
    script = f"""
from aiokafka import errors
logging.getLogger("aiokafka").error("Error sending a request [%s]", errors.{error}())
"""
    assert (error in logged("json", script)) == is_logged


def test_a_file_name_that_is_not_utf8_is_still_logged():
    script = SCRIPT.replace("count=2", r"path='caf\udce9'")
    run = subprocess.run([sys.executable, "-c", script, "json", "my pin"], capture_output=True, text=True)
    assert json.loads(run.stderr.splitlines()[0])["path"] == "caf\udce9"


def test_our_own_lines_are_limited_too_and_the_next_counts_the_rest():
    script = """
for _ in range(100): structlog.get_logger("callroute.test").warning("again")
logs.PERIOD_SECONDS = 0
structlog.get_logger("callroute.test").warning("again")
"""
    lines = [json.loads(line) for line in logged("json", script).splitlines() if "again" in line]
    assert [line.get("left_out") for line in lines] == [None] * 20 + [80]


def test_what_asyncio_says_of_a_failed_callback_or_task_quotes_nothing():
    script = """
import asyncio
async def failing(): int(sys.argv[2])
async def main():
    asyncio.get_running_loop().call_soon(int, sys.argv[2])
    asyncio.create_task(failing())
    await asyncio.sleep(0.01)
logs.PERIOD_SECONDS = 0
asyncio.run(main())
logging.getLogger("botocore").debug(sys.argv[2])
"""
    events = [json.loads(line)["event"] for line in logged("json", script).splitlines()]
    assert events[-2:] == ["Exception in callback int", "Task exception was never retrieved"]
