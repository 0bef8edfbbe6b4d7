import pytest
from click.testing import CliRunner

from callroute.cli import main


@pytest.fixture
def policy(model_path):
    return lambda *arguments: CliRunner().invoke(
        main, ["policy", *map(str, arguments), "--model", str(model_path)]
    )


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
