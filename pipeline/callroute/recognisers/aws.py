"""Amazon Transcribe, batch and streaming. Neither scores a whole hypothesis."""

from typing import Any

from msgspec import Raw, Struct, field

from callroute.errors import InvalidMessage
from callroute.messages import NO_PAYLOAD, Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, camel_keys, failure
from callroute.recognisers.segments import NOTICE, Kind, Segment, hypothesis, probability


class _Content(Struct, gc=False):
    content: str = ""
    confidence: float | None = None


class _Item(_Content):
    """An alternative's item holds its content, and the best path's holds it in `alternatives`."""

    type: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    alternatives: list[_Content] | None = None


class _Alternative(Struct, gc=False):
    transcript: str | None = None
    items: list[_Item] | None = None
    channel_label: str | None = None


class _Stretch(Struct, gc=False):
    alternatives: list[_Alternative] | None = None
    channel_label: str | None = None


class _Channels(Struct, gc=False):
    channels: list[_Alternative] | None = None


class _Batch(Struct, gc=False):
    transcripts: list[_Alternative] | None = None
    items: list[_Item] | None = None
    segments: list[_Stretch] | None = None
    channel_labels: _Channels | None = None


class _StreamedItem(_Item, rename="camel"):
    start_time: float | None = None
    end_time: float | None = None


class _StreamedAlternative(Struct, gc=False):
    transcript: str | None = None
    items: list[_StreamedItem] | None = None


class _StreamedResult(Struct, rename="camel", gc=False):
    is_partial: bool = False
    channel_id: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    alternatives: list[_StreamedAlternative] | None = None


class _Streamed(Struct):
    results: list[_StreamedResult] | None = None
    transcript: "_Streamed | None" = None


class _Event(Struct, rename="pascal"):
    """Streamed parts are left raw, since the SDKs spell their keys in three ways."""

    batch: _Batch | None = field(default=None, name="results")
    segments: list[_Stretch] | None = field(default=None, name="segments")
    status: str | None = field(default=None, name="status")
    transcript_event: Raw = NO_PAYLOAD
    transcript: Raw = NO_PAYLOAD
    lower_transcript: Raw = field(default=NO_PAYLOAD, name="transcript")
    transcription_job: Any = None
    message: Any = None
    bad_request_exception: Any = None
    conflict_exception: Any = None
    internal_failure_exception: Any = None
    limit_exceeded_exception: Any = None
    service_unavailable_exception: Any = None


def _convert(event: _Event) -> list[Segment]:
    if event.status == "FAILED" or any(getattr(event, name) is not None for name in _FAILURES):
        raise failure()
    if event.transcription_job is not None:
        raise InvalidMessage("this describes a job; its transcript is the file at TranscriptFileUri")
    if event.batch is not None:
        return _batch(event.batch, event.batch.segments or event.segments)
    streamed = event.transcript_event or event.transcript or event.lower_transcript
    return _streamed_events(camel_keys(bytes(streamed))) or [NOTICE] if streamed else []


def _batch(results: _Batch, stretches: list[_Stretch] | None) -> list[Segment]:
    channels = (results.channel_labels and results.channel_labels.channels) or []
    # The overall transcript mixes the channels, and so do segments that name none.
    if len(channels) > 1 and not (stretches and stretches[0].channel_label):
        return [Segment(Kind.FINAL, [_hypothesis(each)], each.channel_label) for each in channels]
    if stretches:
        return [
            Segment(Kind.FINAL, list(map(_hypothesis, each.alternatives or ())), each.channel_label)
            for each in stretches
        ]
    if results.transcripts is None and results.items is None:
        return []
    text = results.transcripts[0].transcript if results.transcripts else None
    return [Segment(Kind.FINAL, [_hypothesis(_Alternative(text, results.items))])]


def _convert_streamed(streamed: _Streamed) -> list[Segment]:
    return [
        Segment(
            Kind.PARTIAL if result.is_partial else Kind.FINAL,
            [] if result.is_partial else list(map(_hypothesis, result.alternatives or ())),
            result.channel_id,
            result.start_time,
            result.end_time,
        )
        for result in (streamed.transcript or streamed).results or ()
    ] or [NOTICE]


def _hypothesis(alternative: _Alternative | _StreamedAlternative) -> Hypothesis:
    words = []
    for item in alternative.items or ():
        if item.type != "punctuation":
            best = item.alternatives[0] if item.alternatives else item
            words.append(
                Word(best.content, item.start_time, item.end_time, None, None, probability(best.confidence))
            )
    return hypothesis(alternative.transcript or " ".join([each.word for each in words]), None, words)


_FAILURES = [name for name in _Event.__struct_fields__ if name.endswith(("exception", "message"))]
_streamed_events = JsonEvents(_Streamed, _convert_streamed)
segments = JsonEvents(_Event, _convert)
