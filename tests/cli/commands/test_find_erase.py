import gzip
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from callroute import codec
from callroute.evaluation.review import Pick
from callroute.learning.store import Arrival, Store
from callroute.messages import FramesMessage, Outcome
from callroute.storage.erasure import Caller, marks_of
from callroute.storage.inputs import FileReader
from callroute.storage.recording import Recording, Writer, read_turns
from callroute.storage.recording_file import Origin
from callroute.storage.review_sheets import write_sheet
from tests.builders import utterance
from tests.decisions import decision
from tests.kafka import run
from tests.sheets import fill, rows_of
from tests.stored import everything_in

GONE = [
    utterance("my zebra ate the card", id="007", call_id="=CA77", meta={"from": {"number": "+447700900123"}}),
    utterance("the zebra one", id="turn-two", call_id="=CA77"),
]
KEPT = [
    utterance("what is my balance", id="k1", call_id="=CA771", meta={"from": {"number": "+4477009001234"}}),
    utterance("i lost my card", id="k2"),
]
CALLS = [KEPT[0], *GONE, KEPT[1]]


def add_calls(writer, calls):
    for at, call in enumerate(calls):
        writer.add(call, at)
        writer.add(FramesMessage(id=call.id, best_path=[1.0]), at)
        writer.add(decision(call.id, text=call.nbest[0].text, call_id=call.call_id), at)
        writer.add(Outcome(call.id, "lost_card", "agent"), at)


def record(name, calls, finish=True):
    with Writer(Path(name), Origin("cluster", ["nbest"], "masked")) as writer:
        add_calls(writer, calls)
        if finish:
            writer.finish()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old").mkdir()
    record("monday", CALLS)
    record("old/crashed", CALLS, finish=False)
    with Store(Path("bank.model.learning")) as store:
        store.add([Arrival(1.0, call) for call in CALLS], {})
    Path("calls.jsonl").write_bytes(codec.encode_lines(CALLS).replace(b"\n", b"\r\n"))
    Path("old/calls.jsonl.gz").write_bytes(gzip.compress(codec.encode_lines(CALLS)))
    Path("labels.csv").write_text('Labels\nid;route;reference\n007;pin;"my zebra\nate it"\nk1;balance;\n')
    picks = [Pick(each.id, each.call_id, each.nbest[0].text, [], ["pin"], 0.5, "random") for each in CALLS]
    for name in ("sheet.csv", "sheet.xlsx"):
        write_sheet(Path(name), picks, ["pin"])
        fill(Path(name), lambda row: {"route": "pin"})


@pytest.mark.parametrize("naming", ["--call-id==CA77", "--meta=+447700900123", "--meta=number=+447700900123"])
def test_a_caller_is_found_everywhere_and_then_nowhere_and_other_calls_stay_whole(naming):
    before, modes = list(read_turns("monday")), {path: path.stat().st_mode for path in Path().rglob("*")}
    found = [json.loads(line) for line in run("find", ".", naming).stdout.splitlines()]
    assert len(found) == 2 * 8 + 5 * 2 + 1
    assert {each["file"] for each in found} >= {"labels.csv", "sheet.xlsx[review]", "old/crashed"}
    assert not any("balance" in str(each["content"].get("nbest")) for each in found)

    erased = run("erase", ".", naming)

    assert erased.exit_code == 0
    assert "monday: removed 2 frames messages, 2 decisions, 2 outcomes, 2 utterances." in erased.stdout
    assert "zebra" not in erased.output
    for trace in ("zebra", "CA77\\b", "turn-two", "447700900123\\b"):
        assert not everything_in(Path()).matching(trace)
    assert run("find", ".", naming).stdout == ""
    assert list(read_turns("monday")) == list(read_turns("old/crashed")) == [before[0], before[-1]]
    with Store(Path("bank.model.learning")) as store:
        store.add([Arrival(2.0, call) for call in GONE], {})  # as when Kafka is read again
        assert [turn.utterance for turn in store.turns()] == KEPT
    with Recording("monday") as recording:
        assert recording.is_finished
    assert Path("calls.jsonl").read_bytes() == codec.encode_lines(KEPT).replace(b"\n", b"\r\n")
    assert gzip.decompress(Path("old/calls.jsonl.gz").read_bytes()) == codec.encode_lines(KEPT)
    assert Path("labels.csv").read_text() == "Labels\nid;route;reference\nk1;balance;\n"
    for sheet in ("sheet.csv", "sheet.xlsx"):
        assert [row["id"] for row in rows_of(Path(sheet)) if row["id"]] == ["k1", "k2"]
        assert [each.route for each in FileReader().read(["calls.jsonl", sheet])] == ["pin", "pin"]
    assert {path: path.stat().st_mode for path in Path().rglob("*")} == modes
    assert openpyxl.load_workbook("sheet.xlsx").active.data_validations.count == 1
    assert zipfile.ZipFile("sheet.xlsx").testzip() is None


def test_another_call_that_reuses_an_utterances_id_is_kept():
    record("tuesday", [utterance("what are the fees", id="007", call_id="another")])
    before = Path("tuesday").read_bytes()
    assert run("erase", "monday", "tuesday", "--call-id", "=CA77").exit_code == 0
    assert Path("tuesday").read_bytes() == before


def test_nothing_is_erased_while_a_recording_is_still_being_made():
    before = Path("calls.jsonl").read_bytes()
    with Writer(Path("today"), Origin(None, [], "masked")) as writer:
        add_calls(writer, CALLS)
        writer.flush()
        refused = run("erase", "calls.jsonl", "today", "--call-id", "=CA77")
    assert (refused.exit_code, "still being recorded" in refused.stderr) == (1, True)
    assert Path("calls.jsonl").read_bytes() == before


def test_what_cannot_be_searched_is_named_and_the_rest_erased():
    Path("pretty.json").write_text(json.dumps({"id": "x", "call_id": "=CA77"}, indent=1))
    data = Path("monday").read_bytes()
    Path("monday").write_bytes(data[:200] + b"????" + data[204:])
    result = run("erase", ".", "--call-id", "=CA77")
    assert result.exit_code == 1
    assert "pretty.json:3: may name the caller" in result.stderr
    assert "monday is damaged" in result.stderr
    assert "calls.jsonl: removed 2 lines." in result.stdout


def test_a_model_stands_for_its_learners_store():
    Path("bank.model").write_bytes(b"callroute model 2\n\0")
    assert len(run("find", "bank.model", "--call-id", "=CA77").stdout.splitlines()) == 2


def test_a_link_is_followed():
    Path("latest.jsonl").symlink_to("calls.jsonl")
    run("erase", "latest.jsonl", "--call-id", "k2")
    assert [each.id for each in FileReader().read("calls.jsonl")] == ["k1", "007", "turn-two"]


@pytest.mark.parametrize("arguments", [[], ["--call-id", ""], ["--meta", "number="]])
def test_a_caller_must_be_named(arguments):
    assert run("erase", ".", *arguments).exit_code == 2


def test_an_erased_callers_marks_know_their_calls_and_no_others():
    marks = Caller(meta_values=frozenset(["+447700900123"])).including(GONE[:1]).marks
    assert [not marks.isdisjoint(marks_of(call)) for call in CALLS] == [False, True, True, False]
