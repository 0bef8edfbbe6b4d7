"""Twilio's webhooks for <Gather>, and ConversationRelay's WebSocket."""

import asyncio
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any, NamedTuple

from aiohttp import WSMsgType, hdrs, web
from multidict import MultiDict
from twilio.request_validator import RequestValidator

from callroute import codec
from callroute.conversation.switchboard import Handover, Question
from callroute.errors import InvalidMessage
from callroute.web.gateway.bodies import Bodies, Refusal
from callroute.web.gateway.parsing import pairs_of
from callroute.web.gateway.phone.line import Line, without_markup
from callroute.web.gateway.phone.twiml import Twiml, socket_url

# ConversationRelay says neither when a prompt has been spoken nor when a caller stays silent.
SILENCE_SECONDS = 7.0
SPOKEN_CHARACTERS_A_SECOND = 13.0
BETWEEN_KEYS_SECONDS = 2.0

_ROOT = "/v1/twilio"
_LARGEST_MESSAGE = 100_000
_MOST_KEYS = 32
_FAILED_DIALS = ("busy", "no-answer", "failed")
_FAILED_QUEUES = ("queue-full", "error", "system-error")
_SILENCE = codec.encode({"type": "prompt", "voicePrompt": ""})


class _Webhook(NamedTuple):
    """A request whose signature is right, and the answer that is being written to it."""

    request: web.Request
    fields: MultiDict[str]
    twiml: Twiml


class Twilio:
    def __init__(self, line: Line, bodies: Bodies, auth_token: str, public_url: str | None) -> None:
        self._line, self._bodies, self._public_url = line, bodies, public_url
        self._validator = RequestValidator(auth_token)

    def routes(self) -> list[web.RouteDef]:
        webhooks = {
            "": self._start,
            "/turn": self._turn,
            "/transferred": self._transferred,
            "/whisper": self._whisper,
            "/relay": self._start_relay,
            "/relay/ended": self._relay_ended,
        }
        posts = [web.post(_ROOT + path, self._signed(handler)) for path, handler in webhooks.items()]
        return [*posts, web.get(f"{_ROOT}/relay/socket", self._relay)]

    async def _start(self, webhook: _Webhook) -> web.Response:
        switchboard = self._line.switchboard
        return webhook.twiml.gather(switchboard.greeting, switchboard.hints)

    async def _turn(self, webhook: _Webhook) -> web.Response:
        request, fields = webhook.request, webhook.fields
        payload, context = codec.encode(dict(fields)), request.query.get("context")
        step = await self._line.hear(request, "twilio", payload, fields.get("CallSid"), context)
        if isinstance(step, Question):
            return webhook.twiml.gather(step, self._line.switchboard.hints)
        return webhook.twiml.connect(self._line.connect(step))

    async def _transferred(self, webhook: _Webhook) -> web.Response:
        fields = webhook.fields
        if (
            fields.get("DialCallStatus") not in _FAILED_DIALS
            and fields.get("QueueResult") not in _FAILED_QUEUES
        ):
            return webhook.twiml.hang_up()
        handover = self._line.switchboard.unpack(webhook.request.query.get("handover"), unanswered=True)
        return webhook.twiml.connect(self._line.connect(handover))

    async def _whisper(self, webhook: _Webhook) -> web.Response:
        return webhook.twiml.whisper(self._line.switchboard.unpack(webhook.request.query.get("handover")))

    async def _start_relay(self, webhook: _Webhook) -> web.Response:
        switchboard = self._line.switchboard
        return webhook.twiml.relay(switchboard.greeting, switchboard.hints)

    async def _relay_ended(self, webhook: _Webhook) -> web.Response:
        """A failed session brings no handover. The last prompt is said here, so nothing cuts it short."""
        handover = self._line.switchboard.unpack(webhook.fields.get("HandoffData"))
        return webhook.twiml.connect(self._line.connect(handover))

    async def _relay(self, request: web.Request) -> web.WebSocketResponse:
        self._signed_origin(request, MultiDict())
        socket = web.WebSocketResponse(max_msg_size=_LARGEST_MESSAGE, compress=False)
        await socket.prepare(request)
        session = _RelaySession(socket)
        step: Question | Handover = self._line.switchboard.greeting
        try:
            while isinstance(step, Question):
                payload = await session.answer_to(step)
                step = await self._line.hear(request, "twilio", payload, session.call_id, step.context)
                await session.follow(step)
            await session.wait_for_end()
        except ConnectionError:
            pass  # The caller hung up, or Twilio will ask `_relay_ended` where to send them.
        return socket

    def _signed(
        self, handler: Callable[[_Webhook], Awaitable[web.Response]]
    ) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def checked(request: web.Request) -> web.Response:
            fields = MultiDict(pairs_of(await self._bodies.read(request, may_be_empty=True)))
            twiml = Twiml(self._signed_origin(request, fields) + _ROOT, request.query, self._line.language)
            return await handler(_Webhook(request, fields, twiml))

        return checked

    def _signed_origin(self, request: web.Request, fields: MultiDict[str]) -> str:
        """Twilio signs the URL that it asked for, which a proxy in front of us may have changed."""
        host = request.headers.get(hdrs.X_FORWARDED_HOST, request.host)
        signature = request.headers.get("X-Twilio-Signature", "")
        for origin in [self._public_url] if self._public_url else [f"https://{host}", f"http://{host}"]:
            url = origin + request.raw_path
            try:
                if self._validator.validate(
                    url if request.method == "POST" else socket_url(url), fields, signature
                ):
                    return origin
            except ValueError:
                break  # a Host that makes no URL
        cause = (
            "X-Twilio-Signature is missing or wrong: check the auth token, and --public-url behind a proxy"
        )
        raise Refusal(HTTPStatus.FORBIDDEN, cause)


