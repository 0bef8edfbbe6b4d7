import hashlib
import os
from pathlib import Path

import msgspec
import pytest

import callroute
from callroute import Decision, Utterance
from callroute.errors import ModelError
from callroute.storage import model_files as models
from tests.builders import traffic

FIXTURES = Path(__file__).with_name("fixtures")


def sealed(body, version=2):
    return b"callroute model %d\n" % version + hashlib.sha256(body).digest() + body


def edited(edit):
    """Changes a model's fields, and gives it a sound checksum."""

    def spoil(data):
        file = msgspec.msgpack.decode(data.partition(b"\n")[2][32:])
        edit(file)
        return sealed(msgspec.msgpack.encode(file))

    return spoil


def shorten(array):
    _, shape, data = array
    array[1:] = [shape[0] - 1, *shape[1:]], data[len(data) // shape[0] :]


def test_a_saved_model_decides_as_it_did(model_path, tmp_path):
    model = callroute.load_model(model_path)
    callroute.save_model(model, tmp_path / "copy.model")
    calls = traffic(50, seed=4)
    assert callroute.route(calls, callroute.load_model(tmp_path / "copy.model")) == callroute.route(
        calls, model
    )
    assert (tmp_path / "copy.model").read_bytes() == model_path.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is not a callroute model"),
        (lambda data: b'{"id": "u1"}\n', "is not a callroute model"),
        (lambda data: data[: len(data) // 2], "damaged or cut short"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "damaged or cut short"),
        (lambda data: data.replace(b"model 2\n", b"model 99\n", 1), "version 99, newer than"),
        (lambda data: sealed(b"\x80", version=1), "damaged: .*missing"),
        (lambda data: sealed(b"\x80"), "damaged: .*missing"),
        (edited(lambda file: file["route_features"].append("mood")), "does not fit.*route features.*mood"),
        (edited(lambda file: file["word_features"].reverse()), "does not fit.*word features.*order"),
        (edited(lambda file: file["constants"].update(longest_gram=6)), "does not fit.*longest_gram is 6"),
        (edited(lambda file: file.update(method="magic")), "does not fit.*no method 'magic'"),
        (edited(lambda file: shorten(file["calibration"]["network"]["layers"][0])), "network's layer"),
        (edited(lambda file: shorten(file["learned_words"]["network"]["scaler"]["gains"])), "scaler.gains"),
        (edited(lambda file: shorten(file["classifier"]["bag"]["vectors"])), "bag.vectors"),
        (edited(lambda file: shorten(file["lexicon"]["familiarity"]["rarity"])), "familiarity.rarity"),
        (edited(lambda file: file["held_out"]["names"].pop()), "routes that it lacks"),
    ],
)
def test_a_bad_file_is_refused_by_name(model_path, tmp_path, spoil, cause):
    (tmp_path / "bad.model").write_bytes(spoil(model_path.read_bytes()))
    with pytest.raises(ModelError, match=rf"bad\.model.*{cause}"):
        callroute.load_model(tmp_path / "bad.model")


def test_a_failed_write_leaves_the_old_model_and_no_litter(model_path, tmp_path, monkeypatch):
    path = tmp_path / "live.model"
    path.write_bytes(b"the old one")
    model = callroute.load_model(model_path)
    monkeypatch.setattr(models, "_MAGIC", "not bytes")
    with pytest.raises(TypeError):
        callroute.save_model(model, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"the old one"]


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("method", ["paper", "fast", "best"])
def test_a_model_of_format_version_1_still_opens_and_decides_as_it_did(method, saved_again, tmp_path):
    model = callroute.load_model(
        FIXTURES / f"{method}-v1.model"
    )  # `best` has a tiny encoder, made from nothing
    if saved_again:
        callroute.save_model(model, tmp_path / "now.model")
        model = callroute.load_model(tmp_path / "now.model")
    cases = msgspec.json.decode(
        (FIXTURES / f"{method}-v1.json").read_bytes(), type=list[tuple[Utterance, Decision]]
    )

    def numbers(decision):
        return [decision.confidence, decision.features.mean, *(word.confidence for word in decision.words)]

    assert len(cases) == 5
    for utterance, then in cases:
        (now,) = callroute.route([utterance], model)
        assert (now.model, now.route, now.action) == (then.model, then.route, then.action)
        assert numbers(now) == pytest.approx(numbers(then), abs=1e-3)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
def test_a_model_that_is_replaced_keeps_its_permissions_and_its_group(tmp_path, router, mode):
    path = tmp_path / "live.model"
    path.touch()
    group = max(os.getgroups(), default=os.getgid()) if os.getuid() else 10_001
    os.chown(path, -1, group)
    path.chmod(mode)
    callroute.save_model(router.model, path)
    assert (path.stat().st_mode & 0o777, path.stat().st_gid) == (mode, group)
