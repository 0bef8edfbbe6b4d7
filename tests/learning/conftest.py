import pytest

import callroute
from tests.learning import line


@pytest.fixture(scope="package")
def examples(tmp_path_factory):
    return line.write_examples(tmp_path_factory.mktemp("learning") / "examples.csv")


@pytest.fixture(scope="package")
def first_day(examples):
    """The path of a model that has met no caller."""
    path = examples.with_name("first-day.model")
    callroute.save_model(callroute.train(callroute.read(examples)), path)
    return path


@pytest.fixture(scope="package")
def turns(first_day):
    return line.play(callroute.Router(callroute.load_model(first_day)), line.wishes(250))
