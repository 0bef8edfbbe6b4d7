import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from callroute import codec, schemas
from callroute.messages import DeadLetter, FramesMessage, Outcome
from callroute.stream.cluster import Cluster
from tests.builders import traffic, utterance

FOLDER = Path(__file__).parents[1] / "schemas"


def validator(topic):
    schema = json.loads((FOLDER / f"{topic}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("*.json")}


def test_the_files_are_current(tmp_path):
    assert CliRunner().invoke(schemas.main, [str(tmp_path)]).exit_code == 0
    assert contents(FOLDER) == contents(tmp_path), "run: python -m callroute.schemas schemas/"


def test_every_topic_has_a_channel():
    channels = {channel["address"] for channel in schemas.asyncapi()["channels"].values()}
    assert channels == set(Cluster("localhost").topics)


def test_real_messages_validate(router):
    spoken = traffic(20, seed=3)
    heard = [
        *spoken,
        utterance(),
        utterance("zorp", call_id="c1", source="line", meta={"a": [1]}, route=None),
    ]
    messages = {
        "nbest": heard,
        "frames": [FramesMessage(id=one.id, word_ends=one.frames.word_ends) for one in spoken],
        "decisions": [*router.decide(heard), router.refuse(heard[0], "invalid")],
        "dead-letters": [DeadLetter("callroute.nbest", 0, 7, "not JSON")],
        "models": [router.card],
        "outcomes": [Outcome("u1", "balance", "agent"), Outcome("u2", None, "analyst")],
    }
    for topic, batch in messages.items():
        check = validator(topic)
        for message in batch:
            check.validate(json.loads(codec.encode(message)))


@pytest.mark.parametrize(
    ("topic", "message"),
    [
        ("nbest", {"nbest": []}),
        ("nbest", {"id": "u1", "nbest": [{"score": 1}]}),
        ("frames", {"id": "u1", "frame_shift": 0}),
        ("decisions", {"id": "u1", "action": "accept"}),
        ("outcomes", {"id": "u1", "route": "balance", "by": "me"}),
    ],
)
def test_wrong_messages_do_not(topic, message):
    assert not validator(topic).is_valid(message)
