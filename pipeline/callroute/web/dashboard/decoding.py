"""Reads the topics' records. Anyone may write to a topic, so values are checked as well as typed."""

from aiokafka import ConsumerRecord

from callroute import codec, limits
from callroute.errors import InvalidMessage
from callroute.messages import Decision
from callroute.model_card import BINS, WORD_CELLS, ModelCard
from callroute.stream import headers
from callroute.stream.records import place_of
from callroute.web.dashboard.feed import Arrival


def arrival_of(record: ConsumerRecord, time: float) -> Arrival:
    decision = codec.decode(record.value, Decision)
    features = decision.features
    shares = [decision.confidence, features.unknown, features.agreement or 0, decision.misroute_rate or 0]
    names = [decision.model, decision.route or "", decision.policy or "", *decision.also]
    names += [alternative.route for alternative in decision.alternatives[:1]]
    # Sums in single precision can overshoot a little.
    if min(shares) < 0 or max(shares) > 1.001 or max(map(len, names)) > limits.NAME_CHARACTERS:
        raise InvalidMessage("a share or a name is out of range")
    replay = headers.find(record.headers, headers.REPLAY)
    return Arrival(
        time,
        decision,
        record.value,
        replay=replay and replay[: limits.NAME_CHARACTERS],
        latency=headers.read_seconds(record.headers, headers.LATENCY),
        place=place_of(record),
    )


def card_of(record: ConsumerRecord) -> ModelCard:
    card = codec.decode(record.value, ModelCard)
    profile = card.profile
    histograms = profile.confidence, profile.agreement, profile.unknown
    counts = [*profile.words, *profile.routes.values(), *(n for each in histograms for n in each)]
    if (
        {len(each) for each in histograms} != {BINS}
        or len(profile.words) not in (0, WORD_CELLS)
        or not 0 <= min(counts) <= max(counts) <= profile.calls < 2**53
        or not 0 < card.misroute_rate < 1
    ):
        raise InvalidMessage("a count or a rate is out of range")
    return card
