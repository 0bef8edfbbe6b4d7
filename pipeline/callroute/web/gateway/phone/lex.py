"""Amazon Lex V2's code hook, which the Lambda function of `deploy/amazon-connect/` passes on unchanged."""

from http import HTTPStatus

from aiohttp import web
from msgspec import Struct, field

from callroute import codec
from callroute.conversation.switchboard import Question
from callroute.web.gateway.bodies import Bodies, Refusal
from callroute.web.gateway.phone.line import Line
from callroute.web.server import json_response

CONTEXT = "callroute_context"
HANDOVER = "callroute_handover"


class _Intent(Struct):
    name: str = "FallbackIntent"


class _SessionState(Struct, rename="camel"):
    session_attributes: dict[str, str] | None = None
    intent: _Intent | None = None


class _Event(Struct, rename="camel"):
    session_id: str | None = None
    session_state: _SessionState = field(default_factory=_SessionState)


class Lex:
    """Lex signs nothing, so the function proves itself with the gateway's token, which must be set."""

    def __init__(self, line: Line, bodies: Bodies, *, has_token: bool) -> None:
        self._line, self._bodies, self._has_token = line, bodies, has_token

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/v1/lex", self._turn)]

    async def _turn(self, request: web.Request) -> web.Response:
        if not self._has_token:
            raise Refusal(HTTPStatus.FORBIDDEN, "Lex needs a token: set CALLROUTE_TOKEN or --token-file")
        body = await self._bodies.read(request)
        event = codec.decode(body, _Event)
        # Lex replaces the session's attributes with those that come back, so the flow's own are kept.
        attributes = event.session_state.session_attributes or {}
        step = await self._line.hear(request, "lex", body, event.session_id, attributes.pop(CONTEXT, None))
        answer: dict[str, object]
        if isinstance(step, Question):
            attributes[CONTEXT] = step.context or ""
            answer = {
                "sessionState": {"dialogAction": {"type": "ElicitIntent"}, "sessionAttributes": attributes},
                "messages": [{"contentType": "PlainText", "content": step.prompt}],
            }
        else:
            # The contact flow says the last prompt, once it has asked which destination is open.
            attributes |= {f"callroute_{key}": value for key, value in step.for_agent.items()}
            attributes[HANDOVER] = step.packed()
            intent = {"name": (event.session_state.intent or _Intent()).name, "state": "Fulfilled"}
            state = {"dialogAction": {"type": "Close"}, "intent": intent, "sessionAttributes": attributes}
            answer = {"sessionState": state}
        return json_response(answer)
