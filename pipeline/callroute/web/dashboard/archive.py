"""Fetches from Kafka a call that is sought by its id, when its decisions have left the feed."""

import asyncio
import time
from contextlib import suppress

from aiokafka import TopicPartition

from callroute.errors import BrokerError, InvalidMessage
from callroute.stream import spans
from callroute.stream.cluster import Cluster
from callroute.stream.records import Place, place_of, time_of
from callroute.web.dashboard import decoding
from callroute.web.dashboard.board import Board, marks_of
from callroute.web.dashboard.calls import Remembered
from callroute.web.dashboard.feed import ROWS, Entry

KEPT = 10 * ROWS  # since an open page repeats its search several times a second
PATIENCE_SECONDS = 4  # less than the page's own


class Archive:
    def __init__(self, cluster: Cluster, board: Board) -> None:
        self._cluster = cluster
        self._board = board
        self._fetched: dict[Place, Entry | None] = {}

    async def find(self, id: str) -> list[Entry]:
        in_feed = {entry.place for entry in self._board.feed.with_id(id)}
        older = {t.place: t for t in self._board.calls.turns(id, ROWS) if t.place and t.place not in in_feed}
        if len(self._fetched) > KEPT:
            self._fetched = {}
        if wanted := {place: turn for place, turn in older.items() if place not in self._fetched}:
            # The page already says when the broker is lost, and will ask again.
            with suppress(BrokerError, OSError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._fetch(wanted)
        # A topic that was made anew holds other calls in the same places.
        return [entry for entry in map(self._fetched.get, older) if entry and id in (entry.id, entry.call_id)]

    async def _fetch(self, wanted: dict[Place, Remembered]) -> None:
        found: dict[Place, Entry | None] = dict.fromkeys(wanted)
        async with spans.consumer(self._cluster) as consumer:
            for number in {place.partition for place in wanted}:
                partition = TopicPartition(self._cluster.topics.decisions, number)
                consumer.assign([partition])
                offsets = [place.offset for place in wanted if place.partition == number]
                async for record in spans.read_each(consumer, partition, offsets):
                    with suppress(InvalidMessage):
                        place = place_of(record)
                        arrival = decoding.arrival_of(record, time_of(record, time.time()))
                        marks = marks_of(arrival.decision, wanted[place].routed.accepted_by)
                        found[place] = self._board.feed.entry(arrival, marks)
        self._fetched |= found
