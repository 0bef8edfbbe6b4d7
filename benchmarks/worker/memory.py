"""The worker's memory under ever-new words and ids: `python -m benchmarks.worker.memory`. Needs Linux.

Traffic comes in a hundred bursts, and then as one backlog of ten times their size.
"""

import os
import re
from pathlib import Path

import click

from benchmarks import corpora
from benchmarks.tables import print_table
from benchmarks.worker.load import ONE_THREAD, Load, with_new_words
from benchmarks.worker.throughput import CORPUS
from callroute.stream.local_broker import LocalBroker
from tests.workers import Worker

BURSTS = 100


def megabytes(process):
    """The resident size now, and at its highest so far."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return [
        f"{int(re.search(rf'{name}:[^0-9]+([0-9]+)', status)[1]) / 1000:.0f}" for name in ("VmRSS", "VmHWM")
    ]


@click.command()
@click.option("--count", default=1_000_000)
@click.option("--method", default="fast")
def main(count, method):
    os.environ.update(ONE_THREAD)
    utterances, burst = with_new_words(corpora.read(CORPUS, "dev")), count // BURSTS
    with LocalBroker() as broker:
        load = Load(broker, utterances, **{"compression.type": "lz4"})
        with Worker(load.cluster, corpora.model_path(CORPUS, method), quiet=True) as worker:
            rows = [("at the start", *megabytes(worker.process))]
            for done in range(1, BURSTS + 1):
                load.drain(burst, worker.process)
                if done in (10, 25, 50, 75, 100):
                    rows.append((f"after {load.published:,}", *megabytes(worker.process)))
            load.drain(10 * burst, worker.process)
            rows.append((f"after a backlog of {10 * burst:,}", *megabytes(worker.process)))
    print_table(("Utterances", "Resident MB", "Peak MB"), rows)


if __name__ == "__main__":
    main()
