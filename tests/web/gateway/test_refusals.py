import asyncio
import gzip
import json
import socket
from contextlib import contextmanager
from http.client import HTTPResponse
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from callroute import limits
from callroute.runtime.metrics import Metrics
from callroute.web.gateway import bodies
from callroute.web.gateway.deciding import Decider
from tests.builders import utterance
from tests.gateways import flat
from tests.kafka import PATIENCE

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
NLSML = {"format": "nlsml"}
ENTITY = (
    '<!DOCTYPE result [<!ENTITY said "i lost my card">]>'
    "<result><interpretation><input>&said;</input></interpretation></result>"
)


@contextmanager
def half_sent(gateway, length, start=b""):
    """A request that promises `length` bytes and sends only `start`. Gives its answer."""
    url = urlsplit(gateway.url)
    with socket.create_connection((url.hostname, url.port), PATIENCE) as connection:
        head = f"POST /v1/route HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        connection.sendall(head.encode() + start)
        with HTTPResponse(connection) as answer:
            answer.begin()
            yield answer


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"data": b""}, 400, "empty"),
        ({"data": b"i lost my card"}, 400, "not JSON"),
        ({"data": b'{"nbest": [{"text": "\xff"}]}'}, 400, "UTF-8"),
        ({"data": b"[" * 100_000}, 400, "nested too deeply"),
        ({"json": {"nbest": [{"text": 1}]}}, 400, "nbest[0].text"),
        ({"json": {"transcript": "i lost my card"}}, 400, "`nbest`"),
        ({"json": {"results": []}}, 400, "?format="),
        ({"json": {"id": "job", "results": []}}, 400, "?format="),
        ({"data": b'\xef\xbb\xbf{"results": []}'}, 400, "?format="),
        ({"data": {"text": "a" * 500_000}, "params": {"answer": "json"}}, 413, "500,000"),
        ({"json": {"nbest": [{"text": "a"}] * (limits.HYPOTHESES + 1)}}, 400, "1000"),
        ({"json": {}, "params": {"format": "siri"}}, 400, "google, azure"),
        ({"json": {}, "params": {"id": "x" * 600}}, 400, "`id`"),
        ({"json": {}, "headers": {"Callroute-Id": "caf\xe9"}}, 400, "`id`"),
        ({"data": ENTITY, "params": NLSML}, 400, "entit"),
        ({"data": "<result><interpretation><inp", "params": NLSML}, 400, "XML"),
        ({"data": iter([b" " * 1_000_000] * 5)}, 413, "4,000,000"),
        ({"data": gzip.compress(b"{}"), "headers": {"Content-Encoding": "gzip"}}, 415, "uncompressed"),
        ({"files": {"text": "hello"}}, 415, "URL-encoded"),
    ],
)
def test_an_unreadable_request_gets_its_cause_and_a_decision(gateway, sent, status, cause):
    before = gateway.metric("callroute_gateway_refusals_total", status=str(status))
    answer = gateway.post(**sent)
    body = answer.json()
    assert (answer.status_code, body["action"], body["reason"], body["route"]) == (
        status,
        "reject",
        "invalid",
        None,
    )
    assert cause in body["error"]
    assert gateway.metric("callroute_gateway_refusals_total", status=str(status)) == before + 1


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("txt=hello", "none of `text`"),
        ("text=%FF", "UTF-8"),
        ("text=a&score=high", "`score` is not a number"),
        ("text=a&text=b&score=1", "2 of `text` but 1 of `score`"),
        ("payload=%7B%7D", "needs a `format`"),
        ("text=" + "a+" * 1001, "1,000 words"),
        ("text=a&" * 5000, "2,100 fields"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unreadable_form_gets_a_flat_refusal(gateway, form, cause):
    answer = gateway.post(data=form, headers=FORM)
    assert (answer.status_code, flat(answer)["action"], flat(answer)["reason"]) == (400, "reject", "invalid")
    assert cause in flat(answer)["error"]


def test_a_refusal_keeps_the_ids_that_could_be_read(gateway):
    ids = {"id": "u1", "call_id": "c1"}
    assert ids.items() <= gateway.post(json=ids | {"nbest": 1}).json().items()
    assert ids.items() <= gateway.post(data="<result", params=ids | NLSML).json().items()
    assert ids.items() <= flat(gateway.post(data=ids | NLSML | {"payload": "<result"})).items()


def test_an_oversized_body_is_refused_before_it_is_sent(gateway):
    with half_sent(gateway, limits.MESSAGE_BYTES + 1) as answer:
        assert (answer.status, json.load(answer)["reason"]) == (413, "invalid")


def test_a_stalled_body_is_given_up(gateway, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 0.05)
    with half_sent(gateway, 100, b"{") as answer:
        assert answer.status == 408


def test_memory_for_arriving_bodies_is_bounded_and_given_back(gateway, monkeypatch):
    monkeypatch.setattr(bodies, "ARRIVING_BYTES", 1000)
    with half_sent(gateway, 5000, b" " * 2000) as answer:
        assert answer.status == 429
    assert gateway.post(data=iter([b" " * 900, b'{"nbest": []}'])).status_code == 200


def test_outcomes_are_refused_without_a_broker(gateway):
    answer = gateway.post("/v1/outcome", json={"id": "u1", "route": "balance", "by": "agent"})
    assert answer.status_code == 409
    assert "--broker" in answer.json()["error"]


def test_a_bug_that_one_utterance_meets_spares_its_batch(router):
    sizes = []

    def decide(batch):
        sizes.append(len(batch))
        if any(one.id == "cursed" for one in batch):
            raise ZeroDivisionError
        return router.decide(batch)

    async def ask():
        decider = Decider(SimpleNamespace(current=SimpleNamespace(decide=decide)), Metrics(), None)
        asked = [decider.decide(None, utterance("my balance", id=id), 0) for id in ("a", "cursed", "b")]
        return await asyncio.gather(*asked, return_exceptions=True)

    first, cursed, last = asyncio.run(ask())
    assert (sizes[0], first.id, type(cursed), last.id) == (3, "a", ZeroDivisionError, "b")
