"""Amazon Transcribe, batch and streaming, and its Call Analytics. None scores a whole hypothesis."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.structs import replace

from callroute import codec, limits
from callroute.errors import InvalidMessage
from callroute.language.normalising import normalise
from callroute.messages import NO_PAYLOAD, Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, camel_keys, failure
from callroute.recognisers.segments import NOTICE, Kind, Segment, hypothesis, seconds


class _Content(Struct, gc=False):
    content: str = ""
    confidence: float | None = None


class _Item(_Content):
    """An alternative's item holds its content, and the best path's holds it in `alternatives`."""

    type: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    alternatives: list[_Content] | None = None
    channel_label: str | None = None


class _Alternative(Struct, gc=False):
    transcript: str | None = None
    items: list[_Item] | None = None


class _Stretch(Struct, gc=False):
    alternatives: list[_Alternative] | None = None
    channel_label: str | None = None
    start_time: float | None = None
    end_time: float | None = None


class _Channel(_Alternative):
    channel_label: str | None = None
    segments: list[_Stretch] | None = None


class _Channels(Struct, gc=False):
    channels: list[_Channel] | None = None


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


class _AnalysedItem(_Content, rename="camel"):
    type: str | None = None
    begin_offset_millis: float | None = None
    end_offset_millis: float | None = None


class _AnalysedTurn(Struct, rename="camel", gc=False):
    """Call Analytics has the words in `transcript` during a call, and in `content` after it."""

    transcript: str | None = None
    content: str | None = None
    items: list[_AnalysedItem] | None = None
    is_partial: bool = False
    participant_role: str | None = None
    begin_offset_millis: float | None = None
    end_offset_millis: float | None = None


class _Event(Struct, rename="pascal", omit_defaults=True):
    """Streamed parts are left raw, since the SDKs spell their keys in three ways."""

    batch: _Batch | None = field(default=None, name="results")
    segments: list[_Stretch] | None = field(default=None, name="segments")
    status: str | None = field(default=None, name="status")
    transcript_event: Raw = NO_PAYLOAD
    transcript: Raw = NO_PAYLOAD
    lower_transcript: Raw = field(default=NO_PAYLOAD, name="transcript")
    utterance_event: Raw = NO_PAYLOAD
    category_event: Any = None
    # The SDKs hand over a Call Analytics utterance with no event around it.
    participant_role: str | None = None
    is_partial: bool = False
    items: Raw = NO_PAYLOAD
    begin_offset_millis: float | None = None
    end_offset_millis: float | None = None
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
    if event.participant_role:
        return _analysed_turns(camel_keys(codec.encode(event)))
    streamed = bytes(
        event.utterance_event or event.transcript_event or event.transcript or event.lower_transcript
    )
    if event.utterance_event or streamed.startswith(b"["):
        return _analysed_turns(camel_keys(streamed)) or [NOTICE]
    if streamed:
        return _streamed_events(camel_keys(streamed)) or [NOTICE]
    return [NOTICE] if event.category_event is not None else []


def _batch(results: _Batch, stretches: list[_Stretch] | None) -> list[Segment]:
    channels = (results.channel_labels and results.channel_labels.channels) or []
    if not stretches:
        stretches = [
            replace(stretch, channel_label=each.channel_label)
            for each in channels
            for stretch in each.segments or ()
        ]
    if len(channels) == 2:
        stretches = _labelled(stretches, channels)
    # The overall transcript mixes the channels, and so may a segment that names none.
    if len(channels) > 1 and not (stretches and all(each.channel_label for each in stretches)):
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


def _labelled(stretches: list[_Stretch], channels: list[_Channel]) -> list[_Stretch]:
    """Each segment with its channel: the only one that has the segment's best words at the same time."""
    timelines = {each.channel_label: _Timeline(_words(each.items)) for each in channels}
    labelled = []
    for stretch in stretches:
        if not stretch.channel_label and stretch.alternatives:
            best = stretch.alternatives[0]
            labels: set[str | None] = {item.channel_label for item in best.items or () if item.channel_label}
            labels = labels or {label for label, words in timelines.items() if words.include(stretch, best)}
            stretch = replace(stretch, channel_label=labels.pop() if len(labels) == 1 else None)
        labelled.append(stretch)
    return labelled


class _Timeline:
    """One channel's words, by the time at which they start."""

    def __init__(self, words: list[Word]) -> None:
        timed = sorted((word.start, normalise(word.word)) for word in words if word.start is not None)
        self._starts, self._words = [start for start, _ in timed], [word for _, word in timed]

    def include(self, stretch: _Stretch, best: _Alternative) -> bool:
        times = [stretch.start_time, stretch.end_time, *(item.start_time for item in best.items or ())]
        known = [time for time in times if time is not None]
        if not known:
            return False
        first, last = bisect_left(self._starts, min(known)), bisect_right(self._starts, max(known))
        heard = " ".join(self._words[first : min(last, first + limits.WORDS)])
        return normalise(_hypothesis(best).text) in heard


def _convert_analysed(turn: _AnalysedTurn) -> list[Segment]:
    text = turn.content if turn.transcript is None else turn.transcript
    if turn.is_partial:
        return [Segment(Kind.PARTIAL, channel=turn.participant_role)]
    if text is None:
        return []
    words = [
        Word(
            item.content,
            seconds(item.begin_offset_millis),
            seconds(item.end_offset_millis),
            confidence=item.confidence,
        )
        for item in turn.items or ()
        if item.type != "punctuation"
    ]
    span = seconds(turn.begin_offset_millis), seconds(turn.end_offset_millis)
    return [Segment(Kind.FINAL, [hypothesis(text, None, words)], turn.participant_role, *span)]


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
    words = _words(alternative.items)
    return hypothesis(alternative.transcript or " ".join([each.word for each in words]), None, words)


def _words(items: Sequence[_Item] | None) -> list[Word]:
    words = []
    for item in items or ():
        if item.type != "punctuation":
            best = item.alternatives[0] if item.alternatives else item
            words.append(Word(best.content, item.start_time, item.end_time, confidence=best.confidence))
    return words


_FAILURES = [name for name in _Event.__struct_fields__ if name.endswith(("exception", "message"))]
_streamed_events = JsonEvents(_Streamed, _convert_streamed)
_analysed_turns = JsonEvents(_AnalysedTurn, _convert_analysed)
segments = JsonEvents(_Event, _convert)
