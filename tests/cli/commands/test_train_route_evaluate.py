import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from callroute import codec, load_model
from callroute.cli import main
from tests.builders import traffic
from tests.kafka import run

CALLS = traffic(200, seed=6)
for mislabelled in CALLS[:10]:
    mislabelled.route = "balance" if mislabelled.route != "balance" else "lost_card"


@pytest.fixture
def calls(tmp_path):
    path = tmp_path / "calls.jsonl"
    path.write_bytes(codec.encode_lines(CALLS))
    return path


@pytest.fixture
def spoilt(tmp_path):
    path, good = tmp_path / "spoilt.jsonl", codec.encode_lines(CALLS[:2]).splitlines()
    path.write_bytes(b"\n".join([good[0], b"{oops", b'{"id": "x", "nbest": [{"text": 5}]}', good[1]]))
    return path


def test_train_keeps_the_rates_and_prints_no_data(calls, tmp_path):
    out = tmp_path / "m.model"
    result = run("train", calls, "--out", out, "--misroute-rate", 0.1, "--miss-rate", "lost_card=0.01")
    assert (result.exit_code, result.stdout) == (0, "")
    assert (
        "Training classifiers: 100%" in result.stderr and "needs at least 161 of its calls" in result.stderr
    )
    rates = load_model(out).rates
    assert (rates.misroute, rates.misses) == (0.1, {"lost_card": 0.01})


def test_route_prints_the_librarys_decisions_from_a_file_or_a_pipe(calls, model_path, router):
    expected = codec.encode_lines(router.decide(CALLS))
    assert run("route", calls, "--model", model_path).stdout_bytes == expected
    assert run("route", "-", "--model", model_path, input=calls.read_bytes()).stdout_bytes == expected


def test_route_reports_bad_lines_and_routes_the_rest(spoilt, model_path):
    result = run("route", spoilt, "--model", model_path)
    assert result.exit_code == 1
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [call.id for call in CALLS[:2]]
    assert "spoilt.jsonl:2: not JSON" in result.stderr and "spoilt.jsonl:3: Expected `str`" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message_and_a_closed_pipe_none(calls, model_path):
    command = [sys.executable, "-m", "callroute", "route", calls, "--model", model_path]
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode and "Error: No space left on device" in result.stderr
    assert "Traceback" not in result.stderr
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_train_writes_no_model_from_a_file_with_bad_lines(calls, spoilt, tmp_path):
    result = run("train", calls, spoilt, "--out", tmp_path / "m.model")
    assert result.exit_code == 1 and "2 lines could not be read" in result.stderr
    assert not (tmp_path / "m.model").exists()


@pytest.mark.parametrize(
    ("make", "cause"),
    [(os.mkfifo, "not an ordinary file"), (lambda path: path.write_text("a,b"), "overwritten")],
)
def test_train_replaces_nothing_but_a_model(calls, tmp_path, make, cause):
    make(out := tmp_path / "out")
    before = out.stat()
    result = run("train", calls, "--out", out)
    assert result.exit_code == 1 and cause in result.stderr
    assert out.stat().st_ino == before.st_ino


def test_evaluate_gives_tables_json_and_a_page(calls, model_path, tmp_path):
    report = json.loads(run("evaluate", calls, "--model", model_path, "--json").stdout)
    shown = run("evaluate", calls, "--model", model_path, "--html", tmp_path / "report.html").stdout
    assert report["utterances"] == 200 and 5 <= report["route"]["error"] < 10
    assert f"{report['route']['error']:.1f}%" in shown and "Most confused routes" in shown
    assert report["model"] in (tmp_path / "report.html").read_text()


def test_evaluate_says_when_most_messages_hold_nothing_heard(calls, model_path):
    line = '{"id": "t1", "reference": "i lost my card", "route": "lost_card"}'
    assert '"source": "typed"' in run("evaluate", "-", "--model", model_path, input=line).stderr
    assert "typed" not in run("evaluate", "-", calls, "--model", model_path, input=line).stderr


def test_a_typed_example_without_an_id_is_scored(model_path):
    line = '{"reference": "i lost my card", "route": "lost_card"}'
    assert json.loads(run("route", "-", "--model", model_path, input=line).stdout)["route"] == "lost_card"


def test_a_name_that_the_locale_cannot_write_is_escaped(model_path):
    line = json.dumps({"id": "u1", "nbest": [{"text": "i lost my card"}], "route": "挂失"})
    words = ["evaluate", "-", "--model", str(model_path)]
    assert r"\u6302\u5931" in CliRunner("latin-1").invoke(main, words, line, catch_exceptions=False).stdout


def test_help_cuts_no_summary_short():
    commands = run("--help").stdout.partition("Commands:")[2]
    assert "..." not in commands and "that it was not trained on." in " ".join(commands.split())


def test_under_a_policy_the_right_queue_is_right(calls, model_path, tmp_path):
    routes = ["balance", "cancel_transfer", "close_account", "lost_card"]
    policy = tmp_path / "policy.yaml"
    policy.write_text(
        json.dumps({"default_destination": "desk", "routes": {r: {"destination": "bank"} for r in routes}})
    )
    report = json.loads(run("evaluate", calls, "--model", model_path, "--policy", policy, "--json").stdout)
    assert report["route"]["error"] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("route missing.jsonl --model {model}", "missing.jsonl"),
        ("route {calls} --model missing.model", "cannot read the model missing.model"),
        ("route {calls} --model {calls}", "is not a callroute model"),
        ("route {calls} --model {model} --route-rate frod=0.01", "'frod', which is not a route"),
        ("train {calls} --out {calls}", "would be overwritten"),
        ("train {calls} --out nowhere/m.model", "cannot write nowhere/m.model"),
        ("train {calls} --out m.model --misroute-rate 5", "such as 0.05 for 5%"),
        ("route {calls} --model {model} --miss-rate lost_card=1%", "such as 0.05 for 5%"),
        ("train {calls} --out=", "name is empty"),
        ("evaluate {calls} --model {model} --html=", "name is empty"),
    ],
)
def test_a_mistake_gets_one_clear_message(calls, model_path, words, cause):
    result = run(*words.format(calls=calls, model=model_path).split())
    assert result.exit_code != 0 and result.stdout == ""
    assert cause in result.stderr
