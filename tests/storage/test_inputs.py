import gzip
import json
import os
import threading
import tracemalloc
from codecs import BOM_UTF8

import pytest
from msgspec import UNSET

from callroute import codec, limits
from callroute.errors import CallrouteError
from callroute.messages import Outcome
from callroute.recognisers import Reader
from callroute.storage import lines, recording
from callroute.storage.inputs import BadLine, FileReader
from tests import builders
from tests.decisions import decision
from tests.recognisers.writers import WRITERS, format_of, write

TRAFFIC = builders.traffic(3)
LINES = codec.encode_lines(TRAFFIC)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(data, format=None, name="calls", **settings):
        (tmp_path / name).write_bytes(data)
        return list(FileReader(Reader(format), **settings).read(name))

    return read


def summary(items):
    return [each.line if isinstance(each, BadLine) else (each.id, each.nbest[0].text) for each in items]


@pytest.mark.parametrize(
    "saved",
    [
        LINES,
        LINES.rstrip(),
        BOM_UTF8 + LINES.replace(b"\n", b"\r\n \r\n"),
        LINES.replace(b"\n", b"\r"),
        LINES.replace(b"\n", b""),
        gzip.compress(LINES),
        gzip.compress(LINES[:99]) + gzip.compress(LINES[99:]),
        "\n".join(json.dumps(json.loads(line), indent=2) for line in LINES.splitlines()).encode(),
    ],
    ids=["plain", "unended", "windows", "returns", "joined", "gzip", "two gzip members", "pretty"],
)
@pytest.mark.parametrize("name", ["calls.jsonl", "calls.txt"])
def test_messages_are_read_however_they_were_saved(read, saved, name):
    assert read(saved, name=name) == TRAFFIC


def test_an_empty_file_holds_nothing_and_is_told_of(read):
    notices = []
    read(b"", notify=notices.append)
    assert notices == ["calls holds no utterance."]
    assert read(b"") == read(b"\n\n") == read(b"", "vosk") == []


def test_a_bad_line_is_named_and_its_neighbours_are_read(read):
    first, second = LINES.splitlines(keepends=True)[:2]
    good, bad, other = read(first + b'\n{"id": "x", "call_id": "c", "nbest": 3}\n' + second)
    assert [good, other] == TRAFFIC[:2]
    assert (str(bad), bad.id, bad.call_id) == (
        "calls:3: Expected `array`, got `int` - at `$.nbest`",
        "x",
        "c",
    )


@pytest.mark.parametrize(
    "cut", [b'{"text": "hal', b'{"text":', b'{"result": [', b'{"a": [{"b": 1}', b"hello"]
)
@pytest.mark.parametrize("at", range(3))
def test_a_line_cut_short_does_not_swallow_the_next(read, cut, at):
    lines = [b'{"text": "hi"}'] * 3
    lines[at] = cut
    expected = [line if line == at + 1 else (f"calls:{line}", "hi") for line in (1, 2, 3)]
    assert summary(read(b"\n".join(lines), "vosk")) == expected


def test_only_a_labelled_example_may_lack_an_id(read):
    labelled, unlabelled = read(b'{"nbest": [{"text": "hi"}], "route": null}\n{"nbest": [{"text": "hi"}]}')
    assert (labelled.id, labelled.route) == ("calls:1", None)
    assert "no `id`" in unlabelled.cause


def test_words_in_an_unknown_field_do_not_pass_for_silence(read):
    loose, silent = read(b'{"id": "a", "transcript": "hi", "route": "x"}\n{"id": "b"}')
    assert "--from" in loose.cause
    assert silent == builders.utterance(id="b")


