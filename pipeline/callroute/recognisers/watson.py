"""IBM Watson Speech to Text, over HTTP or a WebSocket, or as an asynchronous job."""

from typing import Any

from msgspec import Struct

from callroute.errors import InvalidMessage
from callroute.messages import Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import END, NOTICE, PARTIAL, Kind, Segment, hypothesis, log_of


class _Alternative(Struct, gc=False):
    transcript: str | None = None
    confidence: float | None = None
    timestamps: list[tuple[str, float | None, float | None]] | None = None
    word_confidence: list[tuple[str, float | None]] | None = None


class _Result(Struct):
    """A job's result holds a whole response's `results` in place of alternatives."""

    final: bool = True
    alternatives: list[_Alternative] | None = None
    results: "list[_Result] | None" = None


class _Response(Struct):
    results: list[_Result] | None = None
    state: str | None = None
    status: str | None = None
    error: Any = None
    code: Any = None
    speaker_labels: Any = None
    processing_metrics: Any = None
    warnings: Any = None


def _convert(response: _Response) -> list[Segment]:
    if isinstance(response.error, str) and response.error.startswith("No speech detected"):
        return [END]
    if response.error or response.status == "failed":
        raise failure(response.code)
    if response.status in ("waiting", "processing"):
        raise InvalidMessage("the job has not finished")
    if response.results is not None:
        return [_segment(each) for result in response.results for each in result.results or [result]] or [
            NOTICE
        ]
    if response.state == "listening":
        return [END]
    return [NOTICE] if response.speaker_labels or response.processing_metrics or response.warnings else []


def _segment(result: _Result) -> Segment:
    if not result.final:
        return PARTIAL
    return Segment(Kind.FINAL, [_hypothesis(each) for each in result.alternatives or ()])


def _hypothesis(alternative: _Alternative) -> Hypothesis:
    confidences = alternative.word_confidence or []
    words = [Word(*each) for each in alternative.timestamps or ()] or [Word(word) for word, _ in confidences]
    if len(words) == len(confidences):
        for word, (_, confidence) in zip(words, confidences, strict=True):
            word.confidence = confidence
    return hypothesis(alternative.transcript, log_of(alternative.confidence), words)


segments = JsonEvents(_Response, _convert)
