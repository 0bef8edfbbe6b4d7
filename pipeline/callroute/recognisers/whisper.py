"""Whisper: the API's JSON, plain, verbose or streamed, and that of local builds. It has no N-best list."""

from typing import Any

from msgspec import Struct

from callroute.messages import Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import END, PARTIAL, Kind, Segment, hypothesis, join, probability

# Whisper's own test for words that it made up over silence.
_NO_SPEECH_ABOVE = 0.6
_LOG_PROBABILITY_BELOW = -1.0


class _Word(Struct, gc=False):
    word: str = ""
    start: float | None = None
    end: float | None = None
    probability: float | None = None


class _Stretch(Struct, gc=False):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    avg_logprob: float | None = None
    no_speech_prob: float | None = None
    words: list[_Word] | None = None


class _Transcription(_Stretch):
    """Also a lone segment, since faster-whisper's are usually saved as an array."""

    segments: list[_Stretch] | None = None
    type: str | None = None
    delta: str | None = None
    error: Any = None


def _convert(transcription: _Transcription) -> list[Segment]:
    if transcription.error:
        raise failure()
    if transcription.delta is not None:
        return [PARTIAL]
    if transcription.text is None and transcription.segments is None:
        return []
    found = [_segment(stretch) for stretch in transcription.segments or [transcription]]
    # The API lists the words apart from the segments.
    if transcription.segments and transcription.words and (whole := join(found)):
        found = [Segment(Kind.FINAL, [hypothesis(whole[0].text, whole[0].score, _words(transcription))])]
    return [*found, END] if transcription.segments or transcription.type == "transcript.text.done" else found


def _segment(stretch: _Stretch) -> Segment:
    silent = (stretch.no_speech_prob or 0) > _NO_SPEECH_ABOVE
    if silent and (stretch.avg_logprob or 0) < _LOG_PROBABILITY_BELOW:
        return Segment(Kind.FINAL)
    only = hypothesis(stretch.text, stretch.avg_logprob, _words(stretch))
    return Segment(Kind.FINAL, [only], None, stretch.start, stretch.end)


def _words(stretch: _Stretch) -> list[Word]:
    return [
        Word(each.word.strip(), each.start, each.end, confidence=probability(each.probability))
        for each in stretch.words or ()
    ]


segments = JsonEvents(_Transcription, _convert)
