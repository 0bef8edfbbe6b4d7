"""Vosk, plain or with alternatives. An alternative's `confidence` is a log score already.

sherpa-onnx writes its results much alike, but sends its partials under `text` too.
"""

from typing import Any

from msgspec import Struct

from callroute.messages import Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import PARTIAL, Kind, Segment, hypothesis


class _Word(Struct, gc=False):
    word: str = ""
    start: float | None = None
    end: float | None = None
    conf: float | None = None


class _Alternative(Struct, gc=False):
    text: str | None = None
    confidence: float | None = None
    result: list[_Word] | None = None


class _Result(_Alternative):
    alternatives: list[_Alternative] | None = None
    partial: str | None = None
    is_final: bool = True
    segment: int | None = None
    error: Any = None


def _convert(result: _Result) -> list[Segment]:
    if result.error:
        raise failure()
    if result.alternatives is not None:
        return [Segment(Kind.FINAL, [_hypothesis(each) for each in result.alternatives])]
    if result.text is not None:
        only = [_hypothesis(result)]
        return [Segment(Kind.FINAL, only, number=result.segment) if result.is_final else PARTIAL]
    return [] if result.partial is None else [PARTIAL]


def _hypothesis(alternative: _Alternative) -> Hypothesis:
    words = [Word(each.word, each.start, each.end, confidence=each.conf) for each in alternative.result or ()]
    return hypothesis(alternative.text, alternative.confidence, words)


segments = JsonEvents(_Result, _convert)
