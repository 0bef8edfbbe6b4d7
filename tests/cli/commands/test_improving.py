"""`review`, `train` and `compare`, as an analyst runs them."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec import UNSET
from msgspec.structs import replace

import callroute
from callroute import codec
from callroute.storage.recording import Writer
from callroute.storage.recording_file import Origin
from tests import builders, kafka
from tests.sheets import fill, rows_of

CALLS = builders.traffic(300, seed=9, frames=False)
UNLABELLED = [replace(call, route=UNSET, reference=None) for call in CALLS]


@pytest.fixture
def run(tmp_path, monkeypatch, model_path, other_model_path):
    monkeypatch.chdir(tmp_path)
    shutil.copy(model_path, "fast.model")
    shutil.copy(other_model_path, "paper.model")
    Path("labelled.jsonl").write_bytes(codec.encode_lines(CALLS))
    Path("calls.jsonl").write_bytes(codec.encode_lines(UNLABELLED))

    def run(arguments, status=0):
        result = kafka.run(*arguments.split())
        assert result.exit_code == status, result.output
        return result

    return run


def label(sheet):
    routes = {call.id: call.route for call in CALLS}
    fill(Path(sheet), lambda row: {"route": routes[row["id"]]})


@pytest.mark.parametrize(("calls", "sheet"), [("day.recording", "s.xlsx"), ("calls.jsonl", "s.csv")])
def test_from_traffic_through_a_sheet_to_a_model_calibrated_on_the_random_share(run, calls, sheet):
    with Writer(Path("day.recording"), Origin(None, [], "masked")) as writer:
        for at, call in enumerate(UNLABELLED):
            writer.add(call, at)
        writer.finish()
    assert (
        "100 of 300"
        in run(f"review {calls} --model fast.model --out {sheet} --count 100 --random-share 0.4").stderr
    )
    label(sheet)
    assert "from 100 examples" in run(f"train {calls} {sheet} --out new.model --method paper").stderr
    assert len(callroute.load_model("new.model").held_out.truth) == 40

    measured = run(f"evaluate {calls} {sheet} --model fast.model --json")
    assert json.loads(measured.stdout)["route"]["count"] == 40
    assert "60 picked calls are not measured" in measured.stderr
    compared = run(f"compare {calls} {sheet} --model fast.model --model fast.model --json")
    assert json.loads(compared.stdout)["error"]["calls"] == 40
    assert run(f"convert {calls} --labels {sheet}").stdout.count('"picked":true') == 60

    run(f"review {calls} {sheet} --model new.model --out next.csv --count 50")
    first, second = ({row["id"] for row in rows_of(Path(name))} for name in (sheet, "next.csv"))
    assert len(second - first) == 50


def test_a_worse_model_fails_the_gate_and_a_better_one_passes(run):
    confused = [replace(c, route="balance") if c.route == "lost_card" else c for c in builders.traffic(150)]
    callroute.save_model(callroute.train(confused, method="paper"), "worse.model")
    failed = run("compare labelled.jsonl --model fast.model --model worse.model", status=3)
    assert "routes more calls wrongly" in failed.stderr
    assert "The old model is shown to route better" in failed.stdout
    passed = run("compare labelled.jsonl --model worse.model --model fast.model --max-error-rise 0")
    assert "The new model is shown to route better" in passed.stdout
    run("compare calls.jsonl --model fast.model --model worse.model")
    run("compare calls.jsonl --model fast.model --model worse.model --max-changed 0.1", status=3)


def test_examples_are_masked_and_cannot_drive_the_terminal(run):
    spoken = [
        replace(c, id=f"\x1b[2J{c.id}", nbest=[replace(h, text=f"4111 please {h.text}") for h in c.nbest])
        for c in UNLABELLED
    ]
    Path("secret.jsonl").write_bytes(codec.encode_lines(spoken))
    both = "compare secret.jsonl --model paper.model --model fast.model"
    tables = run(both).stdout
    assert "#" in tables and "4111" not in tables and "\x1b" not in tables
    assert json.loads(run(f"{both} --json --words none").stdout)["changes"][0]["examples"][0]["words"] == ""


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("compare calls.jsonl --model fast.model", 2, "--model OLD --model NEW"),
        ("compare calls.jsonl --model fast.model --model calls.jsonl", 1, "not a callroute model"),
        ("compare calls.jsonl bad.jsonl --model fast.model --model fast.model", 1, "bad.jsonl:1"),
        ("review calls.jsonl --model fast.model --out s.ods", 1, "ends in .xlsx or .csv"),
        ("review calls.jsonl --model fast.model --out nowhere/s.csv", 1, "cannot write"),
        ("review calls.jsonl --model fast.model --out s.csv --random-share nan", 1, "from 0 to 1"),
        ("review labelled.jsonl --model fast.model --out s.csv", 1, "have a route already"),
    ],
)
def test_mistakes_are_named(run, arguments, status, message):
    Path("bad.jsonl").write_text("not json\n")
    assert message in run(arguments, status).stderr
    assert not Path("s.csv").exists()
