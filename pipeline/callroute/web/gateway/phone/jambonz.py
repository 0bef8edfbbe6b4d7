"""jambonz's webhooks, answered with its verbs."""

from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

from aiohttp import web
from jambonz_sdk.webhook import verify_signature_middleware

from callroute import codec
from callroute.conversation.switchboard import Handover, Question
from callroute.web.gateway.bodies import Bodies, Refusal
from callroute.web.gateway.phone.line import Line, without_markup
from callroute.web.server import json_response

Verb = dict[str, Any]

SILENCE_SECONDS = 6
_MOST_KEYS = 32
_FAILED_DIALS = ("failed", "busy", "no-answer")


class Jambonz:
    def __init__(self, line: Line, bodies: Bodies, secret: str, public_url: str | None) -> None:
        self._line, self._bodies, self._secret = line, bodies, secret
        self._base = f"{public_url or ''}/v1/jambonz"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/jambonz", self._start),
            web.post("/v1/jambonz/turn", self._turn),
            web.post("/v1/jambonz/transferred", self._transferred),
            web.post("/v1/jambonz/status", self._status),
        ]

    async def _start(self, request: web.Request) -> web.Response:
        await self._signed_body(request)
        return json_response(self._asking(self._line.switchboard.greeting))

    async def _turn(self, request: web.Request) -> web.Response:
        body = await self._signed_body(request)
        call_id = codec.decode(body, Verb).get("call_sid")
        step = await self._line.hear(request, "jambonz", body, call_id, request.query.get("context"))
        return json_response(self._asking(step) if isinstance(step, Question) else self._connecting(step))

    async def _transferred(self, request: web.Request) -> web.Response:
        event = codec.decode(await self._signed_body(request), Verb)
        if event.get("dial_call_status") not in _FAILED_DIALS and event.get("queue_result") != "error":
            return json_response([{"verb": "hangup"}])
        handover = self._line.switchboard.unpack(request.query.get("handover"), unanswered=True)
        return json_response(self._connecting(handover))

    async def _status(self, request: web.Request) -> web.Response:
        """An application must have a status webhook, though nothing here needs it."""
        await self._signed_body(request)
        return web.Response()

    async def _signed_body(self, request: web.Request) -> bytes:
        body = await self._bodies.read(request)
        try:
            verify_signature_middleware(body, request.headers.get("Jambonz-Signature"), self._secret)
        except (ValueError, TypeError):  # the second is for a signature that is not ASCII
            raise Refusal(HTTPStatus.FORBIDDEN, "Jambonz-Signature is missing, wrong or too old") from None
        return body

    def _asking(self, question: Question) -> list[Verb]:
        switchboard = self._line.switchboard
        gather: Verb = {
            "verb": "gather",
            "input": ["speech", "digits"],
            "actionHook": f"{self._base}/turn?{urlencode({'context': question.context or ''})}",
            "say": {"text": without_markup(question.prompt)},
            "bargein": True,
            "timeout": SILENCE_SECONDS,
            # Keys in a row are one turn, so that a number is masked as a number.
            "minDigits": 1,
            "maxDigits": 1 if question.choice else _MOST_KEYS,
            "interDigitTimeout": 2,
        }
        if switchboard.hints:
            gather["recognizer"] = {"vendor": "default", "language": "default", "hints": switchboard.hints}
        # jambonz goes on to the verbs after a gather only when its recogniser or its webhook has failed.
        return [gather, *self._connecting(switchboard.fallback)]

    def _connecting(self, handover: Handover) -> list[Verb]:
        connection = self._line.connect(handover)
        transfer, told = connection.transfer, handover.for_agent
        said = [{"verb": "say", "text": without_markup(connection.prompt)}] if connection.prompt else []
        if transfer.ends_call:
            return [*said, {"verb": "hangup"}]
        verb: Verb = {"actionHook": f"{self._base}/transferred?handover={connection.handover.packed()}"}
        if transfer.queue:
            verb |= {"verb": "enqueue", "name": transfer.queue}
        else:
            number = {"type": "phone", "number": transfer.dialled_number}
            verb |= {
                "verb": "dial",
                "target": [{"type": "sip", "sipUri": transfer.sip} if transfer.sip else number],
                "timeout": transfer.ring_seconds,
                "headers": {name: quote(value, safe=",") for name, value in handover.sip_headers.items()},
            }
        return [*said, {"verb": "tag", "data": {"callroute": told}}, verb]
