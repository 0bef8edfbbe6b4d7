"""Whisper: the API's JSON, plain, verbose or streamed, and that of local builds. It has no N-best list."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from callroute.messages import Hypothesis, Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import END, PARTIAL, Kind, Segment, hypothesis, join, probability, seconds

# Whisper's own test for words that it made up over silence.
_NO_SPEECH_ABOVE = 0.6
_LOG_PROBABILITY_BELOW = -1.0
_CONTROL_TOKENS = ("[_", "<|")
_HESITATION = "[*]"  # whisper-timestamped lists it among the words, and leaves it out of the text


class Token(Struct, gc=False):
    """A piece of a word, as OpenAI's `logprobs` list them. A word's first piece starts with a space."""

    token: str | None = None
    logprob: Annotated[float, Meta(ge=-1e9, le=1)] | None = None


class _Word(Struct, gc=False):
    """whisper-timestamped says `text` and `confidence`."""

    word: str = ""
    text: str = ""
    start: float | None = None
    end: float | None = None
    probability: float | None = None
    confidence: float | None = None


class _Stretch(Struct, gc=False):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    avg_logprob: float | None = None
    no_speech_prob: float | None = None
    words: list[_Word] | None = None
    logprobs: list[Token] | None = None


class _CppOffsets(Struct, frozen=True, gc=False):
    start: float | None = field(default=None, name="from")
    end: float | None = field(default=None, name="to")


class _CppPiece(Struct):
    """One of whisper.cpp's segments, or one of a segment's tokens."""

    text: str = ""
    offsets: _CppOffsets = _CppOffsets()
    p: float | None = None
    tokens: "list[_CppPiece] | None" = None


class _Transcription(_Stretch):
    """Also a lone segment, since faster-whisper's are usually saved as an array."""

    segments: list[_Stretch] | None = None
    transcription: list[_CppPiece] | None = None
    type: str | None = None
    delta: str | None = None
    error: Any = None


def from_tokens(text: str | None, tokens: Sequence[Token] | None) -> Hypothesis:
    """Scored as Whisper scores a segment, by its tokens' mean log probability."""
    scored = [
        (each.token, min(each.logprob, 0)) for each in tokens or () if each.token and each.logprob is not None
    ]
    pieces = [Word(token, confidence=math.exp(logprob)) for token, logprob in scored]
    return hypothesis(text, fmean(logprob for _, logprob in scored) if scored else None, _whole_words(pieces))


def _convert(transcription: _Transcription) -> list[Segment]:
    if transcription.error:
        raise failure()
    if "." in (kind := transcription.type or "") and not kind.startswith("transcript."):
        return []  # an event of the Realtime API, whose `text` may be the model's own
    if transcription.delta is not None:
        return [PARTIAL]
    if transcription.transcription is not None:
        return [*map(_cpp_segment, transcription.transcription), END]
    if transcription.text is None and transcription.segments is None:
        return []
    if transcription.type == "transcript.text.segment":
        # The event that ends a diarised stream repeats all of its segments' words.
        return [Segment(Kind.UNMARKED, [hypothesis(transcription.text)])]
    found = [_segment(stretch) for stretch in transcription.segments or [transcription]]
    # The API lists the words apart from the segments.
    if transcription.segments and transcription.words and (whole := join(found)):
        found = [Segment(Kind.FINAL, [hypothesis(whole[0].text, whole[0].score, _words(transcription))])]
    return [*found, END] if transcription.segments or transcription.type == "transcript.text.done" else found


def _segment(stretch: _Stretch) -> Segment:
    silent = (stretch.no_speech_prob or 0) > _NO_SPEECH_ABOVE
    if silent and (stretch.avg_logprob or 0) < _LOG_PROBABILITY_BELOW:
        return Segment(Kind.SILENCE)
    if stretch.logprobs:
        only = from_tokens(stretch.text, stretch.logprobs)
    else:
        only = hypothesis(stretch.text, stretch.avg_logprob, _words(stretch))
    return Segment(Kind.FINAL, [only], None, stretch.start, stretch.end)


def _words(stretch: _Stretch) -> list[Word]:
    return [
        Word(
            (each.word or each.text).strip(),
            each.start,
            each.end,
            confidence=each.confidence if each.probability is None else each.probability,
        )
        for each in stretch.words or ()
        if each.text != _HESITATION
    ]


def _cpp_segment(segment: _CppPiece) -> Segment:
    pieces = [
        Word(
            each.text, seconds(each.offsets.start), seconds(each.offsets.end), confidence=probability(each.p)
        )
        for each in segment.tokens or ()
        if not each.text.startswith(_CONTROL_TOKENS)
    ]
    only = hypothesis(segment.text, None, _whole_words(pieces))
    return Segment(Kind.FINAL, [only], None, seconds(segment.offsets.start), seconds(segment.offsets.end))


def _whole_words(pieces: list[Word]) -> list[Word]:
    """Tokens joined into words. As in Whisper itself, a word has the mean probability of its tokens."""
    groups: list[list[Word]] = []
    for piece in pieces:
        if not groups or piece.word.startswith(" "):
            groups.append([])
        groups[-1].append(piece)
    words = []
    for group in groups:
        # Doubt about a comma is no doubt about the word before it.
        if lettered := [piece for piece in group if any(map(str.isalnum, piece.word))]:
            known = [piece.confidence for piece in lettered if piece.confidence is not None]
            text = "".join(piece.word for piece in group).strip()
            words.append(
                Word(text, lettered[0].start, lettered[-1].end, confidence=fmean(known) if known else None)
            )
    return words


segments = JsonEvents(_Transcription, _convert)
