"""AssemblyAI: a finished transcript, and both generations of its streaming events. It has no N-best list."""

from typing import Any

from msgspec import Struct

from callroute.errors import InvalidMessage
from callroute.messages import Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import END, NOTICE, PARTIAL, Kind, Segment, hypothesis, log_of, seconds

_NOTICES = (
    *("Begin", "Termination", "SpeechStarted", "Warning", "Heartbeat", "Silence", "SpeakerRevision"),
    *("LLMGatewayResponse", "SessionBegins", "SessionInformation", "SessionTerminated"),
)


class _Word(Struct, gc=False):
    text: str = ""
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class _Stretch(Struct, gc=False):
    text: str | None = None
    confidence: float | None = None
    words: list[_Word] | None = None
    channel: str | int | None = None


class _Event(_Stretch):
    status: str | None = None
    utterances: list[_Stretch] | None = None
    type: str | None = None
    transcript: str | None = None
    end_of_turn: bool = False
    turn_order: int | None = None
    message_type: str | None = None
    error: Any = None
    error_code: Any = None


def _convert(event: _Event) -> list[Segment]:
    if event.error or event.status == "error":
        raise failure(event.error_code)
    if event.status in ("queued", "processing"):
        raise InvalidMessage("the job has not finished")
    if event.type == "Turn" or event.turn_order is not None:
        # A finished turn comes twice when it is formatted, first without its capitals and stops.
        only = hypothesis(event.transcript, None, _words(event))
        return [Segment(Kind.FINAL, [only], number=event.turn_order), END] if event.end_of_turn else [PARTIAL]
    if event.message_type == "PartialTranscript":
        return [PARTIAL]
    if event.utterances and event.utterances[0].channel is not None:
        return [*map(_final, event.utterances), END]
    if event.status == "completed" or event.message_type == "FinalTranscript":
        return [_final(event), END]
    return [NOTICE] if (event.type or event.message_type) in _NOTICES else []


def _final(stretch: _Stretch) -> Segment:
    only = hypothesis(stretch.text, log_of(stretch.confidence), _words(stretch))
    return Segment(Kind.FINAL, [only], stretch.channel)


def _words(stretch: _Stretch) -> list[Word]:
    return [
        Word(each.text, seconds(each.start), seconds(each.end), confidence=each.confidence)
        for each in stretch.words or ()
    ]


segments = JsonEvents(_Event, _convert)
