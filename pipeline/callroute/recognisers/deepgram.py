"""Deepgram: recorded audio, live results and Flux's turns."""

from typing import Any

from msgspec import Struct

from callroute.messages import Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import END, NOTICE, PARTIAL, Kind, Segment, hypothesis, log_of


class _Word(Struct, gc=False):
    word: str = ""
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class _Alternative(Struct, gc=False):
    transcript: str | None = None
    confidence: float | None = None
    words: list[_Word] | None = None


class _Channel(Struct, gc=False):
    alternatives: list[_Alternative] | None = None


class _Recorded(Struct, gc=False):
    channels: list[_Channel]


class _Event(_Alternative):
    """`channel` holds a live result's alternatives. In other live events it is [index, count]."""

    type: str | None = None
    results: _Recorded | None = None
    channel: _Channel | list[int] | None = None
    channel_index: list[int] | None = None
    is_final: bool = True
    speech_final: bool = False
    event: str | None = None
    err_code: Any = None


def _convert(event: _Event) -> list[Segment]:
    if event.err_code or event.type in ("Error", "FatalError"):
        raise failure()
    if event.results:
        return [_final(channel, index) for index, channel in enumerate(event.results.channels)] or [NOTICE]
    if isinstance(event.channel, _Channel):
        index = event.channel_index[0] if event.channel_index else None
        if not (event.is_final or event.speech_final):
            return [Segment(Kind.PARTIAL, channel=index)]
        final = _final(event.channel, index)
        return [final, Segment(Kind.END, channel=index)] if event.speech_final else [final]
    if event.type == "TurnInfo":
        return [Segment(Kind.FINAL, [_hypothesis(event)]), END] if event.event == "EndOfTurn" else [PARTIAL]
    if event.type == "UtteranceEnd":
        return [Segment(Kind.END, channel=event.channel[0] if event.channel else None)]
    return [NOTICE] if event.type else []


def _final(channel: _Channel, index: int | None) -> Segment:
    return Segment(Kind.FINAL, [_hypothesis(each) for each in channel.alternatives or ()], index)


def _hypothesis(alternative: _Alternative) -> Hypothesis:
    words = [
        Word(each.word, each.start, each.end, confidence=each.confidence) for each in alternative.words or ()
    ]
    return hypothesis(alternative.transcript, log_of(alternative.confidence), words)


segments = JsonEvents(_Event, _convert)
