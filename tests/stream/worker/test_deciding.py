import pytest
from aiokafka import ConsumerRecord
from msgspec.structs import replace

from callroute import codec
from callroute.messages import Decision, ScoredWord
from callroute.stream.worker import deciding
from callroute.stream.worker.intake import Received
from tests import builders


def turns(utterances, size=100):
    return [
        Received(utterance, ConsumerRecord("nbest", 0, offset, 0, 0, None, b"", None, -1, size, ()))
        for offset, utterance in enumerate(utterances)
    ]


def fail_on(monkeypatch, router, condition):
    """Stand in for a bug in scoring, which no known input sets off."""
    decide = router.decide

    def failing(utterances):
        if any(map(condition, utterances)):
            raise IndexError("my pin is 1234")
        return decide(utterances)

    monkeypatch.setattr(router, "decide", failing)


def test_an_utterance_that_breaks_the_router_is_rejected_alone(router, monkeypatch):
    utterances, letters = builders.traffic(9), []
    expected = router.decide(utterances)
    expected[5] = router.refuse(utterances[5], "invalid")
    fail_on(monkeypatch, router, lambda utterance: utterance is utterances[5])
    assert deciding.decide(router, turns(utterances), letters) == expected
    assert [(letter.offset, letter.cause) for letter in letters] == [(5, "could not be scored: IndexError")]


def test_a_router_that_fails_on_everything_rejects_nobody(router, monkeypatch):
    fail_on(monkeypatch, router, lambda utterance: True)
    with pytest.raises(IndexError):
        deciding.decide(router, turns(builders.traffic(4)), [])


@pytest.mark.parametrize(("seconds", "size"), [(1e-5, 100), (0.01, 100), (1.0, 100), (1e-5, 600_000)])
def test_slices_keep_the_order_and_come_to_fit_their_time_and_bytes(seconds, size):
    batch, slicer, parts = turns([builders.utterance("hello")] * 3000, size), deciding.Slicer(), []
    for part in slicer.slices(batch):
        slicer.took(len(part), len(part) * seconds)
        parts.append(part)
    assert [turn for part in parts for turn in part] == batch
    most = min(deciding.SLICE_TURNS, deciding.SLICE_SECONDS / seconds, deciding.SLICE_BYTES / size)
    assert most / 2 <= len(parts[-2]) <= max(1, most)


def test_a_decision_too_large_for_kafka_keeps_all_but_its_words(router):
    utterances = builders.traffic(1)
    [decision] = router.decide(utterances)
    large = replace(decision, words=[ScoredWord("long" * 300, 0.5)] * 1000)
    [record] = deciding.outgoing("decisions", turns(utterances), [large], [0.0])
    assert codec.decode(record.value, Decision) == replace(decision, words=[], supporting=[], unknown=[])
