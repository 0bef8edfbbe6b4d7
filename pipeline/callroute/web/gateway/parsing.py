"""Turns a request and its body, JSON or a form, into an utterance or an outcome. Raises `InvalidMessage`."""

import dataclasses
import re
import secrets
from typing import Any

from aiohttp import hdrs, web

from callroute import codec, limits
from callroute.errors import InvalidMessage
from callroute.messages import Outcome, Utterance
from callroute.recognisers import FORMATS, Reader
from callroute.recognisers.segments import log_of
from callroute.stream.headers import ID as ID_HEADER
from callroute.web.gateway.bodies import check_size

OWN_FORMAT = "callroute"
FORM_TYPE = "application/x-www-form-urlencoded"
FORM_BYTES = 500_000  # percent-decoding is slow, and other callers wait for it

_TWILIO_NAMES = {"speechresult": "text", "callsid": "call_id"}
_FIRST_FIELD = re.compile(rb"[\w.%-]{1,100}=")


def is_form(content_type: str, body: bytes) -> bool:
    """curl and Asterisk label every body a form, JSON and XML too, so it must also start like one."""
    return content_type.lower().startswith(FORM_TYPE) and _FIRST_FIELD.match(body) is not None


def pairs_of(body: bytes) -> list[tuple[str, str]]:
    check_size(len(body), FORM_BYTES)
    return codec.form_fields(body)


class Form:
    """A form's fields. Names are in any letter case, and an empty value is a missing one."""

    def __init__(self, body: bytes) -> None:
        pairs = pairs_of(body)
        self._fields: dict[str, list[str]] = {}
        for name, value in pairs:
            self._fields.setdefault(_TWILIO_NAMES.get(name.lower(), name.lower()), []).append(value)
        # Twilio may send neither speech nor digits when the caller said nothing.
        self._from_twilio = any(name == "CallSid" for name, _ in pairs)

    def get(self, name: str) -> str | None:
        """A field that may come once. A second value may be a caller's words that nobody escaped."""
        values = self._fields.get(name, [""])
        if len(set(values)) > 1:
            raise InvalidMessage(f"the field `{name}` has more than one value")
        return values[0] or None

    def envelope(self) -> dict[str, Any]:
        """The fields of an N-best message, other than what was said."""
        fields: dict[str, Any] = {name: self.get(name) for name in ("call_id", "source", "context")}
        return fields | {"expires_at": _number("expires_at", self.get("expires_at"))}

    def nbest(self) -> list[dict[str, Any]]:
        """Keypad digits if there are any, since a key is pressed on purpose; otherwise each `text`."""
        if digits := self.get("digits"):
            return [{"text": digits}]
        if not (self._from_twilio or self._fields.keys() & {"text", "digits", "payload"}):
            raise InvalidMessage("the form has none of `text`, `SpeechResult`, `Digits` and `payload`")
        texts = self._fields.get("text", [])
        confidences = self._each("confidence", texts) or [None] * len(texts)
        scores = self._each("score", texts) or map(log_of, confidences)
        return [{"text": text, "score": score} for text, score in zip(texts, scores, strict=True)]

    def outcome(self) -> dict[str, Any]:
        """An outcome's fields. An empty `route` is out of scope, but a missing one is a mistake."""
        return {name: self.get(name) for name in ("id", "call_id", "route", "by") if name in self._fields}

    def _each(self, name: str, texts: list[str]) -> list[float | None]:
        values = self._fields.get(name, []) if texts else []
        if values and len(values) != len(texts):
            raise InvalidMessage(f"the form has {len(texts)} of `text` but {len(values)} of `{name}`")
        return [_number(name, value) for value in values]


def _number(name: str, text: str | None) -> float | None:
    try:
        return float(text) if text else None
    except ValueError:
        raise InvalidMessage(f"the field `{name}` is not a number") from None


def form_of(request: web.Request, body: bytes) -> Form | None:
    return Form(body) if is_form(request.headers.get(hdrs.CONTENT_TYPE, ""), body) else None


def read_utterance(request: web.Request, body: bytes, reader: Reader) -> Utterance:
    """Our message, a bare payload or a form. The query supplies what the body does not say."""
    query = request.query
    if format := query.get("format"):
        reader = _in_format(reader, format)
    if channel := query.get("channel"):
        reader = dataclasses.replace(reader, channel=channel)
    id = given_id(request) or new_id()
    form = form_of(request, body)
    utterance = _from_form(form, reader, id) if form else reader.read(body, id)
    if form and reader.format == "twilio":  # whose own output is a form
        utterance.source = utterance.source or reader.format
    if query:
        utterance.call_id = utterance.call_id or _name("call_id", query.get("call_id"))
        utterance.source = _name("source", query.get("source")) or utterance.source
        utterance.context = utterance.context or query.get("context") or None
    return utterance


def read_outcome(request: web.Request, body: bytes) -> Outcome:
    form = form_of(request, body)
    return codec.decode(codec.encode(form.outcome()) if form else body, Outcome)


def unreadable(request: web.Request, error: InvalidMessage) -> Utterance:
    """As much of who sent an unreadable request as is known, so that it can be answered."""
    try:
        id, call_id = given_id(request), _name("call_id", request.query.get("call_id"))
    except InvalidMessage:
        id = call_id = None
    return Utterance(error.id or id or new_id(), call_id=error.call_id or call_id)


def given_id(request: web.Request) -> str | None:
    return _name("id", request.query.get("id") or request.headers.get(ID_HEADER))


def new_id() -> str:
    return secrets.token_hex(16)


def is_name(text: str) -> bool:
    return len(text) <= limits.NAME_CHARACTERS and text.isprintable()


def _from_form(form: Form, reader: Reader, fallback_id: str) -> Utterance:
    id, call_id = _name("id", form.get("id")) or fallback_id, _name("call_id", form.get("call_id"))
    try:
        message = {"id": id, **form.envelope(), **_what_was_said(form, reader)}
        return reader.resolve(codec.decode_utterance(codec.encode(message)))
    except InvalidMessage as error:
        raise InvalidMessage(str(error), id, call_id) from None


def _what_was_said(form: Form, reader: Reader) -> dict[str, Any]:
    payload = form.get("payload")
    if not payload or form.get("digits"):
        return {"nbest": form.nbest()}
    if not (format := form.get("format") or reader.format):
        raise InvalidMessage("a `payload` needs a `format`")
    return {"format": format, "payload": payload}


def _in_format(reader: Reader, name: str) -> Reader:
    name = name.lower()
    if name != OWN_FORMAT and name not in FORMATS:
        raise InvalidMessage(f"`format` must be one of {', '.join((OWN_FORMAT, *FORMATS))}")
    return dataclasses.replace(reader, format=None if name == OWN_FORMAT else name)


def _name(field: str, text: str | None) -> str | None:
    if text and not is_name(text):
        raise InvalidMessage(f"`{field}` must be at most {limits.NAME_CHARACTERS} printable characters")
    return text or None
