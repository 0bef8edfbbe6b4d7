"""The gateway's OpenAPI document, generated from the message types."""

from importlib.metadata import version
from typing import Any

from callroute import limits
from callroute.json_schema import components
from callroute.messages import Decision, Features, Outcome, Utterance
from callroute.recognisers import FORMATS
from callroute.stream.headers import ID as ID_HEADER
from callroute.web.gateway import bodies, responses
from callroute.web.gateway.parsing import FORM_BYTES, FORM_TYPE, OWN_FORMAT
from callroute.web.gateway.phone import any_ivr

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_NAME = {"type": "string", "maxLength": limits.NAME_CHARACTERS}
_FORMAT = {"type": "string", "enum": [OWN_FORMAT, *FORMATS]}
_ERROR = {"type": "object", "properties": {"error": _TEXT}, "required": ["error"]}

_UNREADABLE = {
    "400": "The request cannot be read.",
    "408": f"The body took more than {bodies.BODY_SECONDS} seconds to arrive.",
    "413": f"The body is over {limits.MESSAGE_BYTES:,} bytes, or a form over {FORM_BYTES:,}.",
    "415": "The body is compressed or multipart.",
    "429": "There is no room for the request now. Try again.",
}
_GUARDED = {
    "401": {"description": "The token is missing or wrong.", "content": {"text/plain": {"schema": _TEXT}}},
    "403": {"description": "A foreign web page or host name.", "content": {"text/plain": {"schema": _TEXT}}},
}


def document() -> Schema:
    schemas = components([Utterance, Decision, Outcome], "#/components/schemas/{name}")
    # The gateway names an utterance that comes without an id.
    del schemas["Utterance"]["required"]
    return {
        "openapi": "3.1.0",
        "info": {"title": "callroute gateway", "version": version("callroute")},
        "security": [{"bearer": []}, {"basic": []}, {}],
        "paths": {
            "/v1/route": {"post": _route()},
            "/v1/outcome": {"post": _outcome()},
            **{f"/v1/call/{name}": {"post": operation} for name, operation in _call().items()},
            "/healthz": _plain("liveness", "Whether the process is answering.", security=[]),
            "/readyz": _plain("readiness", "Whether a model is loaded. Kafka plays no part.", security=[]),
            "/metrics": _plain("metrics", "Prometheus metrics."),
        },
        "components": {
            "schemas": schemas | {"RouteForm": _route_form(), "FlatDecision": _flat_decision()},
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer", "description": "Needed beyond loopback."},
                "basic": {
                    "type": "http",
                    "scheme": "basic",
                    "description": "The token as any user's password.",
                },
            },
        },
    }


def _route() -> Schema:
    payload = {"schema": _TEXT | {"description": "A recogniser's own output, with `format` or `--from`."}}
    example = {"id": "c17:0", "call_id": "c17", "nbest": [{"text": "i lost my card"}]}
    refused = {"allOf": [_ref("Decision"), _ERROR]}
    return {
        "operationId": "route",
        "summary": "Decide where one turn of a caller belongs.",
        "parameters": [
            _parameter("format", _FORMAT, "The body is this recogniser's own output. Overrides `--from`."),
            _parameter("channel", _TEXT, "The caller's channel in that output. Overrides `--channel`."),
            _parameter("id", _NAME, "The utterance's id, unless the body has one. New by default."),
            _parameter(ID_HEADER, _NAME, "The same as `id`.", "header"),
            _parameter("call_id", _NAME, "The call, unless the body names it."),
            _parameter("source", _NAME, "The recogniser or line."),
            _parameter("context", _TEXT, "The previous decision's `context`, unless the body has it."),
            _answer_parameter(),
        ],
        "requestBody": {
            "required": True,
            "content": {
                responses.JSON: {
                    "schema": {
                        "anyOf": [_ref("Utterance"), {"type": ["object", "array"], "title": "Payload"}]
                    },
                    "example": example,
                },
                FORM_TYPE: {"schema": _ref("RouteForm")},
                "application/xml": payload,
                "text/plain": payload,
            },
        },
        "responses": {
            "200": _response("The decision.", _ref("Decision"), _ref("FlatDecision")),
            **{
                status: _response(
                    f"{text} The decision is `reject`, `invalid`.", refused, _ref("FlatDecision")
                )
                for status, text in _UNREADABLE.items()
            },
            **_GUARDED,
        },
    }


