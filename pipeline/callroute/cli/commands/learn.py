from pathlib import Path
from typing import Any

import click

from callroute.cli.commands.compare import GATE_FAILED
from callroute.cli.input_options import file_options
from callroute.cli.kafka_options import optional_cluster_options
from callroute.cli.options import FILE, RATE_OPTIONS, option_group, setting
from callroute.cli.server_options import log_options
from callroute.cli.terminal import tell, warn
from callroute.learning.settings import DEFAULT_KEPT_TURNS, DEFAULT_RETENTION_DAYS, LearnerSettings
from callroute.runtime.settings import LogSettings
from callroute.settings import RouterSettings
from callroute.storage.atomic import check_writable
from callroute.stream.cluster import Cluster


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, type=click.Path(path_type=Path))
@option_group(
    "router",
    RouterSettings,
    setting("--model", type=FILE, required=True, help="The model that serves. With --broker it is replaced."),
    setting("--policy", type=FILE, help="The policy that calls are decided under, if there is one."),
    *RATE_OPTIONS,
)
@click.option("--out", metavar="NEW", type=FILE, help="Learn once, and write the new model here.")
@click.option("--back", "order", flag_value="back", help="Serve the model before this one, and pause.")
@click.option("--pause-learning", "order", flag_value="pause", help="Stop replacing the model.")
@click.option("--resume", "order", flag_value="resume", help="Go on after a pause.")
@setting(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of recent calls and earlier models, if it is not MODEL.learning.",
)
@setting(
    "--retention-days",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_RETENTION_DAYS,
    help="How long the store keeps a call.",
)
@setting(
    "--kept-turns", type=click.IntRange(100), default=DEFAULT_KEPT_TURNS, help="The most turns that it keeps."
)
@setting(
    "--round-calls",
    type=click.IntRange(1),
    help="How many new calls start a round. By default 50 at first, growing to 500.",
)
@setting("--metrics-host", default="127.0.0.1", help="The address of /metrics, /healthz and /readyz.")
@setting(
    "--metrics-port", type=click.IntRange(0, 65_535), default=0, help="0 takes a free port, and logs it."
)
@optional_cluster_options
@file_options
@log_options
def command(
    out: Path | None,
    order: str | None,
    store: Path | None,
    metrics_host: str,
    metrics_port: int,
    cluster: Cluster | None,
    log_settings: LogSettings,
    **others: Any,
) -> None:
    """Improve a model from its callers' answers, once or for as long as it runs.

    Give the files that the model was trained on, and any recordings and filled sheets. With --out it exits
    with 3, and writes nothing, when the new model should not serve. With --broker it follows the traffic,
    and replaces the model's file whenever it has a better one.
    """
    settings = LearnerSettings(**others)
    if order and (out or settings.paths):
        raise click.UsageError("--back, --pause-learning and --resume take only --model and --store.")
    if not order and not (settings.paths and (out or cluster)):
        raise click.UsageError("Give the model's training files, and either --out NEW or --broker HOST:PORT.")

    from callroute.learning.store import Store, store_beside

    store = store or store_beside(settings.router.model)
    if order:
        _obey(order, settings.router.model, store)
    elif out:
        _learn_once(settings, out)
    elif cluster:
        from callroute.learning.service import Service
        from callroute.runtime import logs
        from callroute.runtime.running import run_until_stopped

        logs.configure(log_settings)
        settings.router.model.stat()  # before a store is made beside it
        check_writable(settings.router.model)
        with Store(store) as opened, logs.hiding_words_of_errors():
            run_until_stopped(Service(settings, cluster, opened).run(metrics_host, metrics_port))


def _learn_once(settings: LearnerSettings, out: Path) -> None:
    from callroute.learning.rounds import learn, router_like
    from callroute.learning.sources import Sources
    from callroute.learning.traffic import OwnNames, traffic_of
    from callroute.storage.model_files import check_replaceable, save_model
    from callroute.storage.routers import load_router

    check_writable(out, sources=settings.paths)
    check_replaceable(out)
    old = load_router(settings.router)
    sources = Sources(settings.paths, settings.files, old)
    traffic = traffic_of(sources.requests(), OwnNames(old))
    sources.check_sheets()
    result = learn(old, sources.examples, traffic)
    warn(result.notes)
    answered = sum(request.known for request in traffic.requests)
    tell(
        f"Of {len(traffic.requests):,} requests, {answered:,} have an answer or an outcome, "
        f"and {traffic.hang_ups:,} were asked and hung up."
    )
    for failure in result.failures:
        tell(f"The new model fails. {failure}")
    if result.model is None:
        raise SystemExit(GATE_FAILED)
    save_model(result.model, out)
    new = router_like(old, result.model)
    warn(new.thresholds.warnings)
    made = (
        "the old one with new thresholds"
        if result.trained_on is None
        else f"from {result.trained_on:,} more calls"
    )
    tell(
        f"Wrote {out}: model {result.model.id}, {made}. {new.card.assurance} "
        f"It audits {100 * result.model.audit_share:g}% of the calls that it is sure of."
    )


def _obey(order: str, model: Path, folder: Path) -> None:
    from callroute.learning.archive import ModelArchive
    from callroute.learning.store import Store, is_store

    if not is_store(folder):
        raise click.ClickException(f"{folder} is no learner's store; give --store as the learner has it")
    with Store(folder) as store:
        if order == "back":
            tell(f"{model} is model {ModelArchive(store).go_back(model)} again.")
        else:
            with store.changing() as state:
                state.paused = order == "pause"
    tell("Learning goes on." if order == "resume" else "Learning is paused until --resume.")
