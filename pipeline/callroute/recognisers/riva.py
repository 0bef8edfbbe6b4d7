"""NVIDIA Riva. Its keys are Google's, but times are milliseconds and confidences are logs."""

import math
from typing import Any

from msgspec import Struct

from callroute.messages import Hypothesis, Word
from callroute.recognisers.google import Status, StreamedResult
from callroute.recognisers.json_events import JsonEvents
from callroute.recognisers.segments import NOTICE, Segment, hypothesis


class _Word(Struct, rename="camel", gc=False):
    word: str = ""
    start_time: float | None = None
    end_time: float | None = None
    confidence: float | None = None


class _Alternative(Struct, gc=False):
    transcript: str | None = None
    confidence: float | None = None
    words: list[_Word] | None = None


class _Result(StreamedResult):
    alternatives: list[_Alternative] | None = None


class _Response(Struct):
    results: list[_Result] | None = None
    error: Status | None = None
    id: Any = None


def _convert(response: _Response) -> list[Segment]:
    if response.error:
        response.error.check()
    if not response.results:
        return [NOTICE] if response.results is not None or isinstance(response.id, dict) else []
    return [result.segment(map(_hypothesis, result.alternatives or ())) for result in response.results]


def _hypothesis(alternative: _Alternative) -> Hypothesis:
    words = [_word(each) for each in alternative.words or ()]
    return hypothesis(alternative.transcript, alternative.confidence or None, words)


def _word(word: _Word) -> Word:
    confidence = word.confidence or None
    if confidence is not None and confidence < 0:
        confidence = math.exp(confidence)
    if not word.end_time:
        return Word(word.word, confidence=confidence)
    # Protobuf leaves out a start of 0.
    start = (word.start_time or 0) / 1000
    return Word(word.word, start, word.end_time / 1000, confidence=confidence)


segments = JsonEvents(_Response, _convert, may_be_empty=True, from_protobuf=True)
