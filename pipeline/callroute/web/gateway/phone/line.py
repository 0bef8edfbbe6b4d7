"""What every adapter does between a platform's request and its answer. The clock is read here."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus

import structlog
from aiohttp import web

from callroute import codec
from callroute.conversation.switchboard import Connection, Handover, Question, Switchboard
from callroute.errors import InvalidMessage
from callroute.messages import Utterance
from callroute.recognisers import Reader
from callroute.web.gateway import parsing
from callroute.web.gateway.bodies import Refusal
from callroute.web.gateway.deciding import Decider

log = structlog.get_logger(__name__)

_NO_MARKUP = str.maketrans("<>", "  ")


class Line:
    """Whatever goes wrong with a turn, its caller goes to the default destination."""

    def __init__(self, decider: Decider) -> None:
        self._decider = decider

    @property
    def switchboard(self) -> Switchboard:
        router = self._decider.router
        if router.policy_file is None:
            raise Refusal(
                HTTPStatus.CONFLICT, "a whole call needs a policy, and this gateway has no --policy"
            )
        return Switchboard(router.policy_file, router.greeting, router.prompts.handoff)

    @property
    def language(self) -> str:
        return self._decider.router.model.text_rules.language

    async def hear(
        self, request: web.Request, format: str, payload: bytes, call_id: object, context: object
    ) -> Question | Handover:
        """What follows a turn that a platform reported in its own format."""
        call = call_id if isinstance(call_id, str) and parsing.is_name(call_id) else None

        def read() -> Utterance:
            try:
                utterance = Reader(format).read(payload, parsing.new_id())
            except InvalidMessage as error:
                raise InvalidMessage(str(error), error.id, call) from None
            utterance.call_id, utterance.context = call, context or None
            codec.check_limits(utterance)
            return utterance

        return await self.turn(request, read)

    async def turn(self, request: web.Request, read: Callable[[], Utterance]) -> Question | Handover:
        switchboard, started = self.switchboard, time.perf_counter()
        try:
            decision = await self._decider.decide(request, read(), started)
        except InvalidMessage as error:
            log.warning("sent a caller to the default destination", path=request.path, cause=str(error))
            decision = self._decider.refuse(request, error, started)
        except Exception:
            log.exception("sent a caller to the default destination", path=request.path)
            return switchboard.fallback
        return switchboard.follow(decision)

    def connect(self, handover: Handover) -> Connection:
        return self.switchboard.connect(handover, datetime.now(UTC))


def without_markup(prompt: str) -> str:
    """For a platform that reads text as SSML whenever it looks like SSML."""
    return prompt.translate(_NO_MARKUP).strip()
