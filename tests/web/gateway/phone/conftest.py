import importlib.util
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from callroute.runtime.settings import PhoneSettings, ServerSettings
from callroute.settings import RouterSettings
from tests.gateways import running_gateway
from tests.web.gateway.phone import platforms
from tests.web.gateway.phone.platforms import JAMBONZ_SECRET, TOKEN, TWILIO_TOKEN, AmazonConnect

POLICY = """\
default_destination: general
greeting: <speak>Welcome to Marks & Sons.
hints: [lost card, balance]
routes:
  lost_card: {destination: cards}
  balance: {destination: balances}
  close_account: {destination: retention}
rules:
  - {name: late, phrases: [night desk], destination: shut}
  - {name: flex, phrases: [flex desk], destination: WW0123456789abcdef0123456789abcdef}
destinations:
  cards: {number: +44 20 7946 0001, when_unanswered: retention}
  balances: {sip: "sip:balances@example.com"}
  retention: {queue: retention}
  shut: {queue: shut, holidays: [DAYS], timezone: UTC, when_closed: goodbye}
  goodbye: {message: We are closed. Please ring tomorrow.}
"""


@pytest.fixture(scope="session")
def line_settings(model_path, tmp_path_factory):
    from datetime import date, timedelta

    pytest.importorskip("twilio")
    pytest.importorskip("jambonz_sdk")
    policy = tmp_path_factory.mktemp("phone") / "policy.yaml"
    policy.write_text(
        POLICY.replace("DAYS", ", ".join(str(date.today() + timedelta(n)) for n in range(-2, 3)))
    )
    return {
        "model": RouterSettings(model_path, policy),
        "server": ServerSettings(token=TOKEN),
        "phone": PhoneSettings(TWILIO_TOKEN, JAMBONZ_SECRET),
    }


@pytest.fixture(scope="session")
def line(line_settings):
    """A gateway that answers every platform."""
    with running_gateway(**line_settings) as http:
        yield http


@pytest.fixture(scope="session")
def amazon():
    """The Lambda function, with a Connect client whose answers are given, so that it reaches nothing."""
    session = pytest.importorskip("boto3").Session("key", "secret", region_name="eu-west-2")
    spec = importlib.util.spec_from_file_location(
        "function", platforms.DEPLOY / "amazon-connect/lambda_function.py"
    )
    AmazonConnect.function = function = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(function)
    AmazonConnect.lex_model = session.client("lexv2-runtime").meta.service_model

    def client(service):
        from botocore.stub import Stubber

        names = ("General", "retention", "cancel_transfer")
        queues = [
            {"Name": name, "Arn": f"{AmazonConnect.instance}/queue/id-of-{name.lower()}"} for name in names
        ]
        stubber = Stubber(session.client(service))
        expected = {"InstanceId": "i1", "QueueTypes": ["STANDARD"]}
        stubber.add_response("list_queues", {"QueueSummaryList": queues}, expected)
        stubber.activate()
        return stubber.client

    function.boto3 = SimpleNamespace(client=client)


@pytest.fixture
def dial(line, request, monkeypatch):
    """Starts a call on a platform."""
    from callroute.web.gateway.phone import twilio

    def start(platform, secret=None, http=line):
        if platform is AmazonConnect:
            request.getfixturevalue("amazon")
            monkeypatch.setenv("CALLROUTE_URL", http.url)
            monkeypatch.setenv("CALLROUTE_TOKEN", TOKEN if secret is None else secret)
            monkeypatch.setenv("no_proxy", "*")
        call = platform(http, secret)
        calls.callback(lambda: call.close())
        return call

    monkeypatch.setattr(twilio, "BETWEEN_KEYS_SECONDS", 0.3)
    with ExitStack() as calls:
        yield start
