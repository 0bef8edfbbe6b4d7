"""What an operator may say in a policy file. `storage.policies` reads and checks one."""

import hashlib
import re
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from callroute.conversation.context import MOST_ATTEMPTS
from callroute.conversation.phrasebook import Prompts, Replies, english
from callroute.scoring.policy import OFFERED_ROUTES
from callroute.scoring.thresholds import Rates

DEFAULT_ATTEMPTS = 3

Rate = Annotated[float, Meta(gt=0, lt=1)]


class RoutePolicy(Struct):
    """Routes that are renamed alike are merged, and share what any of them says of destination and name."""

    destination: str | None = None
    say: str | None = None
    rename: str | None = None
    enabled: bool = True
    misroute_rate: Rate | None = None
    miss_rate: Rate | None = None


class Rule(Struct):
    """Sends a caller who says any of `phrases` to `destination`, whatever the model thinks."""

    name: str
    phrases: list[str]
    destination: str
    prompt: str | None = None
    enabled: bool = True


class PolicyFile(Struct):
    """`routes` is keyed by the model's own names."""

    default_destination: str
    attempts: Annotated[int, Meta(ge=1, le=MOST_ATTEMPTS)] = DEFAULT_ATTEMPTS
    choices: Annotated[int, Meta(ge=1, le=OFFERED_ROUTES)] = OFFERED_ROUTES
    misroute_rate: Rate | None = None
    routes: dict[str, RoutePolicy] = {}
    rules: list[Rule] = []
    replies: Replies = field(default_factory=lambda: english().replies)
    prompts: Prompts = field(default_factory=lambda: english().prompts)

    @property
    def id(self) -> str:
        """Names the policy by what it says, so that comments and layout do not count."""
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:10]

    def rates_over(self, rates: Rates) -> Rates:
        return rates.updated(
            self.misroute_rate,
            {route: own.misroute_rate for route, own in self.routes.items() if own.misroute_rate},
            {route: own.miss_rate for route, own in self.routes.items() if own.miss_rate},
        )

    def warnings(self, routes: list[str]) -> list[str]:
        """A model that was trained again may have routes that the file has never heard of."""
        unlisted = [route for route in routes if route not in self.routes]
        if not (unlisted and any(own.destination for own in self.routes.values())):
            return []
        return [f"Routes not in the policy go to queues of their own names: {', '.join(unlisted)}."]


class Entry(Struct, frozen=True):
    """One of the model's routes, with every default filled in."""

    name: str
    destination: str
    say: str
    enabled: bool


def entries_of(routes: list[str], policies: dict[str, RoutePolicy]) -> dict[str, Entry]:
    own = {route: policies.get(route) or RoutePolicy() for route in routes}
    names = {route: policy.rename or route for route, policy in own.items()}
    destinations = {names[route]: policy.destination for route, policy in own.items() if policy.destination}
    spoken = {names[route]: policy.say for route, policy in own.items() if policy.say}
    return {
        route: Entry(
            name, destinations.get(name, name), spoken.get(name) or spoken_name(name), own[route].enabled
        )
        for route, name in names.items()
    }


def spoken_name(route: str) -> str:
    """
    >>> spoken_name("Lost_or_stolenCard?")
    'lost or stolen card'
    """
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_./:?!]", " ", route).lower().split()) or route