class _RelaySession:
    """One call's socket. Its methods raise `ConnectionError` once it has closed."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self.call_id: object = None

    async def answer_to(self, question: Question) -> bytes:
        """The payload of the caller's next turn: their words, a run of keys, or silence."""
        clock, keys = asyncio.get_running_loop().time, ""
        deadline = clock() + len(question.prompt) / SPOKEN_CHARACTERS_A_SECOND + SILENCE_SECONDS
        while (payload := await self._receive(deadline)) is not None:
            try:
                message = codec.decode(payload, dict[str, Any])
            except InvalidMessage:
                return payload
            match message.get("type"):
                case "setup":
                    self.call_id = message.get("callSid")
                case "dtmf":
                    keys += str(message.get("digit", ""))
                    if question.choice or keys.endswith("#") or len(keys) >= _MOST_KEYS:
                        break
                    deadline = clock() + BETWEEN_KEYS_SECONDS
                case "prompt" | "error" if message.get("last") is not False:
                    return payload
                case "prompt" | "interrupt":
                    deadline = clock() + SILENCE_SECONDS
        return codec.encode({"type": "dtmf", "digit": keys}) if keys else _SILENCE

    async def follow(self, step: Question | Handover) -> None:
        if isinstance(step, Question):
            await self._socket.send_json({"type": "text", "token": without_markup(step.prompt), "last": True})
        else:
            await self._socket.send_json({"type": "end", "handoffData": step.packed()})

    async def wait_for_end(self) -> None:
        """Twilio closes the socket, and would take our closing it first for a failure."""
        deadline = asyncio.get_running_loop().time() + SILENCE_SECONDS
        while await self._receive(deadline) is not None:
            pass

    async def _receive(self, deadline: float) -> bytes | None:
        try:
            async with asyncio.timeout_at(deadline):
                message = await self._socket.receive()
        except TimeoutError:
            return None
        if message.type is not WSMsgType.TEXT:
            raise ConnectionError
        return message.data.encode()
