import pytest
from msgspec.structs import replace

from callroute.errors import CallrouteError
from callroute.evaluation.report import evaluate
from tests.builders import traffic, utterance

ANSWER = utterance("yes", context="1-another-models", route="balance")


def test_an_answer_to_a_question_is_not_measured_as_a_request(router):
    requests = traffic(50, seed=3)
    assert evaluate(router, [*requests, ANSWER]) == replace(evaluate(router, requests), utterances=51)


def test_labels_on_answers_alone_are_explained(router):
    with pytest.raises(CallrouteError, match="call_id"):
        evaluate(router, [ANSWER])
