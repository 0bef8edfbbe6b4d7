"""The demo from start to end: broker, model, dashboard, worker, learner, and then the calls."""

import asyncio
import gzip
import itertools
import shutil
import sys
from collections import Counter
from collections.abc import Iterator

import click
from msgspec.structs import replace

from callroute import codec
from callroute.demo import sample
from callroute.demo.screen import HEADING, Verdict, decision_line, judge, percent, summary
from callroute.demo.services import Services
from callroute.messages import Decision, Hypothesis, Utterance
from callroute.stream.client import AsyncClient
from callroute.stream.local_broker.jars import fetch_jars

CALLS_A_SECOND = 3
ANSWER_SECONDS = 120
_CALLS_A_HEADING = 20
_CALLS_A_ROUND = 300  # of learning


class Demo:
    """With `endless`, calls come at a readable pace and go round for ever; else once, and fast.

    Endless callers also answer the questions that they are asked, and the learner learns from that.
    """

    def __init__(self, services: Services, misroute_rate: float, port: int, *, endless: bool) -> None:
        self._services = services
        self._misroute_rate = misroute_rate
        self._port = port
        self._endless = endless
        self._verdicts: Counter[Verdict] = Counter()

    async def run(self) -> None:
        # Here and not in the broker's process, so that the user hears of a download at once.
        fetch_jars(report=_tell)
        await self._services.watching(self._route_calls())

    def summarise(self) -> None:
        """Print the summary of the calls shown since the last one, if there were any."""
        verdicts, self._verdicts = self._verdicts, Counter()
        if verdicts:
            click.echo("\n".join(["", *summary(verdicts, self._misroute_rate), ""]))

    async def _route_calls(self) -> None:
        broker, url = await self._start()
        with gzip.open(sample.CALLS) as lines:
            calls = [codec.decode_utterance(line) for line in lines]
        _tell(f"Sending {len(calls)} calls that the model has not met through Kafka at {broker}.")
        async with AsyncClient(broker) as client:
            await self._first_pass(client, calls, url)
            if self._endless:
                _tell(
                    f"The calls keep flowing to the dashboard at {url} until Ctrl-C.\n"
                    "The learner has now met them, so its later models look better than they are."
                )
                for call in repeated(calls):
                    await self._call(client, call)
                    await asyncio.sleep(1 / CALLS_A_SECOND)

    async def _start(self) -> tuple[str, str]:
        """The broker's address and the dashboard's, once the worker is ready."""
        services, rate = self._services, self._misroute_rate
        model = services.folder / "bank.model"
        _tell(
            "Starting Apache Kafka, and training on synthesised telephone calls to a bank.\n"
            f"We ask for a misroute rate of {percent(rate)}; --misroute-rate changes that.\n"
            "The first run is slower: it fetches the encoder and compiles the scoring kernels, once."
        )
        kafka = services.serve("broker", "--port", 0)
        training = services.run("train", sample.TRAIN, "--out", model, "--misroute-rate", rate, aloud=True)
        broker = await kafka.printed(r"[\d.]+:\d+")
        dashboard = services.serve("dashboard", "--broker", broker, "--port", self._port)
        await training.finished()
        _tell("Starting the worker.")
        worker = services.serve("worker", "--broker", broker, "--model", model, "--log-format", "json")
        await worker.printed(r'.*"event": ?"ready".*')
        if self._endless:
            services.serve(
                "learn", sample.TRAIN, "--broker", broker, "--model", model, "--round-calls", _CALLS_A_ROUND
            )
        return broker, await dashboard.printed(r"http://\S+")

    async def _first_pass(self, client: AsyncClient, calls: list[Utterance], url: str) -> None:
        for number, call in enumerate(calls):
            # On a terminal the address would otherwise scroll away.
            if number == 0 or (self._endless and number % _CALLS_A_HEADING == 0):
                click.secho(f"\nDashboard: {url}\n{HEADING}", bold=True)
            decision = await self._call(client, call)
            verdict = judge(decision, call)
            self._verdicts[verdict] += 1
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
            click.echo(decision_line(decision, verdict, width))
            if self._endless:
                await asyncio.sleep(1 / CALLS_A_SECOND)
        self.summarise()

    async def _call(self, client: AsyncClient, call: Utterance) -> Decision:
        """The decision on the caller's request."""
        decision = await client.route(call, timeout=ANSWER_SECONDS)
        if self._endless and decision.action == "confirm":
            await client.route(answer(call, decision), timeout=ANSWER_SECONDS)
        return decision


def answer(call: Utterance, question: Decision) -> Utterance:
    """A truthful caller says yes, presses their option's key, or wants none of them."""
    options = [question.route, *(alternative.route for alternative in question.alternatives)]
    text = "none of those"
    if call.route in options:
        text = str(options.index(call.route) + 1) if call.route != question.route else "yes"
    return Utterance(f"{call.key}:1", [Hypothesis(text)], call_id=call.key, context=question.context)


def repeated(calls: list[Utterance]) -> Iterator[Utterance]:
    """The calls for ever, under new ids: an id names one utterance, and readers drop a repeat."""
    for lap in itertools.count(2):
        for call in calls:
            yield replace(call, id=f"{lap}-{call.id}", call_id=f"{lap}-{call.key}")


def _tell(text: str) -> None:
    click.echo(text, err=True)
