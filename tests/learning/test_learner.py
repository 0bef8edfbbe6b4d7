"""The learner over a real store, with no Kafka."""

import shutil

import pytest
from msgspec.structs import replace

import callroute
from callroute import codec
from callroute.errors import CallrouteError
from callroute.learning import archive, learner
from callroute.learning.archive import ModelArchive
from callroute.learning.erasing import erase_calls
from callroute.learning.learner import Learner
from callroute.learning.settings import LearnerSettings
from callroute.learning.sources import Sources
from callroute.learning.store import Arrival, Store, store_beside
from callroute.settings import RouterSettings
from callroute.storage.erasure import Caller
from callroute.storage.inputs import FileReader
from tests.kafka import run


@pytest.fixture
def serving(tmp_path, first_day):
    return shutil.copy(first_day, tmp_path / "serving.model")


@pytest.fixture
def store(serving, turns):
    with Store(store_beside(serving)) as opened:
        opened.add([Arrival(t.time, message) for t in turns for message in (t.utterance, t.decision)], {})
        yield opened


@pytest.fixture
def running(examples, serving, store):
    return Learner(LearnerSettings((examples,), RouterSettings(serving)), store)


def id_of(path):
    return callroute.load_model(path).id


def kept_ids(store):
    return {path.stem for path in (store.folder / "models").iterdir()}


def during_the_round(monkeypatch, event):
    learn = learner.learn

    def interrupted(*arguments, **options):
        event()
        return learn(*arguments, **options)

    monkeypatch.setattr(learner, "learn", interrupted)


def test_a_round_replaces_the_model_and_one_command_goes_back_and_pauses(running, store, serving, first_day):
    serving.chmod(0o640)
    assert running.is_due()
    report = running.run_round()
    assert (report.released, report.round.model, running.is_due()) == (True, id_of(serving), False)
    assert kept_ids(store) == {id_of(first_day), id_of(serving)} != {id_of(serving)}
    assert (serving.stat().st_mode & 0o777, store.state.history.rounds) == (0o640, [report.round])

    with store.changing() as state:
        state.news = 1000
    assert run("learn", "--model", serving, "--back").exit_code == 0
    assert (id_of(serving), running.is_due()) == (id_of(first_day), False)
    assert "keeps no model from before" in run("learn", "--model", serving, "--back").output
    assert run("learn", "--model", serving, "--resume").exit_code == 0
    assert running.is_due()


def test_an_operators_model_is_never_overwritten_and_is_gone_on_from(
    running, serving, first_day, monkeypatch
):
    theirs = replace(callroute.load_model(first_day), rates=callroute.Rates(0.1))
    during_the_round(monkeypatch, lambda: callroute.save_model(theirs, serving))
    assert "an operator replaced" in running.run_round().round.note
    assert id_of(serving) == theirs.id
    monkeypatch.undo()
    assert running.run_round().released
    assert callroute.load_model(serving).rates.misroute == 0.1


def test_after_an_erasure_the_next_model_is_released_whatever_the_gate_says(
    running, store, serving, turns, first_day, monkeypatch
):
    holding = running.run_round().round.model
    call_id = next(turn.utterance.call_id for turn in turns if turn.decision.act == "yes")
    assert holding in erase_calls(store.folder, Caller(frozenset([call_id])))[1]
    assert (kept_ids(store), running.is_due()) == ({id_of(first_day)}, True)
    monkeypatch.setattr("callroute.learning.checks.routing_failures", lambda _: ["It is worse."])
    assert running.run_round().round.note == "Released, without the erased calls."
    assert kept_ids(store) == {id_of(first_day), id_of(serving)}
    assert (holding not in kept_ids(store), running.is_due()) == (True, False)
    assert not running.run_round().released


def test_a_model_that_was_training_while_a_call_was_erased_never_serves(
    running, store, serving, first_day, monkeypatch
):
    during_the_round(monkeypatch, lambda: erase_calls(store.folder, Caller(frozenset(["call-1"]))))
    assert "erased during the round" in running.run_round().round.note
    assert (id_of(serving), kept_ids(store), running.is_due()) == (id_of(first_day), {id_of(first_day)}, True)


def test_a_full_disk_leaves_the_serving_model_whole_and_the_round_due(
    running, serving, first_day, monkeypatch
):
    def fill(source, copy):
        copy.write(source.read(100))
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(archive.shutil, "copyfileobj", fill)
    with pytest.raises(CallrouteError, match="No space left"):
        running.run_round()
    assert (id_of(serving), running.is_due()) == (id_of(first_day), True)
    assert {path.name for path in serving.parent.iterdir()} == {"serving.model", "serving.model.learning"}


def test_a_sheets_label_outranks_the_caller_and_an_erased_call_in_a_file_is_passed_over(
    tmp_path, turns, running
):
    answered = [turn.utterance.call_id for turn in turns if turn.decision.act == "yes"][:2]
    calls, sheet = tmp_path / "calls.jsonl", tmp_path / "sheet.csv"
    calls.write_bytes(
        b"\n".join(codec.encode(turn.utterance) for turn in turns if turn.utterance.call_id in answered)
    )
    sheet.write_text(f"id,route,picked as\n{answered[0]}:0,balance,doubtful\n")
    live = [turn for turn in turns if turn.utterance.call_id == answered[0]]
    sources = Sources([calls, sheet], FileReader(), running.serving(), lambda said: True)
    [request] = sources.requests(live)
    assert (request.route, request.by) == ("balance", "analyst")
    assert [(example.id, example.route) for example in sources.examples] == [
        (request.utterance.id, "balance")
    ]


def test_only_the_latest_models_are_kept(store, other_model_path):
    models, model = ModelArchive(store), callroute.load_model(other_model_path)
    versions = [replace(model, notes=[str(number)]) for number in range(archive.ARCHIVED_MODELS + 2)]
    for version in versions:
        with store.changing():
            models.keep(version, [])
            models.mark_served(version.id)
    assert kept_ids(store) == {version.id for version in versions[2:]}
