"""The worker's latency beside a bare aiokafka relay's: `python -m benchmarks.worker.latency`.

Latency runs from the broker's stamp on an utterance's last input until a consumer has read its decision.
The stamp is cut to a whole millisecond, which adds half of one to both. The relay reads no frames.
"""

import os
import threading
import time

import click
import numpy as np

from benchmarks import corpora
from benchmarks.tables import print_table
from benchmarks.worker.load import ONE_THREAD, PATIENCE, Load, peer
from benchmarks.worker.throughput import CORPUS, our_rates
from callroute.stream.local_broker import LocalBroker
from tests.workers import Worker

LONE_RATE = 5


def latencies(load, rate, count, inputs):
    """Milliseconds, for `count` utterances published at an even `rate`."""
    first, arrived, read = load.published, {}, {}
    consumer = load.consumer(**{"fetch.wait.max.ms": 100})
    consumer.assign(load.decision_ends())
    # librdkafka sends a request for each partition, and without a linger those alone keep a core busy.
    producer = load.producer(**{"linger.ms": 10, "socket.nagle.disable": True})
    for topic in load.topics.inputs:
        producer.list_topics(topic)
    consumer.poll(1)

    def stamp(fault, message):
        assert not fault, fault
        if message.topic() in inputs:
            arrived[message.key()] = max(arrived.get(message.key(), 0), message.timestamp()[1])

    def publish():
        started = time.monotonic()
        while (sent := load.published - first) < count:
            due = min(count, int((time.monotonic() - started) * rate) + 1)
            for record in load.records(due - sent):
                producer.produce(*record, on_delivery=stamp)
            producer.poll(0)
            time.sleep(max(0.001, started + due / rate - time.monotonic()))
        producer.flush()

    publisher = threading.Thread(target=publish)
    publisher.start()
    while len(read) < count:
        message = consumer.poll(PATIENCE)
        read.setdefault(message.key(), time.time() * 1000)
    publisher.join()
    consumer.close()
    return np.array([read[key] - arrived[key] for key in read])


def measure(load, rate, seconds, inputs):
    lone = latencies(load, LONE_RATE, 50, inputs)
    latencies(load, rate, int(rate * seconds / 4), inputs)
    loaded = latencies(load, rate, int(rate * seconds), inputs)
    return lone[0], np.median(lone), *np.percentile(loaded, [50, 99])


@click.command()
@click.option("--seconds", default=20.0, help="How long each program is measured for.")
@click.option("--rate", type=float, help="Utterances a second.  [default: half of the worker's top rate]")
@click.option("--method", default="fast")
def main(seconds, rate, method):
    os.environ.update(ONE_THREAD)
    utterances, model = corpora.read(CORPUS, "dev"), corpora.model_path(CORPUS, method)
    with LocalBroker() as broker:
        # Also when the rate is given, so that neither program meets a cold Java.
        top_rate = our_rates(broker, utterances, model, int(2_000 * seconds))[1]
        rate = rate or top_rate / 2
        load = Load(broker, utterances)
        with peer(load, "relay") as process:
            load.drain(1, process)
            relay = measure(load, rate, seconds, [load.topics.nbest])
        load = Load(broker, utterances)
        with Worker(load.cluster, model, quiet=True):
            ours = measure(load, rate, seconds, load.topics.inputs)

    print_table(
        ("Milliseconds", "First utterance", "Idle, median", f"At {rate:,.0f} a second, median", "p99"),
        [
            ("callroute worker", *(f"{figure:.1f}" for figure in ours)),
            ("bare aiokafka relay", "", *(f"{figure:.1f}" for figure in relay[1:])),
        ],
    )
    print(f"Twice the relay's p99, plus 2 ms: {2 * relay[-1] + 2:.1f} ms")


if __name__ == "__main__":
    main()
