import json

from tests.kafka import run


def talk(model_path, lines, *flags):
    # So strict a rate that every request is confirmed.
    arguments = ["try", "--model", str(model_path), "--misroute-rate", "0.00001", *flags]
    result = run(*arguments, input="\n".join(lines) + "\n")
    assert result.exit_code == 0, result.output
    return result


def test_a_conversation(model_path):
    said = talk(model_path, ["I lost my card", "guess | yes | yeah"]).stdout
    assert said.startswith("Are you calling about lost card?")
    assert said.rstrip().endswith("Transferred to lost_card.")


def test_a_new_call_begins_after_a_transfer_and_a_bad_line_is_skipped(model_path):
    result = talk(model_path, ["", "", "a " * 2_000, "", ""], "--json")
    reasons = [json.loads(line)["reason"] for line in result.stdout.splitlines()]
    assert reasons == ["no_input", "no_input", "handoff", "no_input"]
    assert "line 3 was skipped" in result.stderr


def test_it_shows_how_each_turn_was_read(model_path):
    said = talk(model_path, ["hello", "I don't want to close my account I need to check my balance"]).stdout
    assert "read as a greeting" in said
    assert 'read as a denial; routed on "i need to check my balance"; denies close_account' in said
