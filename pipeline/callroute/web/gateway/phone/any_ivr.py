"""A whole call in plain fields, for Asterisk, Amazon Connect's flow and any IVR that can post a form."""

from http import HTTPStatus

from aiohttp import web

from callroute.conversation.switchboard import Handover, Question
from callroute.recognisers import Reader
from callroute.web.gateway import parsing, responses
from callroute.web.gateway.bodies import Bodies
from callroute.web.gateway.phone.line import Line

# Every key is always there, so that a dialplan never reads one left from the step before.
KEYS = (
    *("step", "prompt", "context", "choice", "hints"),
    *("destination", "address", "ring_seconds", "handover", "id", "route", "confidence", "also"),
)


class AnyIvr:
    def __init__(self, line: Line, bodies: Bodies, reader: Reader) -> None:
        self._line, self._bodies, self._reader = line, bodies, reader

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/call/start", self._start),
            web.post("/v1/call/turn", self._turn),
            web.post("/v1/call/transfer", self._transfer),
        ]

    async def _start(self, request: web.Request) -> web.Response:
        switchboard = self._line.switchboard
        # Only on request, since they can be longer than a dialplan's variable.
        hints = switchboard.hints if request.query.get("hints") == "true" else []
        return self._answer(request, switchboard.greeting, hints=",".join(hints))

    async def _turn(self, request: web.Request) -> web.Response:
        body = await self._bodies.read(request)
        step = await self._line.turn(request, lambda: parsing.read_utterance(request, body, self._reader))
        return self._answer(request, step)

    async def _transfer(self, request: web.Request) -> web.Response:
        form = parsing.Form(await self._bodies.read(request))
        unanswered = form.get("unanswered") not in (None, "false", "0")
        return self._answer(
            request, self._line.switchboard.unpack(form.get("handover"), unanswered=unanswered)
        )

    def _answer(self, request: web.Request, step: Question | Handover, **more: str) -> web.Response:
        fields = _asking(step) if isinstance(step, Question) else self._connecting(step)
        flat = request.query.get("answer") == "flat"
        return responses.notice(HTTPStatus.OK, dict.fromkeys(KEYS, "") | fields | more, flat)

    def _connecting(self, handover: Handover) -> dict[str, str]:
        connection = self._line.connect(handover)
        transfer = connection.transfer
        addresses = {"queue": transfer.queue, "number": transfer.dialled_number, "sip": transfer.sip}
        step, address = next(((kind, value) for kind, value in addresses.items() if value), ("end", ""))
        return {
            "step": step,
            "prompt": connection.prompt or "",
            "destination": connection.handover.destination,
            "address": address,
            "ring_seconds": str(transfer.ring_seconds),
            "handover": connection.handover.packed(),
            **handover.for_agent,
        }


def _asking(question: Question) -> dict[str, str]:
    choice = "1" if question.choice else ""
    return {"step": "ask", "prompt": question.prompt, "context": question.context or "", "choice": choice}
