import json

import pytest
from msgspec.structs import replace

from callroute import codec
from callroute.errors import CallrouteError
from callroute.evaluation.report import TransferCounts, evaluate
from callroute.evaluation.summary import cautions, how_counted
from callroute.settings import RouterSettings
from callroute.storage.routers import load_router
from tests.builders import traffic, utterance

ANSWER = utterance("yes", context="1-another-models", route="balance")


def test_an_answer_to_a_question_is_not_measured_as_a_request(router):
    requests = traffic(50, seed=3)
    assert evaluate(router, [*requests, ANSWER]) == replace(evaluate(router, requests), utterances=51)


def test_labels_on_answers_alone_are_explained(router):
    with pytest.raises(CallrouteError, match="call_id"):
        evaluate(router, [ANSWER])


@pytest.fixture
def governed(model_path, tmp_path):
    def router_under(**policy):
        path = tmp_path / "policy.yaml"
        path.write_text(json.dumps({"default_destination": "desk", **policy}))
        return load_router(RouterSettings(model_path, policy=path))

    return router_under


def test_transfers_to_an_urgent_route_or_by_a_rule_are_apart_from_the_misroutes(governed):
    rule = {"name": "savings", "phrases": ["savings"], "destination": "savings desk"}
    router = governed(routes={"lost_card": {"urgent": True}}, rules=[rule])
    texts = ["i lost my card", "close my savings account", "cancel my transfer", "what is my balance"]
    report = evaluate(router, [utterance(text, id=text, route="balance") for text in texts])
    assert (report.urgent, report.by_rule) == (TransferCounts(1, 1), TransferCounts(1, 1))
    assert (report.actions.accepted, report.actions.promised, report.route.misroutes) == (4, 2, 50)
    assert "leave out 1 transfer to urgent routes, with 1 wrong" in " ".join(how_counted(report))


def test_labels_are_matched_as_people_write_them_and_others_are_named(governed):
    router = governed(routes={"lost_card": {"destination": "Cards"}, "balance": {"destination": "Cards"}})
    labels = ["Lost Card", "cards", "lost_crad", "lost_crad"]
    report = evaluate(router, [utterance("i lost my card", route=label) for label in labels])
    assert (report.route.error, report.unknown_labels) == (50, {"lost_crad": 2})
    assert cautions(report) == ["Labels that are no route of the model count as errors: 'lost_crad' (2)."]


def test_what_a_policy_calls_secret_is_in_no_example(governed):
    said = "i lost my card zebra77x"
    report = evaluate(governed(secrets=[r"zebra\w+"]), [utterance(said, route="balance", reference=said)])
    assert report.mistakes[0].reference.startswith("i lost my card #")
    assert b"zebra" not in codec.encode(report)
