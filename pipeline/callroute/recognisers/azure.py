"""Azure Speech: real-time results, simple or detailed, and batch and fast transcriptions.

The lexical text is preferred: it is what was said, and only the first entry's display text is formatted.
"""

from typing import Any

from msgspec import Struct, field

from callroute.messages import Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import END, NOTICE, Kind, Segment, hypothesis, log_of

_TICKS = 10_000_000
_MILLISECONDS = 1_000
_SILENCES = ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout")
# The JavaScript SDK, and so Speech Studio, writes a status as its number.
_STATUSES: dict[str | int, str] = dict(enumerate(("Success", *_SILENCES, "Error", "EndOfDictation")))


class _Word(Struct, rename="pascal", gc=False):
    word: str = ""
    offset: float | None = None
    duration: float | None = None
    confidence: float | None = None


class _Entry(Struct, rename="pascal", gc=False):
    lexical: str | None = None
    display: str | None = None
    confidence: float | None = None
    words: list[_Word] | None = None


class _BatchWord(Struct, gc=False):
    word: str = ""
    offset: float | None = field(default=None, name="offsetInTicks")
    duration: float | None = field(default=None, name="durationInTicks")
    confidence: float | None = None


class _BatchEntry(Struct, gc=False):
    lexical: str | None = None
    display: str | None = None
    confidence: float | None = None
    words: list[_BatchWord] | None = None


class _BatchPhrase(Struct, rename="camel", gc=False):
    recognition_status: str = "Success"
    channel: int | None = None
    n_best: list[_BatchEntry] | None = None
    offset: float | None = field(default=None, name="offsetInTicks")
    duration: float | None = field(default=None, name="durationInTicks")


class _FastWord(Struct, gc=False):
    text: str = ""
    offset: float | None = field(default=None, name="offsetMilliseconds")
    duration: float | None = field(default=None, name="durationMilliseconds")


class _FastPhrase(_FastWord):
    channel: int | None = None
    confidence: float | None = None
    words: list[_FastWord] | None = None


class _Result(Struct, rename="pascal"):
    recognition_status: str | int | None = None
    channel: int | None = None
    n_best: list[_Entry] | None = None
    offset: float | None = None
    duration: float | None = None
    display_text: str | None = None
    text: str | None = None
    batch: list[_BatchPhrase] | None = field(default=None, name="recognizedPhrases")
    fast: list[_FastPhrase] | None = field(default=None, name="phrases")
    error: Any = field(default=None, name="error")
    context: Any = field(default=None, name="context")


def _convert(result: _Result) -> list[Segment]:
    if result.error:
        raise failure()
    if result.batch is not None:
        return [_phrase(phrase) for phrase in result.batch] or [NOTICE]
    if result.fast is not None:
        return [_fast_phrase(phrase) for phrase in result.fast] or [NOTICE]
    if result.recognition_status is not None or result.n_best:
        return [_phrase(result, result.display_text)]
    if result.text is not None:
        return [Segment(Kind.PARTIAL, channel=result.channel)]
    return [NOTICE] if result.offset is not None or isinstance(result.context, dict) else []


def _phrase(phrase: _Result | _BatchPhrase, display_text: str | None = None) -> Segment:
    written = phrase.recognition_status or "Success"
    status = _STATUSES.get(written, written)
    if status == "EndOfDictation":
        return END
    if status in _SILENCES:
        return Segment(Kind.FINAL, channel=phrase.channel)
    if status != "Success":
        raise failure()
    hypotheses = [
        hypothesis(entry.lexical or entry.display, log_of(entry.confidence), _words(entry))
        for entry in phrase.n_best or ()
    ]
    span = _span(phrase.offset, phrase.duration, _TICKS)
    return Segment(Kind.FINAL, hypotheses or [hypothesis(display_text)], phrase.channel, *span)


def _words(entry: _Entry | _BatchEntry) -> list[Word]:
    return [
        Word(
            each.word,
            *_span(each.offset, each.duration, _TICKS),
            confidence=each.confidence or None,
        )
        for each in entry.words or ()
    ]


def _fast_phrase(phrase: _FastPhrase) -> Segment:
    words = [
        Word(each.text, *_span(each.offset, each.duration, _MILLISECONDS)) for each in phrase.words or ()
    ]
    span = _span(phrase.offset, phrase.duration, _MILLISECONDS)
    only = hypothesis(phrase.text, log_of(phrase.confidence), words)
    return Segment(Kind.FINAL, [only], phrase.channel, *span)


def _span(offset: float | None, duration: float | None, per_second: int) -> tuple[float | None, float | None]:
    if offset is None:
        return None, None
    return offset / per_second, None if duration is None else (offset + duration) / per_second


segments = JsonEvents(_Result, _convert, may_be_empty=True)
