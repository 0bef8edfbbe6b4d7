"""Google Cloud Speech-to-Text, v1 and v2: recognised, streamed, long-running and batch."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from callroute.errors import InvalidMessage
from callroute.messages import Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import NOTICE, Kind, Segment, hypothesis, log_of

# By name, or by number as the Python client writes them.
_SPEECH_EVENTS: dict[str | int | None, Kind] = {
    **dict.fromkeys(("END_OF_SINGLE_UTTERANCE", 1, "SPEECH_ACTIVITY_END", 3), Kind.ENDING),
    **dict.fromkeys(("SPEECH_ACTIVITY_BEGIN", 2), Kind.START),
}


class _Duration(Struct, gc=False):
    seconds: float = 0
    nanos: float = 0


class _Word(Struct, rename="camel", gc=False):
    word: str = ""
    start_time: str | _Duration | None = None
    end_time: str | _Duration | None = None
    start_offset: str | _Duration | None = None
    end_offset: str | _Duration | None = None
    confidence: float | None = None


class _Alternative(Struct, gc=False):
    transcript: str | None = None
    confidence: float | None = None
    words: list[_Word] | None = None


class StreamedResult(Struct, rename="camel", gc=False):
    """The fields that Riva's protocol took over from Google's."""

    is_final: bool | None = None
    stability: float | None = None
    channel_tag: int | None = None

    def segment(self, hypotheses: Iterable[Hypothesis]) -> Segment:
        kind = Kind.FINAL if self.is_final else Kind.PARTIAL
        if self.is_final is None and not self.stability:
            kind = Kind.UNMARKED
        return Segment(kind, list(hypotheses), self.channel_tag or None)


class _Result(StreamedResult):
    alternatives: list[_Alternative] | None = None


class Status(Struct, gc=False):
    code: int | str | None = None
    message: str | None = None

    def check(self) -> None:
        if self.code or self.message:
            raise failure(self.code)


class _Response(Struct, rename="camel"):
    """Also an operation, and a batch's entry for one file, which each wrap a response."""

    results: "list[_Result] | dict[str, _Response] | None" = None
    error: Status | None = None
    speech_event_type: str | int | None = None
    response: "_Response | None" = None
    inline_result: "_Response | None" = None
    transcript: "_Response | None" = None
    name: str | None = None
    uri: str | None = None
    cloud_storage_result: Any = None
    total_billed_time: Any = None
    total_billed_duration: Any = None
    request_id: Any = None
    metadata: "_Response | None" = None


def _convert(response: _Response) -> list[Segment]:
    if response.error:
        response.error.check()
    if inner := response.response or response.inline_result or response.transcript:
        return _convert(inner) or [NOTICE]
    if response.uri or response.cloud_storage_result:
        raise InvalidMessage("the transcript is in Cloud Storage, not in the payload")
    if response.name:
        raise InvalidMessage("the operation has not finished")
    if isinstance(response.results, dict):
        if len(response.results) > 1:
            raise InvalidMessage(f"the batch holds {len(response.results)} audio files, not one turn")
        return [segment for file in response.results.values() for segment in _convert(file) or [NOTICE]]
    found = [result.segment(map(_hypothesis, result.alternatives or ())) for result in response.results or ()]
    if response.speech_event_type:
        found.append(Segment(_SPEECH_EVENTS.get(response.speech_event_type, Kind.NOTICE)))
    return found or ([NOTICE] if response.results is not None or _is_receipt(response) else [])


def _is_receipt(response: _Response) -> bool:
    """Silence is billed too."""
    receipt = response.metadata or response
    return bool(receipt.total_billed_time or receipt.total_billed_duration or receipt.request_id)


def _hypothesis(alternative: _Alternative) -> Hypothesis:
    words = [
        Word(
            each.word,
            _seconds(each.start_time or each.start_offset),
            _seconds(each.end_time or each.end_offset),
            confidence=each.confidence or None,
        )
        for each in alternative.words or ()
    ]
    return hypothesis(alternative.transcript, log_of(alternative.confidence), words)


def _seconds(time: str | _Duration | None) -> float | None:
    if not isinstance(time, str):
        return None if time is None else time.seconds + time.nanos / 1e9
    try:
        return float(time.removesuffix("s"))
    except ValueError:
        raise InvalidMessage('a word\'s time is not a duration such as "1.500s"') from None


segments = JsonEvents(_Response, _convert, may_be_empty=True, from_protobuf=True)
