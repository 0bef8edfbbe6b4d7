"""The worker's latency beside a bare aiokafka relay's: `python -m benchmarks.worker.latency`.

Latency runs from the broker's stamp on an utterance's last input until a consumer has read its decision.
The stamp is cut to a whole millisecond, which adds half of one to both. The relay reads no frames.

The two take turns in short rounds, so that the machine's stalls fall on both alike. They are measured twice:
sharing every core with the broker and the load, and then with one core to themselves, as when deployed.

Writing the broker's log to a virtual disk can stall everything for a tenth of a second, and the worker's
traffic is the larger. Set TMPDIR to a folder in memory, with room for 5 GB, to avoid that. Linux only.
"""

import gc
import os
import threading
import time
from contextlib import suppress

import click
import numpy as np
import psutil

from benchmarks import corpora
from benchmarks.tables import print_table
from benchmarks.worker.load import ONE_THREAD, PATIENCE, Load, peer
from benchmarks.worker.throughput import CORPUS, our_rates
from callroute.stream.local_broker import LocalBroker
from tests.workers import Worker

PROGRAMS = "callroute worker", "bare aiokafka relay"
LONE_RATE = 5
# The optimising compiler, a heap that need not grow, and a collector whose pauses would not be the p99.
SERVER_JAVA = ("-Xms1g", "-XX:+AlwaysPreTouch", "-XX:+UseZGC")


def latencies(load, rate, count, inputs):
    """Milliseconds, for `count` utterances published at an even `rate`."""
    first, arrived, read = load.published, {}, {}
    consumer = load.consumer(**{"fetch.wait.max.ms": 100})
    consumer.assign(load.decision_ends())
    producer = load.producer(**{"socket.nagle.disable": True})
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


def in_turns(programs, rate, seconds, rounds):
    """Each program's latencies, a row a round."""
    count = int(rate * seconds)
    rows = [[latencies(load, rate, count, inputs) for load, inputs in programs] for _ in range(rounds)]
    return np.array(rows).swapaxes(0, 1)


def confine(cores, *pids):
    for pid in pids:
        for thread in psutil.Process(pid).threads():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, cores)


def report(title, rate, measured):
    """`measured` holds the worker's rounds, and the relay's."""
    p99, tails = np.percentile(measured, 99, axis=(1, 2)), np.percentile(measured, 99, axis=2)
    print_table(
        (f"{title}, {rate:,.0f} a second", "Median, ms", "p99", "p99 of each round"),
        (
            (name, f"{np.median(rounds):.1f}", f"{tail:.1f}", f"{each.min():.1f} to {each.max():.1f}")
            for name, rounds, tail, each in zip(PROGRAMS, measured, p99, tails, strict=True)
        ),
    )
    print(f"Twice the relay's p99, plus 2 ms: {2 * p99[1] + 2:.1f} ms\n")


@click.command()
@click.option("--seconds", default=5.0, help="How long a round lasts.")
@click.option("--rounds", default=8, help="For each program. Half as many come first, to warm Java.")
@click.option("--rate", type=float, help="Utterances a second.  [default: half of the worker's top rate]")
@click.option("--method", default="fast")
def main(seconds, rounds, rate, method):
    os.environ.update(ONE_THREAD)
    utterances, model = corpora.read(CORPUS, "dev"), corpora.model_path(CORPUS, method)
    with LocalBroker(tuning=SERVER_JAVA) as broker:
        rate = rate or our_rates(broker, utterances, model, int(1_000 * seconds * rounds))[1] / 2
        ours, theirs = Load(broker, utterances), Load(broker, utterances)
        programs = (ours, ours.topics.inputs), (theirs, [theirs.topics.nbest])
        gc.freeze()  # or a collection of the corpus would stall the clock
        with peer(theirs, "relay") as relay:
            theirs.drain(1, relay)
            in_turns(programs[1:], rate, seconds, rounds // 2)
            with Worker(ours.cluster, model, quiet=True) as worker:
                lone = in_turns(programs, LONE_RATE, 2 * seconds, 1)
                for name, (times,) in zip(PROGRAMS, lone, strict=True):
                    print(f"Idle {name}: median {np.median(times):.1f} ms")
                print(f"The worker's first utterance after start-up: {lone[0, 0, 0]:.1f} ms\n")

                in_turns(programs, rate, seconds, rounds // 2)
                report("All cores shared", rate, in_turns(programs, rate, seconds, rounds))
                own, *others = os.sched_getaffinity(0)
                confine([own], worker.process.pid, relay.pid)
                confine(others, broker.pid, os.getpid())
                report("A core of its own", rate, in_turns(programs, rate, seconds, rounds))


if __name__ == "__main__":
    main()
