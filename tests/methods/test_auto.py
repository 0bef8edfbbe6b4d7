"""The default method, on a first day and later."""

import gc
import random
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from msgspec.structs import replace

import callroute
from callroute import CallrouteError, Rates, Router
from callroute.messages import DESCRIPTION
from callroute.methods import classifier_of
from callroute.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, encoder_for
from callroute.training import exemplars, trainer
from callroute.training.bert_graph import onnx_of
from callroute.training.pretrained import load_encoder, read_encoder
from callroute.training.progress import silent
from tests.builders import REQUESTS, traffic, utterance
from tests.kafka import run

SENTENCES = ["i lost my card", "where is the nearest branch", "thanks"]


def typed(requests):
    return [
        callroute.Utterance(text, reference=text, route=route)
        for route in requests
        for text in requests[route]
    ]


@pytest.fixture(scope="module")
def model(auto_model_path):
    return callroute.load_model(auto_model_path)


@pytest.fixture(scope="module")
def train(model):
    """Spares each test the loading of the encoder."""
    encoder = model.encoder.remembering(10_000)
    return lambda examples: trainer.fit_model(examples, classifier_of("auto"), Rates(), encoder=encoder).model


def decide(model, *texts, **options):
    return Router(model, **options).decide(list(map(utterance, texts)))


def test_four_examples_a_route_accept_sure_calls_and_understand_new_words(model):
    sure, reworded = decide(
        model, "i have lost my debit card", "terminate our relationship, i quit this bank"
    )
    assert (sure.route, sure.action, reworded.route) == ("lost_card", "accept", "close_account")
    report = callroute.evaluate(traffic(200, seed=7), model)
    assert report.route.accepted > 40 and report.route.misroutes <= 5


def test_strangers_are_not_accepted(model):
    strangers = ["i lost my dog", "cancel my pizza", "what is the weather like", "close the window", "zorp"]
    assert [d.action for d in decide(model, *strangers) if d.action == "accept"] == []


def test_the_rate_is_called_an_estimate_and_a_stricter_one_waits_for_traffic(model):
    router = Router(model, rates=Rates(routes={"lost_card": 0.01, "balance": 0.2}))
    assert router.card.proven is False and "is an estimate" in router.card.assurance
    strict, loose = router.decide([utterance("i lost my card"), utterance("check my account balance")])
    assert (strict.action, loose.action) == ("confirm", "accept")


def test_a_decision_is_the_same_in_any_batch_and_for_a_repeated_hypothesis(model):
    calls = traffic(40, seed=8)
    together = callroute.route(calls, model)
    assert together == [callroute.route([call], model)[0] for call in calls]
    once, twice = callroute.route(
        [utterance("lost cart", "lost card"), utterance("lost cart", "Lost cart.", "lost card")], model
    )
    assert once == twice


def test_a_replaced_model_is_freed_without_waiting_for_the_garbage_collector(auto_model_path):
    def served():
        model = callroute.load_model(auto_model_path)
        decide(model, "i do not want to close it and i lost my card")
        return weakref.ref(model.scorer.classifier.exemplars.vectors), weakref.ref(model.encoder._session)

    gc.disable()
    try:
        assert [part() for part in served()] == [None, None]
    finally:
        gc.enable()


def test_a_route_with_under_three_examples_is_confirmed(train):
    thin = train(typed(REQUESTS | {"mortgage": ["i want a mortgage", "a loan to buy a house"]}))
    (decision,) = decide(thin, "i want a mortgage")
    assert (decision.route, decision.action) == ("mortgage", "confirm")


def test_names_and_descriptions_alone_give_a_model(train):
    described = {"outage": "The power is off", "meterReading": "Tell us the numbers", "moving_home": "Leave"}
    examples = [
        callroute.Utterance(r, source=DESCRIPTION, reference=text, route=r) for r, text in described.items()
    ]
    decisions = decide(
        train(examples), "the electricity has gone", "i have read my meter", "we are moving house"
    )
    assert [decision.route for decision in decisions] == list(described)
    assert all(decision.action != "accept" for decision in decisions)


def test_a_route_with_many_examples_does_not_swallow_those_with_few(train):
    rng = random.Random(0)
    things = ["card", "account", "payment", "transfer", "money", "bank", "savings", "wallet", "balance"]
    many = [
        f"{rng.choice(['i have', 'there is'])} a complaint about my {' '.join(rng.sample(things, 2))}"
        for _ in range(300)
    ]
    lopsided = train(typed(REQUESTS | {"complaint": many}))
    asked = [
        "somebody stole my card",
        "how much is in my account",
        "stop my transfer",
        "shut my savings account",
    ]
    assert [decision.route for decision in decide(lopsided, *asked)] == list(REQUESTS)