def _outcome() -> Schema:
    taken = {"type": "object", "properties": {"id": _TEXT}, "required": ["id"]}
    failures = _UNREADABLE | {"409": "The gateway was started without `--broker`."}
    return {
        "operationId": "outcome",
        "summary": "Say where a call really belonged.",
        "parameters": [_answer_parameter()],
        "requestBody": {
            "required": True,
            "content": {kind: {"schema": _ref("Outcome")} for kind in (responses.JSON, FORM_TYPE)},
        },
        "responses": {
            "202": _response("The outcome is in the buffer for Kafka.", taken, taken),
            **{status: _response(text, _ERROR, _ERROR) for status, text in failures.items()},
            **_GUARDED,
        },
    }


def _call() -> dict[str, Schema]:
    step = {
        "type": "object",
        "properties": dict.fromkeys(any_ivr.KEYS, _TEXT),
        "required": list(any_ivr.KEYS),
    }
    failures = _UNREADABLE | {"409": "The gateway was started without `--policy`."}
    responses = {
        "200": _response("What the IVR does next.", step, step),
        **{status: _response(text, _ERROR, _ERROR) for status, text in failures.items()},
        **_GUARDED,
    }
    handover = {"type": "object", "properties": {"handover": _TEXT, "unanswered": {"type": "boolean"}}}
    operations: dict[str, Schema] = {
        "start": {"summary": "Begin a call with the policy's greeting."},
        "turn": {"summary": "Follow one turn of the caller.", "requestBody": _route()["requestBody"]},
        "transfer": {
            "summary": "Find where a call goes now, as when its destination has not answered.",
            "requestBody": {"required": True, "content": {FORM_TYPE: {"schema": handover}}},
        },
    }
    shared = {"parameters": [_answer_parameter()], "responses": responses}
    return {name: {"operationId": f"call_{name}", **own, **shared} for name, own in operations.items()}


def _route_form() -> Schema:
    numbers = {"type": "array", "items": {"type": "number"}}
    fields: dict[str, tuple[Schema, str]] = {
        "text": ({"type": "array", "items": _TEXT}, "What was heard. Repeat it for a list, best first."),
        "score": (numbers, "A log score for each `text`."),
        "Confidence": (numbers, "In place of `score`, a confidence for each `text`."),
        "SpeechResult": (_TEXT, "Twilio's name for `text`."),
        "Digits": (_TEXT, "Keypad digits, which take the place of speech."),
        "format": (_FORMAT, "The recogniser that wrote `payload`."),
        "payload": (_TEXT, "A recogniser's own output, in place of `text`."),
        "id": (_NAME, "The utterance's id. New by default."),
        "call_id": (_NAME, "The call."),
        "CallSid": (_NAME, "Twilio's name for `call_id`."),
        "source": (_NAME, "The recogniser or line."),
        "context": (_TEXT, "The previous decision's `context`."),
        "expires_at": ({"type": "number"}, "The Unix time after which nobody waits for the answer."),
    }
    properties = {name: schema | {"description": text} for name, (schema, text) in fields.items()}
    return {"type": "object", "properties": properties}


def _flat_decision() -> Schema:
    keys = list(responses.flatten(Decision("", None, None, 0.0, "reject", None, [], [], Features(), "")))
    return {"type": "object", "properties": dict.fromkeys(keys, _TEXT), "required": keys}


def _plain(name: str, summary: str, **fields: Any) -> Schema:
    answer = {"description": summary, "content": {"text/plain": {"schema": _TEXT}}}
    responses = {"200": answer, **({} if fields else _GUARDED)}
    return {"get": {"operationId": name, "summary": summary, "responses": responses, **fields}}


def _answer_parameter() -> Schema:
    kinds = {"type": "string", "enum": ["json", "flat"]}
    return _parameter("answer", kinds, "Overrides `Accept`. With neither, a form gets a flat answer.")


def _parameter(name: str, schema: Schema, text: str, place: str = "query") -> Schema:
    return {"name": name, "in": place, "schema": schema, "description": text}


def _response(text: str, json: Schema, flat: Schema) -> Schema:
    return {
        "description": text,
        "content": {responses.JSON: {"schema": json}, FORM_TYPE: {"schema": flat}},
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
