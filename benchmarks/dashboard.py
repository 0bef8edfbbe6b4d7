"""The dashboard beside the worker that feeds it: `python -m benchmarks.dashboard`. Needs Chromium and Linux.

First a worker decides a replay at its top rate. Then decisions with ever-new ids and words fill the
dashboard's memory. Last, single decisions are timed from their publication until they are on the page.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import click
from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families

from benchmarks import corpora
from benchmarks.tables import print_head, print_row
from callroute.stream.local_broker import LocalBroker
from tests import kafka
from tests.browser import chromium, visit
from tests.kafka import replay
from tests.web.dashboard.running import dashboard, get, overview_when
from tests.workers import Worker

CPU, MEMORY = "process_cpu_seconds_total", "process_resident_memory_bytes"
CHUNK = 25_000
LETTERS = str.maketrans("0123456789", "abcdefghij")
_SHOWN_AT = """route => new Promise((resolve) => {
    const feed = document.getElementById("feed");
    const look = () => feed.textContent.includes(route) && resolve(Date.now() / 1000);
    new MutationObserver(look).observe(feed, { childList: true });
    look();
})"""


def metric(url, name):
    families = text_string_to_metric_families(get(f"{url}/metrics"))
    return next(sample.value for family in families for sample in family.samples if sample.name == name)


def await_calls(url, count):
    """Ask as often as an open page does, so that its cost is counted."""
    overview_when(url, lambda shown: shown["calls"] >= count or time.sleep(0.35))


def beside_the_worker(cluster, url, model, utterances, passes):
    with Worker(cluster, model) as worker:
        before = worker.metric(CPU), metric(url, CPU)
        with ThreadPoolExecutor(1) as thread:
            thread.submit(replay, cluster, utterances, passes)
            await_calls(url, count := passes * len(utterances))
        print_row("Worker, utterances per CPU-second", f"{count / (worker.metric(CPU) - before[0]):,.0f}")
        print_row("Dashboard, on the same traffic", f"{count / (metric(url, CPU) - before[1]):,.0f}")
    return count


def flood(cluster, url, decisions, counted, count):
    novel = (
        replace(each, id=f"new-{number}", unknown=[*each.unknown, str(number).translate(LETTERS)])
        for number, each in enumerate(islice(cycle(decisions), count))
    )
    before = metric(url, CPU)
    for half in (count // 2, count - count // 2):
        part = islice(novel, half)
        while chunk := list(islice(part, CHUNK)):
            kafka.publish(cluster, cluster.topics.decisions, *chunk)
        await_calls(url, counted := counted + half)
        print_row(f"Dashboard memory after {counted:,} decisions", f"{metric(url, MEMORY) / 1e6:,.0f} MB")
    print_row("Dashboard, ever-new decisions per CPU-second", f"{count / (metric(url, CPU) - before):,.0f}")


def to_the_page(cluster, url, decision, count):
    delays = []
    with chromium() as browser, visit(browser, url) as page, ThreadPoolExecutor(1) as thread:
        page.wait_for_selector("#feed li")
        for number in range(count):
            marked = replace(decision, id=f"timed-{number}", route=f"timed-{number}.")
            # Spread over the page's polling cycle, which each sighting has just restarted.
            time.sleep(number / count)
            [sent] = thread.submit(kafka.publish, cluster, cluster.topics.decisions, marked).result()
            delays.append(page.evaluate(_SHOWN_AT, marked.route) - sent.timestamp / 1000)
    median = statistics.median(delays)
    print_row("From Kafka to the page, median and most", f"{median:.2f} s, {max(delays):.2f} s")


@click.command(help=__doc__)
@click.option("--method", default="fast", show_default=True)
@click.option("--passes", default=20, show_default=True, help="Of Banking77 dev, through the worker.")
@click.option("--decisions", "count", default=1_000_000, show_default=True, help="Ever-new decisions.")
@click.option("--timings", default=30, show_default=True, help="Decisions timed to the page.")
def main(method, passes, count, timings):
    model, utterances = corpora.model_path("banking77", method), corpora.read("banking77", "dev")
    with LocalBroker() as broker:
        cluster = kafka.fresh_cluster(broker.address)
        kafka.create_topics(cluster)
        with dashboard(cluster) as url:
            print_head("Measure", "Result")
            counted = beside_the_worker(cluster, url, model, utterances, passes)
            decisions = list(kafka.read_decisions(cluster, len(utterances)).values())
            flood(cluster, url, decisions, counted, count)
            to_the_page(cluster, url, decisions[0], timings)


if __name__ == "__main__":
    main()