def test_with_enough_calls_the_rate_is_proven_and_withheld_routes_stand_for_strangers(train, monkeypatch):
    monkeypatch.setattr(trainer, "ENOUGH_TRAFFIC", 100)
    subjects = ["mortgage", "insurance", "pension", "cheque", "statement", "overdraft", "holiday", "password"]
    openings = [
        "about my",
        "help with a",
        "i need my",
        "where is the",
        "change the",
        "send a",
        "a new",
        "check my",
    ]
    calls = [
        utterance(f"{opening} {subject} {closing}", id=f"{opening}{subject}{closing}", route=subject)
        for subject in subjects
        for opening in openings
        for closing in ("", "please", "today")
    ]
    fitted = train(calls)
    assert Router(fitted).card.proven and 0.02 < np.mean(fitted.held_out.truth == -1) < 0.12
    known, stranger = decide(fitted, "i need my pension today", "i need my umbrella today")
    assert (known.route, known.action) == ("pension", "accept")
    assert stranger.action != "accept" and stranger.confidence < known.confidence
    # The encoder is skipped where the words alone are sure, which no batch changes.
    sure, unsure = fitted.score([calls[0], utterance("my retirement savings")])
    assert (sure.vector is None, unsure.vector is None) == (True, False)
    assert fitted.vector_of(sure) == pytest.approx(
        fitted.encoder.vectors([calls[0].nbest[0].text.strip()])[0]
    )
    assert callroute.route(calls[::9], fitted) == [callroute.route([call], fitted)[0] for call in calls[::9]]
    # No caller here says just a keyword. Its confidence says so, and no check beside it is needed.
    (keyword,) = fitted.score([utterance("pension")])
    assert (keyword.routes[0], keyword.slight) == ("pension", False) and keyword.probabilities[0] < 0.5


def test_a_sample_of_exemplars_scores_nearly_as_all_do(monkeypatch):
    rng = np.random.default_rng(0)
    labels = rng.choice(5, 400, p=[0.9, 0.04, 0.03, 0.02, 0.01])
    vectors = (rng.normal(size=(5, 16))[labels] + 0.3 * rng.normal(size=(400, 16))).astype(np.float32)
    monkeypatch.setattr(exemplars, "MOST_EXEMPLARS", 30)
    fitted = exemplars.fit_exemplars(vectors, labels, np.ones(400), 6)
    assert len(fitted.labels) == 30 and set(fitted.labels) == set(range(5))
    assert (fitted.closeness(vectors).ridge.argmax(axis=1) == labels).all()


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("is there a living soul in that kayak shop of yours that i could talk to", "person"),
        ("the boathouse is ablaze and a child is trapped", "alarm"),
        ("hello hello wait while i put down my paddle", "greeting"),
        ("i would like to hire a kayak", None),
    ],
)
def test_the_adapted_encoder_tells_what_a_text_does(model, text, act):
    acts = model.encoder.acts(model.encoder.vectors([text])[0])
    assert [name for name, odds in acts._asdict().items() if odds > 0] == ([act] if act else [])


def test_without_its_adapter_the_encoder_agrees_with_its_makers_export(model):
    import onnxruntime

    session = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    bert, pieces = read_encoder(ENGLISH_ENCODER, silent)
    unadapted = replace(model.encoder, network=onnx_of(bert)).vectors(SENTENCES)
    assert 0.6 < (unadapted * model.encoder.vectors(SENTENCES)).sum(axis=1).mean() < 0.98
    for text, ours in zip(SENTENCES, unadapted, strict=True):
        ids = np.array(
            [[pieces.ends[0], *(p for word in text.split() for p in pieces.of(word)), pieces.ends[1]]]
        )
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        theirs = session.run(None, inputs)[0][0, 1:-1].mean(axis=0)
        assert ours @ theirs / np.linalg.norm(theirs) > 0.96  # as near as their own 8-bit export comes


def test_a_folder_may_hold_safetensors_or_an_onnx_export(model):
    exported = load_encoder("Xenova/all-MiniLM-L6-v2", silent)
    assert exported.vectors(SENTENCES) == pytest.approx(model.encoder.vectors(SENTENCES), abs=1e-3)
    folder = Path(hf_hub_download(ENGLISH_ENCODER, "config.json")).parent
    assert load_encoder(str(folder), silent).network == model.encoder.network


def test_an_encoder_that_cannot_be_had_names_both_ways_out(tmp_path):
    (tmp_path / "examples.csv").write_text("text,route\nlost card,card\nmy balance,balance\n")
    (tmp_path / "half").mkdir()
    shutil.copy(hf_hub_download(ENGLISH_ENCODER, "config.json"), tmp_path / "half")
    for encoder, cause in {
        tmp_path / "half": "tokenizer.json",
        tmp_path / "none": "neither a folder",
    }.items():
        result = run("train", tmp_path / "examples.csv", "--out", tmp_path / "m.model", "--encoder", encoder)
        assert result.exit_code == 1
        assert all(part in result.stderr for part in (cause, "--encoder FOLDER", "--method fast"))


def test_without_a_network_the_error_names_both_ways_out(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(CallrouteError, match=r"cannot fetch.*--encoder FOLDER.*--method fast"):
        callroute.train(typed(REQUESTS))


def test_the_language_picks_the_encoder():
    assert [encoder_for(code) for code in ("en", "en-GB", "de")] == [ENGLISH_ENCODER] * 2 + [
        MULTILINGUAL_ENCODER
    ]
