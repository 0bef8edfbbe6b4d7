"""Records traffic that a worker has decided, replays it to another worker, and compares the decisions.

python -m benchmarks.record_replay [--utterances 100000] [--method fast]

The traffic is Banking77 dev, over and over with new ids. 100,000 utterances need about 4 GB of disk.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil
from msgspec.structs import replace

from benchmarks import corpora
from benchmarks.tables import print_head, print_row
from callroute import codec
from callroute.storage.recording import read_decisions
from callroute.stream import connections, spans
from callroute.stream.local_broker import LocalBroker
from tests.kafka import flags, fresh_cluster, replay, started
from tests.workers import Worker

PATIENCE = 1800


def measured(*arguments):
    """Run a command, and give its CPU seconds, start-up included, and its peak memory in MB."""
    before, peak = os.times(), 0
    with started(*arguments) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.1)
        if process.returncode:
            sys.exit(process.stderr.read())
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system,
        peak / 1e6,
    )


async def await_decisions(cluster, count):
    topic = cluster.topics.decisions
    partitions = await spans.partitions_of(cluster, [topic], required=topic)
    async with connections.consumer(cluster) as consumer, asyncio.timeout(PATIENCE):
        while sum((await consumer.end_offsets(partitions)).values()) < count:
            await asyncio.sleep(0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--utterances", type=int, default=100_000)
    parser.add_argument("--method", default="fast")
    options = parser.parse_args()
    count, model = options.utterances, corpora.model_path("banking77", options.method)
    dev = cycle(corpora.read("banking77", "dev"))
    traffic = (replace(next(dev), id=f"u{number}", call_id=f"c{number // 2}") for number in range(count))

    with LocalBroker() as broker, tempfile.TemporaryDirectory() as folder:
        live, trial = fresh_cluster(broker.address), fresh_cluster(broker.address)
        first, second = Path(folder, "live.recording"), Path(folder, "trial.recording")
        with Worker(live, model):
            # Plain words, so that the recording's own masking is part of what is compared.
            replay(live, traffic, words="plain")
            asyncio.run(await_decisions(live, count))
        costs = {"record": measured("record", "--out", first, *flags(live))}
        with Worker(trial, model):
            costs["replay"] = measured("replay", first, "--rate", "max", *flags(trial))
            asyncio.run(await_decisions(trial, count))
        measured("record", "--out", second, *flags(trial))

        recorded = {decision.id: codec.encode(decision) for decision in read_decisions(first)}
        same = sum(recorded.get(decision.id) == codec.encode(decision) for decision in read_decisions(second))
        size = first.stat().st_size

    print_head("Command", "Utterances per CPU-second", "Peak memory")
    for command, (seconds, megabytes) in costs.items():
        print_row(f"`{command}`", f"{count / seconds:,.0f}", f"{megabytes:.0f} MB")
    print(f"\n{same:,} of {count:,} decisions are the same.")
    print(f"The recording takes {size / count:,.0f} bytes an utterance.")
    if same != count:
        sys.exit("some decisions are missing or differ")


if __name__ == "__main__":
    main()
