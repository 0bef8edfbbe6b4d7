"""Writes responses, as JSON or as flat `key=value` pairs."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import quote

import msgspec
from aiohttp import hdrs, web

from callroute.messages import Decision
from callroute.web.gateway.parsing import FORM_TYPE, is_form
from callroute.web.server import json_response

JSON = "application/json"

# A dialplan may paste the decoded words into an expression or another form.
_SYNTAX = re.compile(r'["${}&=]')


def wants_flat(request: web.Request, body: bytes) -> bool:
    """`?answer=` decides, then `Accept`; with neither, a form gets a flat answer."""
    if (asked := request.query.get("answer")) in ("flat", "json"):
        return asked == "flat"
    accept = request.headers.get(hdrs.ACCEPT, "")
    if JSON in accept:
        return False
    if FORM_TYPE in accept or "text/plain" in accept:
        return True
    return is_form(request.headers.get(hdrs.CONTENT_TYPE, ""), body)


def decided(decision: Decision, flat: bool) -> web.Response:
    return _flat(HTTPStatus.OK, flatten(decision)) if flat else json_response(decision)


def refused(decision: Decision, status: HTTPStatus, cause: str, flat: bool) -> web.Response:
    """The cause beside a whole decision, so that an IVR which ignores the status still acts rightly."""
    if flat:
        return _flat(status, flatten(decision, cause))
    return json_response({"error": cause, **msgspec.to_builtins(decision)}, status)


def notice(status: HTTPStatus, fields: Mapping[str, str], flat: bool) -> web.Response:
    return _flat(status, fields) if flat else json_response(fields, status)


def flatten(decision: Decision, error: str = "") -> dict[str, str]:
    """Every key is always there, so that a dialplan never reads one left from the turn before.

    What the sender or the caller chose comes last, after everything that a dialplan acts on.
    """
    return {
        "action": decision.action,
        "route": decision.route or "",
        "confidence": f"{decision.confidence:.4f}",
        "reason": decision.reason or "",
        "alternative": decision.alternatives[0].route if decision.alternatives else "",
        "also": ",".join(decision.also),
        "destination": decision.destination or "",
        "context": decision.context or "",
        "model": decision.model,
        "prompt": decision.prompt or "",
        "id": decision.id,
        "call_id": decision.call_id or "",
        "error": error,
        "words": " ".join(_SYNTAX.sub("", " ".join(scored.word for scored in decision.words)).split()),
    }


def _flat(status: HTTPStatus, fields: Mapping[str, str]) -> web.Response:
    # A space is %20: Asterisk does not read "+" as one.
    text = "&".join(f"{key}={quote(value, safe='')}" for key, value in fields.items())
    return web.Response(status=status, body=text.encode(), content_type=FORM_TYPE)