def test_a_truncated_gzip_gives_its_good_lines_first(read):
    many = builders.traffic(100)
    packed = gzip.compress(codec.encode_lines(many))
    *good, bad = read(packed[: len(packed) // 2])
    assert len(good) > 30
    assert good == many[: len(good)]
    assert str(bad) == f"calls:{len(good) + 1}: the gzip file is cut short or damaged from here on"


@pytest.mark.parametrize(
    ("format", "filler"), [(None, b"x"), ("vosk", b" " * 9999 + b"1,\n")], ids=["line", "document"]
)
def test_what_is_far_too_long_is_refused_in_bounded_memory(tmp_path, format, filler):
    path = tmp_path / "long.gz"
    huge = b"[\n" if format else b""
    huge += filler * (10 * limits.MESSAGE_BYTES // len(filler)) + b"]\n"
    path.write_bytes(gzip.compress(huge + (b'{"text": "hi"}' if format else LINES), 1))
    tracemalloc.start()
    bad, *good = FileReader(Reader(format)).read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (bad.line, len(good)) == (1, 1 if format else 3)
    assert "over the limit" in bad.cause
    assert peak < 5 * limits.MESSAGE_BYTES


@pytest.mark.parametrize("name", ["absent.jsonl", "absent.csv", "absent.xlsx", "absent.yml"])
def test_a_missing_file_is_one_clear_error(tmp_path, name):
    with pytest.raises(CallrouteError, match=f"cannot read .*{name}: No such file"):
        list(FileReader().read(tmp_path / name))


@pytest.mark.parametrize("writer", [None, "google", "nlsml"])
def test_a_slow_pipe_is_not_waited_on(tmp_path, writer):
    path, answered = tmp_path / "pipe", threading.Event()
    os.mkfifo(path)

    def send():
        with path.open("wb", buffering=0) as pipe:
            pipe.write((write(writer, TRAFFIC[0]) if writer else codec.encode(TRAFFIC[0])) + b"\n")
            answered.wait(60)

    sender = threading.Thread(target=send)
    sender.start()
    [first] = next(FileReader(Reader(writer)).read_batches(path))
    assert sender.is_alive()
    answered.set()
    assert first.nbest[0].text == TRAFFIC[0].nbest[0].text


@pytest.mark.parametrize("writer", [name for name in WRITERS if name not in ("nlsml", "kaldi", "ctm")])
@pytest.mark.parametrize("indent", [0, 2])
def test_a_pretty_printed_file_is_one_turn(read, writer, indent):
    spoken = builders.traffic(1)[0]
    spoken.nbest[0].text += ' "}]'
    pretty = json.dumps(WRITERS[writer](spoken), indent=indent).replace("\n", "\r\n").encode()
    expected = Reader(format_of(writer)).read(write(writer, spoken), "calls:1")
    assert read(BOM_UTF8 + pretty, format_of(writer)) == [expected]
    assert len(read(pretty + b"\n" + pretty, format_of(writer))) == 2


def test_an_array_with_an_event_a_line_is_one_turn(read):
    assert summary(read(b'[\n{"text": "i want"},\n{"text": "out"}\n]', "vosk")) == [("calls:1", "i want out")]


def test_xml_results_are_told_apart(read):
    whole = b"<result><interpretation><input>hi</input></interpretation></result>"
    lines = [whole, b"<result><interpretation><inp", b'<?xml version="1.0"?>', whole.replace(b"><", b">\n<")]
    assert summary(read(b"\n".join(lines), "nlsml")) == [("calls:1", "hi"), 2, ("calls:3", "hi")]


def test_kaldi_and_ctm_name_their_own_utterances(read):
    assert summary(read(b"a-1-1 hi\na-1-2 high\nb-1 bye\n", "kaldi")) == [("a-1", "hi"), ("b", "bye")]
    assert summary(read(b";; x\na 1 0 1 hi\n;; y\na 1 1 1 you\nb 1 0 1 bye", "ctm")) == [
        ("a", "hi you"),
        ("b", "bye"),
    ]


@pytest.mark.parametrize("writer", ["kaldi", "ctm", "nlsml", "vosk"])
@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
@pytest.mark.parametrize("block_bytes", [1, 1 << 20])
def test_every_line_end_reads_alike(read, monkeypatch, writer, end, block_bytes):
    clean = b"".join(write(writer, each) + b"\n" for each in TRAFFIC)
    expected = read(clean, writer)
    assert [each.nbest[0].text for each in expected] == [each.nbest[0].text for each in TRAFFIC]
    monkeypatch.setattr(lines, "_BLOCK_BYTES", block_bytes)
    assert read(clean.replace(b"\n", end), writer) == expected


@pytest.mark.parametrize(
    ("indent", "places"), [(None, ["1", "1#2", "1#3"]), (2, ["1", "3", "5"])], ids=["compact", "pretty"]
)
@pytest.mark.parametrize("between", ["", " "])
@pytest.mark.parametrize("events", [False, True])
def test_values_with_no_newline_between_them_are_each_a_turn(read, indent, places, between, events):
    texts = ["hi", 'a "}{" b \\', "bye"]
    joined = between.join(json.dumps({"text": text}, indent=indent) for text in texts)
    expected = [(f"calls:{place}", text) for place, text in zip(places, texts, strict=True)]
    assert summary(read(joined.encode(), "vosk", events=events)) == expected


def test_damage_among_joined_values_passes_for_no_turn(read):
    assert summary(read(b'{"text": "hi"}{"text": "ha', "vosk")) == [("calls:1", "hi"), 1]
    assert summary(read(b'[{"text": "no"} {"text": "commas"} {"text": "here"}]', "vosk")) == [1]


def test_a_log_read_line_by_line_earns_one_hint(read):
    notices = []
    read(b'{"text": ""}\n{"partial": "a"}\n{"partial": "a b"}\n', "vosk", notify=notices.append)
    assert notices == ["calls:2 holds only a partial result. For a log of events, add --events."]


def test_an_outcome_is_matched_to_a_route_or_reported(tmp_path):
    names = ["Lost Card", "cards desk", "balance", "lost_crad", "Mortgages", "Out of scope"]
    with recording.Writer(tmp_path / "monday", recording.Origin(None, [], "plain")) as writer:
        for at, name in enumerate(names):
            writer.add(builders.utterance("hello", id=name), at)
            writer.add(decision(name, "lost_card", destination="Cards desk"), at)
            writer.add(Outcome(name, name, "agent"), at)
        writer.finish()
    (tmp_path / "new.csv").write_text("text,route\nmy mortgage,mortgages\n")
    notices = []
    calls = FileReader(notify=notices.append).read([tmp_path / "monday", tmp_path / "new.csv"])
    assert [each.route for each in calls][:6] == [
        "lost_card",
        "lost_card",
        "balance",
        UNSET,
        "mortgages",
        None,
    ]
    assert ["'lost_crad'" in notice for notice in notices] == [True]


def test_a_recording_is_read_like_any_other_file(tmp_path):
    with recording.Writer(tmp_path / "monday", recording.Origin(None, [], "plain")) as writer:
        for at, utterance in enumerate(TRAFFIC):
            writer.add(utterance, at)
        writer.finish()
    assert list(FileReader().read(tmp_path / "monday")) == TRAFFIC


@pytest.mark.parametrize("name", ["calls.txt", "calls.csv", "nlu.yml"])
def test_a_damaged_gzip_file_of_any_kind_is_one_clear_error(read, name):
    with pytest.raises(CallrouteError, match=f"{name}: the gzip file is cut short or damaged"):
        read(b"\x1f\x8bdamaged from the start", name=name)
