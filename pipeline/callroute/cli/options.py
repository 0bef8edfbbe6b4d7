"""Options that several commands share."""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from callroute.settings import RouterSettings, Words

Command = TypeVar("Command", bound=Callable[..., Any])


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # as from a shell variable that is not set; `Path` would make it "."
            self.fail("the file's name is empty", param, ctx)
        return super().convert(value, param, ctx)


class _Rate(click.ParamType):
    name = "rate"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        with suppress(ValueError):
            if 0 < float(value) < 1:
                return float(value)
        raise click.BadParameter(f"{value!r} is not a share between 0 and 1, such as 0.05 for 5%", ctx, param)


FILE = _File(dir_okay=False, path_type=Path)
INPUT_FILE = _File(allow_dash=True, path_type=Path)
RATE = _Rate()


def setting(flag: str, *names: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that is also an environment variable: `--topic-prefix` is `CALLROUTE_TOPIC_PREFIX`."""
    variable = "CALLROUTE_" + flag.split("/")[0].removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, show_default=True, **attributes)


def option_group(
    name: str, build: Callable[..., Any], *options: Callable[[Any], Any]
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator that adds `options`, and hands the command `build(**their values)` as `name`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def grouped(**values: Any) -> Any:
            group = build(**{key: values.pop(key) for key in keys})
            return command(**values, **{name: group})

        for option in reversed(options):
            option(grouped)
        keys = [parameter.name for parameter in grouped.__click_params__[-len(options) :]]  # type: ignore[attr-defined]
        return grouped

    return decorate


class _RouteRate(click.ParamType):
    name = "route=rate"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, float]:
        route, _, rate = value.rpartition("=")
        if not route:
            self.fail(f"{value!r} is not ROUTE=RATE, such as fraud=0.01", param, ctx)
        return route, RATE.convert(rate, param, ctx)


def _by_route(flag: str, name: str, text: str) -> Callable[[Any], Any]:
    return setting(
        flag, name, type=_RouteRate(), multiple=True, callback=lambda _, __, rates: dict(rates), help=text
    )


RATE_OPTIONS = (
    setting(
        "--misroute-rate",
        type=RATE,
        help="The share of accepted calls that may be wrong. 0.05 in training, and then the model's own.",
    ),
    _by_route("--route-rate", "route_rates", "A stricter misroute rate for one route. Repeatable."),
    _by_route(
        "--miss-rate",
        "miss_rates",
        "The share of a route's calls that may be accepted elsewhere. Repeatable.",
    ),
)

files_argument = click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=INPUT_FILE)
model_option = setting("--model", type=FILE, required=True, help="A model file made by `callroute train`.")
words_option = setting(
    "--words",
    type=click.Choice(get_args(Words)),
    default="masked",
    help="Callers' words in what is passed on or kept: with secrets masked, plain, or left out.",
)

router_options = option_group(
    "router_settings",
    RouterSettings,
    model_option,
    setting("--policy", type=FILE, help="A policy file: destinations, spoken names, rates and rules."),
    *RATE_OPTIONS,
    words_option,
)
