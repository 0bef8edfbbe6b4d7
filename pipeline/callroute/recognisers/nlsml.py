"""NLSML, the result of an MRCP recogniser (RFC 6787, and MRCPv1's with its scale of 0 to 100)."""

import contextlib
import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from callroute.errors import InvalidMessage
from callroute.messages import Hypothesis, Word
from callroute.recognisers.json_events import failure
from callroute.recognisers.segments import Kind, Segment, hypothesis, log_of

MOST_TAGS = 20_000
DEEPEST = 32

_COMPLETION_CAUSE = re.compile(rb"Completion-Cause: *(\d{1,3})[ \w-]*", re.IGNORECASE)
# No match, no input, and the time-outs after which the recogniser has no match to give.
_CAUSES_WITHOUT_WORDS = (1, 2, 3, 13, 14, 15)
_EDGES = ("start", "end")
_ONE_DIGIT_HOUR = re.compile(r"T(\d):")


def segments(data: bytes) -> list[Segment]:
    data = data.strip()
    if cause := _COMPLETION_CAUSE.fullmatch(data):
        if int(cause[1]) not in _CAUSES_WITHOUT_WORDS:
            raise failure(int(cause[1]))
        return []
    interpretations = _parse(data).findall("interpretation")
    heard = [(each, words) for each in interpretations if (words := _words_of(each)) is not None]
    if interpretations and not heard:
        raise InvalidMessage("no interpretation has an `input` with the caller's words")
    # `nomatch` may hold the words that the recogniser rejected.
    heard = [(each, words) for each, words in heard if not _is_rejected(words)]
    scale = _scale([element for each, _ in heard for element in (each, *each.iter("input"))])
    # An input's confidence is in the words, and an interpretation's in their meaning. They do not mix.
    of_words = [_confidence(words) for _, words in heard]
    of_meanings = [_confidence(each) for each, _ in heard]
    confidences = min(of_words, of_meanings, key=lambda values: values.count(None))
    hypotheses = [
        _hypothesis(words, confidence, scale)
        for (_, words), confidence in zip(heard, confidences, strict=True)
    ]
    return [Segment(Kind.FINAL, hypotheses)]


def _parse(data: bytes) -> Element:
    """The tree, with prefixes dropped from its tags.

    Expat is used directly so as to leave namespaces and a DTD's defaults unexpanded: like entities,
    either would let a small document repeat a long string thousands of times.
    """
    if data.count(b"<") > MOST_TAGS:
        raise InvalidMessage(f"the XML has more than {MOST_TAGS:,} tags")
    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.StartDoctypeDeclHandler = lambda name, system, public, declares: declares and _refuse_entities()
    parser.SkippedEntityHandler = _refuse_entities
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InvalidMessage(f"the XML is cut short or malformed at line {error.lineno}") from None
    except (LookupError, ValueError):
        raise InvalidMessage("the XML's encoding is not supported") from None
    root = tree.close()
    level = [root]
    for _ in range(DEEPEST):
        for element in level:
            element.tag = element.tag.rpartition(":")[2]
        level = [child for element in level for child in element]
    if level:
        raise InvalidMessage(f"the XML is nested more than {DEEPEST} deep")
    if root.tag != "result":
        raise InvalidMessage("the XML's root is not `result`")
    return root


def _refuse_entities(*_: object) -> NoReturn:
    raise InvalidMessage("XML with entities or other declarations of its own is refused")


def _words_of(interpretation: Element) -> Element | None:
    words = interpretation.find("input")
    if words is None:
        return interpretation.find("instance/SWI_literal")
    # Keys that were pressed still count beside speech that was not understood.
    keys = words.find("input[@mode='dtmf']") if len(words) else None
    return keys if keys is not None and _is_rejected(words) else words


def _is_rejected(words: Element) -> bool:
    return any(element.tag in ("nomatch", "noinput") for element in words.iter())


def _confidence(element: Element) -> float | None:
    try:
        confidence = float(element.get("confidence", "").strip() or "nan")
    except ValueError:
        raise InvalidMessage("a confidence is not a number") from None
    return confidence if math.isfinite(confidence) else None


def _scale(elements: list[Element]) -> int | None:
    """What certainty is written as, in the whole result. None for raw log scores, which Vosk writes."""
    values = [value for value in map(_confidence, elements) if value is not None]
    return next((top for top in (1, 100) if all(0 <= value <= top for value in values)), None)


def _hypothesis(words: Element, confidence: float | None, scale: int | None) -> Hypothesis:
    score = log_of(confidence / scale) if confidence is not None and scale else confidence
    return hypothesis(" ".join(" ".join(words.itertext()).split()), score, list(_details(words, scale)))


def _details(words: Element, scale: int | None) -> Iterator[Word]:
    """Nested inputs are successive parts. Only a part of one word says anything of that word."""
    parts = words.findall("input")
    origin = _clock(words, "start") or (_clock(parts[0], "start") if parts else None)
    for part in parts:
        tokens = " ".join(part.itertext()).split()
        if len(tokens) != 1:
            yield from map(Word, tokens)
            continue
        start, end = (time - origin if (time := _clock(part, edge)) and origin else None for edge in _EDGES)
        confidence = _confidence(part)
        yield Word(tokens[0], start, end, confidence=confidence / scale if confidence and scale else None)


def _clock(element: Element, edge: str) -> float | None:
    # The RFC's own examples have an hour of one digit.
    with contextlib.suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(
            _ONE_DIGIT_HOUR.sub(r"T0\1:", element.get(f"timestamp-{edge}", ""))
        ).timestamp()
    return None
