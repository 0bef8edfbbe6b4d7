"""Publishes files and recordings as traffic, each pass marked in a header."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from callroute.errors import CallrouteError, InvalidMessage
from callroute.messages import Utterance
from callroute.storage import recording
from callroute.storage.inputs import BadLine, FileReader
from callroute.storage.lines import in_batches
from callroute.storage.recording_file import Origin
from callroute.storage.redaction import Redaction
from callroute.stream import headers
from callroute.stream.cluster import Cluster
from callroute.stream.records import messages
from callroute.stream.sending import Record, Sender, sending
from callroute.stream.topics import cluster_id, ensure_topics

BATCH = 100
CATCH_UP_SECONDS = 1.0  # after a longer stall the pace resumes, without a burst to make up for it

# Each utterance comes with the seconds that passed before it in a recording, or 0.
Batch = list[tuple[float, Utterance]]


@dataclass(frozen=True)
class Pace:
    """`rate` utterances a second; without it, recordings at `speed` times their own pace."""

    rate: float | None = None
    speed: float = 1.0

    def gap(self, recorded: float) -> float:
        return 1 / self.rate if self.rate else recorded / self.speed


class Replay:
    """One run of publishing. `published` and `refused` stay true when the run is cancelled or fails.

    `report` is told of each line that cannot be published, once.
    """

    def __init__(
        self,
        cluster: Cluster,
        pace: Pace,
        *,
        passes: int | None,
        redaction: Redaction,
        report: Callable[[str], None],
    ) -> None:
        self.published = self.refused = 0
        self._cluster = cluster
        self._pace = pace
        self._passes = passes
        self._redaction = redaction
        self._report = report
        self._pass = 1
        self._due = -math.inf
        self._guarded: dict[str, str] = {}

    async def files(self, paths: Sequence[Path], files: FileReader, *, onto_origin: bool = False) -> None:
        """Publish files of any kind. Recorded calls go back to their own topics only with `onto_origin`."""
        for path in paths:
            if str(path) != "-":
                path.stat()
            if self._passes != 1 and not path.is_file() and not path.is_dir():
                raise CallrouteError(f"{path} can be read only once; to repeat it, save it as a file")
        if not onto_origin:
            topics = self._cluster.topics
            live = [*topics.inputs, topics.decisions]
            places = Origin(await cluster_id(self._cluster), live, self._redaction.words).places
            self._guarded = dict(zip(places, live, strict=True))
        for path in filter(recording.is_recording, paths):
            self._refuse_origin(path, recording.read_origin(path).places)
        await self.publish(lambda: (batch for path in paths for batch in self._batches(path, files)))

    async def publish(self, read: Callable[[], Iterable[Batch]]) -> None:
        """`read` gives the batches of one pass."""
        await ensure_topics(self._cluster, required=self._cluster.topics.inputs)
        run = secrets.token_hex(4)
        async with sending(self._cluster, self._cluster.topics.inputs) as sender:
            while self._passes is None or self._pass <= self._passes:
                before = self.published
                for batch in read():
                    await self._send_batch(batch, sender, (headers.REPLAY, f"{run}:{self._pass}".encode()))
                if self.published == before:
                    return
                self._pass += 1

    async def _send_batch(self, batch: Batch, sender: Sender, mark: headers.Header) -> None:
        """Delivers all before the next batch is read, since reading a pipe may block for any time."""
        topics = self._cluster.topics
        due: list[Record] = []
        for recorded_gap, utterance in batch:
            try:
                fresh = replace(utterance, expires_at=None, frames_follow=False)
                values = messages(fresh, topics, self._redaction.words, self._redaction.patterns)
            except InvalidMessage as error:
                self._refuse(f"utterance {utterance.id!r}: {error}")
                continue
            if (wait := self._wait(recorded_gap)) > 0:
                await self._deliver(sender, due)
                due = []
                await asyncio.sleep(min(wait, self._due - time.monotonic()))
            due += [Record(topic, utterance.key.encode(), value, [mark]) for topic, value in values]
        await self._deliver(sender, due)

    async def _deliver(self, sender: Sender, records: list[Record]) -> None:
        await sender.send(records)
        self.published += sum(record.topic == self._cluster.topics.nbest for record in records)

    def _wait(self, recorded_gap: float) -> float:
        """The seconds until the next utterance is due."""
        now = time.monotonic()
        self._due += self._pace.gap(recorded_gap)
        if self._due < now - CATCH_UP_SECONDS:
            self._due = now
        return self._due - now

    def _batches(self, path: Path, files: FileReader) -> Iterator[Batch]:
        if recording.is_recording(path):
            yield from in_batches(_with_gaps(path), BATCH)
            return
        for lines in files.read_batches(path, score_typed=True):
            for line in lines:
                if isinstance(line, BadLine):
                    self._refuse(str(line))
                else:
                    self._refuse_origin(path, line.recorded_from)
            yield [(0.0, line) for line in lines if isinstance(line, Utterance)]

    def _refuse(self, fault: str) -> None:
        if self._pass == 1:
            self.refused += 1
            self._report(fault)

    def _refuse_origin(self, path: Path, places: Iterable[str]) -> None:
        if shared := [self._guarded[place] for place in places if place in self._guarded]:
            raise CallrouteError(
                f"{path} was recorded from {shared[0]} on this cluster, whose decisions live callers' IVRs "
                "read. Choose other topics with --topic-prefix, or insist with --onto-origin"
            )


def _with_gaps(path: Path) -> Iterator[tuple[float, Utterance]]:
    with recording.Recording(path) as opened:
        previous = None
        for arrived, utterance in opened.timed_utterances():
            yield (0.0 if previous is None else arrived - previous), utterance
            previous = arrived
