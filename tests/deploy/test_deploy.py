"""Checks deploy/ with the tools that need no container engine, and against the product's own names."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import click
import pytest
import yaml

from callroute.cli import main
from callroute.cli.server_options import TOKEN_VARIABLE
from callroute.learning import service as learner
from callroute.runtime.probes import PROBE_PATHS
from callroute.runtime.settings import DashboardSettings, ServerSettings
from callroute.settings import RouterSettings
from callroute.stream.cluster import Cluster
from callroute.stream.topics import DEFAULT_PARTITIONS
from callroute.web.dashboard.app import registry_of
from callroute.web.dashboard.board import Board
from callroute.web.gateway.app import Gateway, GatewaySettings

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
MANUAL = (ROOT / "docs" / "operations.md").read_text()
# The other folders are for phone platforms, whose own variables have names like ours.
FOLDERS = [DEPLOY, *(DEPLOY / name for name in ("grafana", "kubernetes", "prometheus"))]
EVERYTHING = "\n".join(path.read_text() for folder in FOLDERS for path in folder.iterdir() if path.is_file())
SERVICES = ("worker", "gateway", "dashboard", "learner")
SUFFIXES = {
    "counter": ["_total"],
    "gauge": [""],
    "info": ["_info"],
    "histogram": ["_bucket", "_sum", "_count", ""],
}


def load(path):
    return list(yaml.safe_load_all((DEPLOY / path).read_text()))


def run(*command, **options):
    """The output of an outside program, without which the test is skipped."""
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command_of(name):
    return main.get_command(click.Context(main), name)


def settings_of(arguments, variables):
    """The options as the real command parses them. It refuses any that it does not have, or lacks."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        return command_of(arguments[0]).make_context(arguments[0], arguments[1:]).params


def port_of(settings):
    host, port = (settings.get(name) or settings[f"metrics_{name}"] for name in ("host", "port"))
    assert host == "0.0.0.0"
    return port


@pytest.fixture(scope="module")
def metric_names(model_path):
    """The names of every metric's samples, in a set for each metric."""
    settings = GatewaySettings(RouterSettings(model_path), ServerSettings(), cluster=Cluster("localhost"))
    metrics = Gateway(settings).metrics  # Nothing connects until it serves.
    # A worker has the same, and those that it adds once it has a broker.
    for path in (ROOT / "pipeline/callroute/stream/worker").glob("*.py"):
        for kind, name in re.findall(r'metrics\.(counter|gauge)\(\s*"(\w+)"', path.read_text()):
            getattr(metrics, kind)(name, "")
    families = [*metrics.registry.collect(), *registry_of(Board(DashboardSettings())).collect()]
    return [
        {family.name + suffix for suffix in SUFFIXES[family.type]}
        for family in families
        if family.name.startswith("callroute")
    ]


def test_every_metric_that_is_named_exists_and_every_one_is_documented(metric_names):
    learners = {f"callroute_learner_{name}" for name in learner._GAUGES}
    assert set(re.findall(r"\bcallroute_\w+", EVERYTHING + MANUAL)) <= learners.union(*metric_names)
    documented = set(re.findall(r"`(callroute_\w+)", MANUAL))
    assert [names for names in metric_names if not names & documented] == []


def test_every_variable_and_flag_that_is_named_exists():
    commands = [command_of(name) for name in ("worker", "gateway", "dashboard", "learn")]
    options = [option for command in commands for option in command.params]
    pages = MANUAL + (ROOT / "docs" / "gateway.md").read_text()
    variables = set(re.findall(r"CALLROUTE_[A-Z_]+", EVERYTHING + pages))
    assert variables <= {TOKEN_VARIABLE, *(option.envvar for option in options)}
    assert set(re.findall(r"`(--[\w-]+)", pages)) <= {flag for option in options for flag in option.opts}


def test_compose_starts_real_commands_on_the_ports_that_are_scraped():
    [compose], [prometheus] = load("compose.yaml"), load("prometheus/prometheus.yaml")
    jobs = {job["job_name"]: json.dumps(job) for job in prometheus["scrape_configs"]}
    for name in SERVICES:
        service = compose["services"][name]
        port = port_of(settings_of(service["command"], service["environment"]))
        assert str(port) in jobs[f"callroute-{name}"]
    published = [port for service in compose["services"].values() for port in service.get("ports", [])]
    assert {port.partition(":")[0] for port in published} == {"127.0.0.1"}


