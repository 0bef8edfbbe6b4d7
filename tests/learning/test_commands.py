"""`learn --out` and `discover`, as a user runs them."""

import csv
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

import callroute
from callroute import codec
from callroute.messages import Outcome
from callroute.model_card import Learned
from callroute.storage.recording import Origin, Writer
from tests.builders import REQUESTS, utterance
from tests.kafka import run
from tests.learning import line


def recorded(path, turns, outcomes=()):
    with Writer(path, Origin(None, [], "masked")) as writer:
        for turn in turns:
            for message in (turn.utterance, turn.decision):
                writer.add(message, int(1000 * turn.time))
        for outcome in outcomes:
            writer.add(outcome, 10**6)
        writer.finish()
    return path


def routed(path, texts):
    decisions = callroute.Router(callroute.load_model(path)).decide([utterance(text) for text in texts])
    return [decision.route for decision in decisions]


def thresholds(path):
    return callroute.Router(callroute.load_model(path)).card.thresholds


def test_answers_teach_new_words_and_the_model_holds_none_of_them(tmp_path, examples, first_day, turns):
    new, slip = tmp_path / "new.model", Outcome(None, "blance", "agent", "call-0")
    calls = recorded(tmp_path / "calls.recording", turns, [slip])
    result = run("learn", examples, calls, "--model", first_day, "--out", new)
    assert result.exit_code == 0, result.output
    assert "'blance'" in result.output
    model = callroute.load_model(new)
    assert (model.routes, model.audit_share > 0) == (sorted(REQUESTS), True)
    texts, routes = zip(*((text, route) for route in line.SLANG for text in line.SLANG[route]), strict=True)

    def right(path):
        return sum(found == route for found, route in zip(routed(path, texts), routes, strict=True))

    assert right(new) > right(first_day)
    # No sure call has been audited yet, so the answers may not loosen the threshold.
    assert max(thresholds(first_day).values()) <= min(thresholds(new).values()) < 0.95
    assert routed(new, [REQUESTS[route][0] for route in REQUESTS]) == list(REQUESTS)
    # The encoder's own vocabulary is in both files.
    before, after = first_day.read_bytes(), new.read_bytes()
    assert [
        word
        for word in " ".join(texts).encode().split()
        if len(word) > 5 and after.count(word) > before.count(word)
    ] == []


def test_nothing_is_audited_until_answers_come_back(tmp_path, examples, first_day, turns):
    calls = recorded(tmp_path / "calls.recording", [turn for turn in turns if not turn.utterance.context])
    result = run("learn", examples, calls, "--model", first_day, "--out", tmp_path / "new.model")
    assert "is an estimate" in result.output
    assert callroute.load_model(tmp_path / "new.model").audit_share == 0


def test_a_few_calls_that_teach_nothing_leave_the_thresholds_as_they_were(
    tmp_path, examples, first_day, turns
):
    hung_up = [turn for turn in turns if turn.decision.confidence < 0.6 and not turn.utterance.context][:2]
    calls, new = recorded(tmp_path / "calls.recording", hung_up), tmp_path / "new.model"
    result = run("learn", examples, calls, "--model", first_day, "--out", new)
    assert "from 0 more calls" in result.output
    assert thresholds(new) == thresholds(first_day)


def test_a_best_model_keeps_its_classifier_and_its_thresholds_follow_the_answers(tmp_path, examples):
    old, new = Path(__file__).parents[1] / "storage" / "fixtures" / "best-v1.model", tmp_path / "new.model"
    router = callroute.Router(replace(callroute.load_model(old), learned=Learned(0, audit_share=0.5)))
    wanted = line.wishes(150, phrases=REQUESTS)
    # A third of the callers now mean another route by the same words.
    wanted[::3] = [(text, "balance" if route != "balance" else "lost_card") for text, route in wanted[::3]]
    calls = recorded(tmp_path / "calls.recording", line.play(router, wanted))
    result = run("learn", examples, calls, "--model", old, "--out", new)
    assert "the old one with new thresholds" in result.output
    texts = [text for text, _ in wanted]
    assert routed(new, texts) == routed(old, texts)
    assert None not in thresholds(old).values()
    assert set(thresholds(new).values()) == {None}


def test_a_worse_model_is_not_written(tmp_path, first_day, turns):
    swapped = tmp_path / "swapped.csv"
    other = {"balance": "lost_card", "lost_card": "balance"}
    rows = [f"{text},{other.get(route, route)}" for text, route in line.wishes(150, seed=1)]
    swapped.write_text("\n".join(["text,route", *rows]))
    calls = recorded(tmp_path / "calls.recording", turns)
    result = run("learn", swapped, calls, "--model", first_day, "--out", tmp_path / "new.model")
    assert (result.exit_code, (tmp_path / "new.model").exists()) == (3, False), result.output
    assert "The new model fails." in result.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "either --out NEW or --broker"), (["--back"], "is no learner's store")],
)
def test_a_wrong_command_line_says_what_is_missing(first_day, arguments, message):
    result = run("learn", "--model", first_day, *arguments)
    assert result.exit_code not in (0, 3)
    assert message in result.output


def test_discover_finds_a_missing_route_and_naming_its_group_adds_it(tmp_path, examples, first_day):
    missing = {
        "mortgage": ["mortgage interest rates", "apply for a mortgage"],
        "hours": ["branch opening hours"],
    }
    wanted = line.wishes(60, phrases=missing) + line.wishes(150, phrases=REQUESTS)
    calls, sheet = tmp_path / "calls.jsonl", tmp_path / "groups.csv"
    calls.write_bytes(
        b"\n".join(codec.encode(utterance(text, id=f"u{at}")) for at, (text, _) in enumerate(wanted))
    )
    groups = json.loads(run("discover", calls, "--model", first_day, "--json", "--out", sheet).stdout)[
        "groups"
    ]
    number, group = next((at, group) for at, group in enumerate(groups, 1) if "mortgage" in group["words"])
    assert {wanted[int(id[1:])][1] for id in group["ids"]} == {"mortgage"}
    assert any("hours" in group["words"] for group in groups)
    assert "mortgage" in run("discover", calls, "--model", first_day).stdout

    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    next(row for row in rows if row["group"] == str(number))["route"] = "mortgage"
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert run("train", examples, calls, sheet, "--out", tmp_path / "new.model").exit_code == 0
    assert routed(tmp_path / "new.model", group["examples"][:1]) == ["mortgage"]


def test_discover_works_without_an_encoder_and_on_too_few_calls(tmp_path, model_path):
    calls = tmp_path / "calls.csv"
    for count, groups in ((2, 0), (40, 1)):
        texts = [text for text, _ in line.wishes(count, phrases={"x": ["branch opening hours"]})]
        calls.write_text("\n".join(["text", *texts]))
        found = json.loads(run("discover", calls, "--model", model_path, "--json").stdout)
        assert (found["requests"], min(len(found["groups"]), 1)) == (count, groups)
