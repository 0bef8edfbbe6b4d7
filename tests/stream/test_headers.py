import pytest

from callroute.stream import headers


def test_trace_context_and_the_replay_mark_pass_on_and_nothing_else():
    kept = [("traceparent", b"00-ab"), ("X-B3-TraceId", b"1"), (headers.REPLAY, b"run:1")]
    dropped = [("authorization", b"secret"), (headers.FORWARDED, b"1"), ("tracestate", None)]
    assert headers.passed_on(dropped + kept) == kept


def test_what_passes_on_is_bounded_but_never_at_the_replay_marks_cost():
    flood = [("baggage", b"x" * 9)] * 10_000
    kept = headers.passed_on([("baggage", b"x" * 10**6), *flood, (headers.REPLAY, b"run:1")])
    assert sum(len(name) + len(value) for name, value in kept) <= headers.PASSED_ON_BYTES
    assert (headers.REPLAY, b"run:1") in kept


def test_find_takes_the_last_and_tells_empty_from_absent():
    found = [headers.find([("a", b"1"), ("a", b"\xff"), ("b", None)], name) for name in "abc"]
    assert found == ["\ufffd", "", None]


def test_latency_round_trip():
    assert headers.read_seconds([headers.latency(0.0125)], headers.LATENCY) == pytest.approx(0.0125)


@pytest.mark.parametrize("text", [b"", b"soon", b"nan", b"inf", b"-1"])
def test_a_senseless_latency_is_unknown(text):
    assert headers.read_seconds([(headers.LATENCY, text)], headers.LATENCY) is None