def test_compose_builds_its_image_once_and_never_pulls_it():
    [compose] = load("compose.yaml")
    ours = [service for service in compose["services"].values() if service["image"] == "callroute"]
    assert sum("build" in service for service in ours) == 1
    assert {service["pull_policy"] for service in ours} == {"never"}


def test_kubernetes_starts_real_commands_and_scales_on_their_group():
    [kustomization], [scaling] = load("kubernetes/kustomization.yaml"), load("kubernetes/scaling.yaml")
    variables = dict(line.split("=") for line in kustomization["configMapGenerator"][0]["literals"])
    settings = {}
    for name in SERVICES:
        [container] = load(f"kubernetes/{name}.yaml")[0]["spec"]["template"]["spec"]["containers"]
        settings[name] = settings_of(container["args"], variables)
        assert container["ports"] == [{"name": "http", "containerPort": port_of(settings[name])}]
    assert set(re.findall(r"httpGet: {path: (\S+),", EVERYTHING)) == set(PROBE_PATHS)

    worker, trigger = settings["worker"], scaling["spec"]["triggers"][0]["metadata"]
    assert trigger["bootstrapServers"] == worker["broker"]
    assert trigger["consumerGroup"] == (worker["group"] or worker["topic_prefix"])
    assert trigger["topic"] == Cluster(worker["broker"], worker["topic_prefix"]).topics.nbest
    assert scaling["spec"]["maxReplicaCount"] == DEFAULT_PARTITIONS


def test_every_alert_has_a_unit_test_and_a_row_in_the_runbook():
    [rules] = load("prometheus/alerts.yaml")
    alerts = {rule["alert"] for group in rules["groups"] for rule in group["rules"]}
    assert set(re.findall(r'alertname="(\w+)"', EVERYTHING)) == alerts
    assert set(re.findall(r"^\| `(Callroute\w+)`", MANUAL, re.MULTILINE)) == alerts


def test_promtool_passes_the_alerts_and_the_scrape_configuration():
    run("promtool", "test", "rules", DEPLOY / "prometheus/alerts.test.yaml")
    run("promtool", "check", "config", "--syntax-only", DEPLOY / "prometheus/prometheus.yaml")


def test_promtool_parses_every_grafana_query(tmp_path):
    panels = json.loads((DEPLOY / "grafana/callroute.json").read_text())["panels"]
    queries = [
        target["expr"].replace("$__rate_interval", "5m") for panel in panels for target in panel["targets"]
    ]
    rules = [{"record": f"query{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "rules.yaml").write_text(yaml.dump({"groups": [{"name": "grafana", "rules": rules}]}))
    assert f"{len(queries)} rules found" in run("promtool", "check", "rules", tmp_path / "rules.yaml")


def test_docker_compose_accepts_the_file(tmp_path):
    compose = ["docker-compose"]
    if not shutil.which("docker-compose"):
        compose = ["docker", "compose"]
        if "compose" not in run("docker", "--help").lower():
            pytest.skip("needs docker compose")
    variables = os.environ | {"MODELS": str(tmp_path), "TOKEN_FILE": str(tmp_path / "token")}
    text = run(*compose, "-f", DEPLOY / "compose.yaml", "--profile", "*", "config", env=variables)
    for service in yaml.safe_load(text)["services"].values():
        mounts = [mount["source"] for mount in service.get("volumes", []) if mount["type"] == "bind"]
        assert all(Path(source).exists() for source in mounts)


def test_the_manifests_fit_the_kubernetes_schemas(tmp_path):
    validate = pytest.importorskip("kubernetes_validate").validate
    listing = shutil.copytree(DEPLOY / "kubernetes", tmp_path / "kubernetes") / "kustomization.yaml"
    listing.write_text(listing.read_text().replace("# - learner", "- learner"))
    objects = list(yaml.safe_load_all(run("kubectl", "kustomize", listing.parent)))
    built_in = [each for each in objects if each["kind"] not in ("ScaledObject", "PodMonitor")]
    for each in built_in:
        validate(each, "1.33", strict=True)
    pods = [each["spec"]["template"]["spec"] for each in built_in if each["kind"] == "Deployment"]
    assert [pod["securityContext"]["runAsNonRoot"] for pod in pods] == [True] * len(SERVICES)
