"""Endless traffic made from a few utterances, and ways to publish it and to watch it being decided."""

import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
from confluent_kafka import OFFSET_END, Consumer, Producer, TopicPartition
from msgspec.structs import replace

from callroute.messages import Hypothesis
from callroute.stream.records import messages
from tests.kafka import create_topics, fresh_cluster, read_topic

PARTITIONS = 6
PATIENCE = 1800
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_ID = "@id@"
_NEW_WORD = "qqqqqqqq"
_LETTERS = bytes.maketrans(b"0123456789", b"abcdefghij")


def top_hypotheses(utterances):
    return [replace(u, nbest=[Hypothesis(h.text) for h in u.nbest[:1]], frames=None) for u in utterances]


def with_new_words(utterances):
    """Each hypothesis gains a word that `Load` spells differently every time."""
    return [
        replace(u, nbest=[replace(h, text=f"{h.text} {_NEW_WORD}", words=None) for h in u.nbest])
        for u in utterances
    ]


class Load:
    """Topics of its own, on which utterance number `n` is `utterances[n % len]` with the id `str(n)`."""

    def __init__(self, broker, utterances, **producer_config):
        self.cluster = fresh_cluster(broker.address)
        self.topics = self.cluster.topics
        create_topics(self.cluster, PARTITIONS)
        self._templates = [
            messages(replace(u, id=_ID, call_id=None), self.topics, "plain") for u in utterances
        ]
        self._config = {"bootstrap.servers": broker.address, "partitioner": "murmur2_random", "log_level": 0}
        self._config |= producer_config
        self._watcher = self.consumer()
        self._transactional = None
        self.published = 0
        # Unlike librdkafka's questions, this waits out the moment in which new partitions have no log.
        read_topic(self.cluster, self.topics.decisions)

    def producer(self, **config):
        return Producer(self._config | config)

    def consumer(self, *topics, **config):
        options = {"bootstrap.servers": self.cluster.broker, "group.id": "benchmark", "log_level": 0}
        consumer = Consumer(options | {"enable.auto.commit": False} | config)
        consumer.assign([TopicPartition(topic, at, 0) for topic in topics for at in range(PARTITIONS)])
        return consumer

    def records(self, count):
        """The topic, value and key of the next `count` utterances' messages, frames first."""
        start, self.published = self.published, self.published + count
        for number in range(start, start + count):
            key = b"%d" % number
            word = b"zz" + key.translate(_LETTERS)
            for topic, value in self._templates[number % len(self._templates)]:
                yield topic, value.replace(_ID.encode(), key, 1).replace(_NEW_WORD.encode(), word), key

    @contextmanager
    def backlog(self, count):
        """Write `count` utterances in a transaction, so that all appear at once when the block ends."""
        if self._transactional is None:
            config = {"transactional.id": self.cluster.prefix, "transaction.timeout.ms": 900_000}
            self._transactional = self.producer(**config, **{"queue.buffering.max.kbytes": 65_536})
            self._transactional.init_transactions()
        self._transactional.begin_transaction()
        send(self._transactional, self.records(count))
        yield
        self._transactional.commit_transaction()

    def decision_ends(self):
        latest = [TopicPartition(self.topics.decisions, at, OFFSET_END) for at in range(PARTITIONS)]
        return self._watcher.offsets_for_times(latest, PATIENCE)

    def decided(self):
        return sum(end.offset for end in self.decision_ends())

    def wait_until_decided(self, *processes):
        deadline = time.monotonic() + PATIENCE
        while self.decided() < self.published:
            assert all(process.poll() is None for process in processes), "a consumer ended"
            assert time.monotonic() < deadline, f"only {self.decided()} of {self.published} were decided"
            time.sleep(0.05)

    def drain(self, count, *processes):
        """The CPU-seconds and the seconds that running processes take over a backlog of `count`."""
        with self.backlog(count):
            cpu, started = cpu_seconds(processes), time.monotonic()
        self.wait_until_decided(*processes)
        return cpu_seconds(processes) - cpu, time.monotonic() - started


def send(producer, records):
    """Return once Kafka has every record."""
    faults = []
    for record in records:
        while True:
            try:
                producer.produce(*record, on_delivery=lambda fault, _: fault and faults.append(fault))
                break
            except BufferError:
                producer.poll(0.01)
    assert producer.flush(PATIENCE) == 0 and not faults, faults[:1]


def cpu_seconds(processes):
    return sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes)


@contextmanager
def peer(load, *arguments):
    """Run one of `benchmarks.worker.peers` on the load's topics."""
    topics = load.cluster.broker, load.topics.nbest, load.topics.decisions
    process = subprocess.Popen(
        [sys.executable, "-m", "benchmarks.worker.peers", *topics, *map(str, arguments)]
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()
