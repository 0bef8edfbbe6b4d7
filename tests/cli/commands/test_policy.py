import re

import pytest
import yaml

from tests.kafka import run


@pytest.fixture
def policy(model_path):
    return lambda *arguments: run("policy", *arguments, "--model", model_path)


def test_a_starting_file_passes_its_check_and_is_never_overwritten(policy, tmp_path):
    path = tmp_path / "policy.yaml"
    assert policy("--out", path).exit_code == 0
    assert path.read_text() == policy().stdout
    path.write_text(path.read_text().replace("destination: balance", "destination: enquiries"))
    checked = policy(path)
    assert (checked.exit_code, checked.stderr) == (0, "")
    assert "enquiries" in checked.stdout
    assert "already exists" in policy("--out", path).stderr
    assert "enquiries" in path.read_text()


def test_a_check_names_the_line_of_a_mistake_and_warns_of_unlisted_routes(policy, tmp_path):
    path = tmp_path / "policy.yaml"
    assert "cannot read" in policy(path).stderr
    path.write_text("default_destination: general\nroutes:\n  balanse: {destination: enquiries}")
    refused = policy(path)
    assert refused.exit_code == 1
    assert f"{path}:3: the model has no route 'balanse'" in refused.stderr
    path.write_text(path.read_text().replace("balanse", "balance"))
    assert "own names: cancel_transfer, close_account, lost_card" in policy(path).stderr


def test_every_setting_that_the_starting_file_suggests_passes_its_check(policy, tmp_path):
    suggested = re.sub(r"^# (?=\w+:|  +(?:- )?\w+:(?!.*   ))", "", policy().stdout, flags=re.M)
    flagged = "destination: balance\n    urgent: true\n    staffed: yes"
    (tmp_path / "policy.yaml").write_text(suggested.replace("destination: balance", flagged))
    checked = policy(tmp_path / "policy.yaml")
    assert checked.exit_code == 0, checked.output
    for shown in ("balance (urgent) (staffed)", "rule outage", "sip:incident@example.com", "09:00-17:30"):
        assert shown in checked.stdout
    assert re.search(r"if likelier than not +balance", checked.stdout)


def test_hints_are_the_phrases_that_tell_routes_apart_and_hold_no_secret(policy, tmp_path):
    (tmp_path / "examples.csv").write_text(
        "text,route\nI want my overdraft,balance\nMy overdraft four two four two,balance\n"
        "I want four two four two,balance\n"
        "I want a chip and pin card,lost_card\nmy chip and pin broke,lost_card\n"
    )
    drawing = ("--hints-from", tmp_path / "examples.csv")
    policy(*drawing, "--out", tmp_path / "policy.yaml")
    hints = yaml.safe_load((tmp_path / "policy.yaml").read_text())["hints"]
    assert hints == ["overdraft", "chip and pin"]
    assert yaml.safe_load(policy(tmp_path / "policy.yaml", *drawing).stdout) == {"hints": hints}
