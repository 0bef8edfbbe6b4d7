"""Two phone lines with a learner behind them: one in this process, and one of real programs."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import requests
from prometheus_client.parser import text_string_to_metric_families

import callroute
from callroute import codec
from callroute.learning.rounds import learn
from callroute.learning.traffic import OwnNames, traffic_of
from callroute.messages import Decision
from callroute.stream.local_broker import LocalBroker
from callroute.training.answers import RecordedTurn, requests_of


class InProcess:
    """The real router and the real round of learning, with nothing between them."""

    def __init__(self, model, examples):
        self.router, self.results = callroute.Router(model), []
        self._examples, self._turns = examples, []

    def decide(self, utterance):
        [decision] = self.router.decide([utterance])
        self._turns.append(RecordedTurn(len(self._turns), utterance, decision))
        return decision

    def learn(self):
        traffic = traffic_of(requests_of(self._turns), OwnNames(self.router))
        self.results.append(result := learn(self.router, self._examples, traffic, unattended=True))
        if result.model:
            self.router = callroute.Router(result.model)


@contextmanager
def in_process(model, examples, round_calls):
    yield InProcess(model, examples)


class Live:
    """Callers speak to `callroute gateway`, and `callroute learn` hears of them through Kafka."""

    def __init__(self, model_path, gateway, learner, session):
        self._model_path, self._gateway, self._learner, self._session = model_path, gateway, learner, session
        self._rounds = 0

    @property
    def router(self):
        return callroute.Router(callroute.load_model(self._model_path))

    def decide(self, utterance):
        kind = {"Content-Type": "application/json"}
        answer = self._session.post(f"{self._gateway}/v1/route", codec.encode(utterance), headers=kind)
        answer.raise_for_status()
        return codec.decode(answer.content, Decision)

    def learn(self):
        """Real calls come slowly enough for a round to end between them, so the callers wait for it."""
        self._rounds += 1
        _wait(lambda: sum(self._rounds_run("released", "kept")) >= self._rounds)
        model = self.router.model.id
        _wait(lambda: model in self._session.get(f"{self._gateway}/metrics").text)

    def _rounds_run(self, *results):
        families = text_string_to_metric_families(self._session.get(f"{self._learner}/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return [
            s.value
            for s in samples
            if s.name == "callroute_learner_rounds_total" and s.labels["result"] in results
        ]


@contextmanager
def live(model, examples, round_calls):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model_path, files = folder / "serving.model", folder / "examples.jsonl"
        callroute.save_model(model, model_path)
        files.write_bytes(b"".join(codec.encode(example) + b"\n" for example in examples))
        common = ["--model", model_path, "--broker", stack.enter_context(LocalBroker()).address]
        gateway = stack.enter_context(_serving(folder, "gateway", "--port", 0, *common))
        learner = stack.enter_context(_serving(folder, "learn", files, "--round-calls", round_calls, *common))
        session = stack.enter_context(requests.Session())
        session.trust_env = False
        yield Live(model_path, gateway, learner, session)


@contextmanager
def _serving(folder, command, *flags):
    """A command as a process of its own. Gives the URL that it logs."""
    log = folder / f"{command}.log"
    arguments = [sys.executable, "-m", "callroute", command, *map(str, flags)]
    with log.open("w") as file, subprocess.Popen(arguments, stderr=file) as process:

        def listening():
            assert process.poll() is None, log.read_text()
            return [line for line in log.read_text().split("\n")[:-1] if '"listening"' in line]

        try:
            yield json.loads(_wait(listening)[0])["url"]
        finally:
            process.terminate()


def _wait(condition, seconds=900):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the gateway or the learner has stopped making progress")
        time.sleep(0.25)
    return found
