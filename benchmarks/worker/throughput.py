"""Utterances per CPU-second of the worker and of Quix Streams: `python -m benchmarks.worker.throughput`.

Each program is warmed, and then meets a backlog. Its CPU time counts all of its threads.
"""

import os
from contextlib import ExitStack

import click

from benchmarks import corpora
from benchmarks.tables import print_table
from benchmarks.worker.load import ONE_THREAD, Load, peer, top_hypotheses
from callroute.stream.local_broker import LocalBroker
from tests.workers import Worker

CORPUS = "banking77"
WARM_UP = 300


def our_rates(broker, utterances, model, count, workers=1):
    """Utterances per CPU-second, and per second."""
    load = Load(broker, utterances)
    with ExitStack() as stack:
        started = [stack.enter_context(Worker(load.cluster, model, quiet=True)) for _ in range(workers)]
        processes = [worker.process for worker in started]
        load.drain(max(WARM_UP, count // 10), *processes)
        return [count / seconds for seconds in load.drain(count, *processes)]


def quix_rate(broker, utterances, job, batch, count):
    load = Load(broker, utterances)
    with peer(load, "quix", CORPUS, job, batch) as process:
        load.drain(WARM_UP, process)
        return count / load.drain(count, process)[0]


@click.command()
@click.option("--count", default=100_000, help="The worker's backlog. Slower peers get a share of it.")
@click.option("--batch", "batches", multiple=True, default=[64, 512, 4096], help="Quix's batch sizes to try.")
@click.option("--method", default="fast")
def main(count, batches, method):
    os.environ.update(ONE_THREAD)
    full = corpora.read(CORPUS, "dev")
    tops, model = top_hypotheses(full), corpora.model_path(CORPUS, method)
    with LocalBroker() as broker:
        one, two = (our_rates(broker, full, model, count, workers) for workers in (1, 2))
        on_tops = our_rates(broker, tops, model, count)[0]
        same_job = max((quix_rate(broker, full, "all", size, count // 10), size) for size in batches)
        singly = quix_rate(broker, full, "top", 1, count // 20)
        batched = max((quix_rate(broker, tops, "top", size, count), size) for size in batches)

    rows = [
        (
            "20-best with frames",
            f"stability and every decoding, batches of {same_job[1]}",
            one[0],
            same_job[0],
        ),
        ("20-best with frames", "the top hypothesis, a message at a time", one[0], singly),
        ("top hypothesis alone", f"the top hypothesis, batches of {batched[1]}", on_tops, batched[0]),
    ]
    print_table(
        ("Traffic", "What Quix Streams does", "callroute, per CPU-second", "Quix Streams", "Ratio"),
        ((*names, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}") for *names, ours, theirs in rows),
    )
    print_table(
        ("Workers", "Utterances per CPU-second", "Utterances a second"),
        ((workers, *(f"{rate:,.0f}" for rate in rates)) for workers, rates in ((1, one), (2, two))),
    )


if __name__ == "__main__":
    main()
