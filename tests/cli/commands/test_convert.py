import gzip
import json
from pathlib import Path

import pytest

from callroute.storage.inputs import FileReader
from callroute.storage.labels import Labels
from callroute.storage.recording import Writer
from callroute.storage.recording_file import Origin
from tests.builders import utterance
from tests.kafka import run


@pytest.fixture
def convert(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("calls").mkdir()

    def convert(arguments, files, input=None):
        for name, content in files.items():
            Path(name).write_text(content)
        return run("convert", *arguments.split(), input=input)

    return convert


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


CALLS = {
    "calls/a.json": '{\n "text": "pin 1234"\n}',
    "calls/b.json": '{"text": "hm"}',
    "calls/c.json": '{"text": "x"}',
}
ALL = " ".join(CALLS) + " --from vosk"


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("l.csv", "ID;Intent;Transcript\na;pin;my pin\ncalls/b.json:1;out_of_scope;\nz;pin;\n"),
        (
            "l.jsonl",
            '{"id":"a.json","route":"pin","reference":"my pin"}\n{"id":"b","route":null}\n{"id":"z"}',
        ),
    ],
)
def test_labels_are_joined_by_id_and_strays_are_told(convert, name, labels):
    result = convert(f"{ALL} --labels {name} --words plain", {**CALLS, name: labels})
    assert printed(result) == [
        {
            "id": "calls/a.json:1",
            "nbest": [{"text": "pin 1234"}],
            "source": "vosk",
            "reference": "my pin",
            "route": "pin",
        },
        {"id": "calls/b.json:1", "nbest": [{"text": "hm"}], "source": "vosk", "route": None},
        {"id": "calls/c.json:1", "nbest": [{"text": "x"}], "source": "vosk"},
    ]
    assert "no label: 1, such as 'calls/c.json:1'" in result.stderr
    assert "no utterance: 1, such as 'z'" in result.stderr


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("id,route\nq,pin\n", "no id matches"),
        ("id,route\na,pin\na,card\n", "l.csv:3: an earlier row labels 'a' differently"),
        ("id,route\n,pin\n", "l.csv:2: the row has no id"),
        ("name,route\na,pin\n", "--id-column"),
    ],
)
def test_labels_that_cannot_be_joined_write_nothing(convert, labels, cause):
    result = convert(f"{ALL} --labels l.csv --out o.jsonl", {**CALLS, "l.csv": labels})
    assert (result.exit_code, Path("o.jsonl").exists()) == (1, False)
    assert cause in result.stderr


def test_one_label_is_not_given_to_two_files_of_the_same_name(convert):
    files = {**CALLS, "a.json": '{"text": "my balance"}', "l.csv": "id,route\na,pin\n"}
    result = convert(f"a.json {ALL} --labels l.csv --out o.jsonl", files)
    assert (result.exit_code, Path("o.jsonl").exists()) == (1, False)
    assert "fits both 'a.json:1' and 'calls/a.json:1'" in result.stderr


def test_secrets_are_masked_in_a_file_that_only_its_owner_can_read(convert):
    convert(f"{ALL} --labels l.csv --out o.jsonl", {**CALLS, "l.csv": "id,route,reference\na,pin,pin 1234\n"})
    first = next(FileReader().read("o.jsonl"))
    assert (first.nbest[0].text, first.reference) == ("pin #", "pin #")
    assert Path("o.jsonl").stat().st_mode & 0o077 == 0


def test_a_policys_own_secrets_are_masked_too(convert):
    files = {
        "p.yaml": "default_destination: a\nsecrets: ['zx[a-z]+']",
        "t.csv": "text,route\nclose zxqua now,close",
    }
    assert printed(convert("t.csv --policy p.yaml", files))[0]["reference"] == "close # now"
    assert "p.yaml:2: " in convert("t.csv --policy p.yaml", {"p.yaml": "a: b\nsecrets: ['(']"}).stderr


def test_a_recordings_calls_still_say_where_they_came_from(convert):
    with Writer(Path("monday"), Origin("east", ["nbest", "decisions"], "masked")) as writer:
        writer.add(utterance("hello"), 0)
        writer.finish()
    [again] = printed(convert("-", {}, input=convert("monday", {}).stdout))
    assert again["recorded_from"] == ["east/nbest", "east/decisions"]


def test_the_output_is_what_its_name_says(convert):
    convert(f"{ALL} --out o.jsonl.gz", CALLS)
    assert gzip.decompress(Path("o.jsonl.gz").read_bytes()) == convert(ALL, {}).stdout_bytes
    assert "read as a table" in convert(f"{ALL} --out o.csv", {}).stderr


def test_a_channel_that_hides_all_the_speech_earns_a_hint(convert):
    call = {"results": [{"alternatives": [{"transcript": "hi"}], "channelTag": 1}]}
    result = convert("- --from google --channel 0", {}, input=json.dumps(call))
    assert "stdin:1 has speech on channel 1, and none on --channel 0" in result.stderr


def test_a_sheets_further_columns_come_with_its_labels(tmp_path):
    (tmp_path / "review.csv").write_text("id,text,route,sample\na,as heard,,random\n")
    label = Labels(tmp_path / "review.csv", extras=["sample"]).find("a")
    assert (label.reference, label.extras) == (None, {"sample": "random"})


def test_bad_lines_fail_the_command_after_the_good_ones_are_written(convert):
    result = convert("- --from vosk", {}, input='oops\n{"text": "hi"}\n')
    assert (result.exit_code, [each["id"] for each in printed(result)]) == (1, ["stdin:2"])
    assert result.stderr.startswith("stdin:1: vosk payload: not JSON")


def test_an_input_is_never_overwritten(convert):
    assert "one of the inputs" in convert(f"{ALL} --out calls/b.json", CALLS).stderr


def test_kaldis_costs_become_scores(convert):
    files = {"text": "u-1 card\nu-2 cart\n", "lm": "\ufeffu-1 5\nu-2 7\n", "ac": "u-2 90\nu-1 100\n"}
    result = convert("text --from kaldi --kaldi-costs lm ac --acoustic-scale 0.5", files)
    assert printed(result)[0]["nbest"] == [{"text": "card", "score": -55}, {"text": "cart", "score": -52}]


def test_a_converted_table_can_still_be_scored(convert):
    convert("t.csv --out o.jsonl", {"t.csv": "text,route\nhi,greet\n"})
    for scored in (False, True):
        assert list(FileReader().read("o.jsonl", score_typed=scored)) == list(
            FileReader().read("t.csv", score_typed=scored)
        )
