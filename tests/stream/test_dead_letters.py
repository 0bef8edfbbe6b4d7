import asyncio
import json

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from callroute.messages import DeadLetter
from callroute.stream import connections, headers
from tests.kafka import create_topics, flags, publish, read_topic, run


@pytest.fixture
def topic(cluster):
    """Five messages on partition 1, of which those at offsets 1 and 3 are dead letters, one of them twice."""
    create_topics(cluster, 2)
    nbest = cluster.topics.nbest
    publish(cluster, nbest, *b"a b c d e".split(), key="call", partition=1, headers=[("traceparent", b"00")])
    publish(cluster, cluster.topics.dead_letters, *[DeadLetter(nbest, 1, at, "not JSON") for at in (1, 3, 1)])
    return nbest


def test_each_dead_letter_is_listed_once(cluster, topic):
    publish(cluster, cluster.topics.dead_letters, b"junk")
    result = run("dead-letters", "list", *flags(cluster))
    letters = [json.loads(line) for line in result.stdout.splitlines()]
    assert [[*letter.values()][:4] for letter in letters] == [[topic, 1, at, "not JSON"] for at in (1, 3)]
    assert ":0:3 is not a dead letter" in result.stderr
    assert run("dead-letters", "list", "--since", "now", *flags(cluster)).stdout == ""


def test_a_copy_keeps_its_key_partition_headers_and_name(cluster, topic):
    assert run("dead-letters", "resend", f"{topic}:1:3", *flags(cluster)).exit_code == 0
    [copy] = read_topic(cluster, topic)[5:]
    place = f"{topic}:1:3".encode()
    assert (copy.value, copy.key, copy.partition) == (b"d", b"call", 1)
    assert dict(copy.headers) == {"traceparent": b"00", headers.ID: place, headers.RESENT: place}


def test_copies_that_fail_again_do_not_multiply(cluster, topic):
    run("dead-letters", "resend", "--all", *flags(cluster))
    publish(cluster, cluster.topics.dead_letters, *[DeadLetter(topic, 1, at, "not JSON") for at in (5, 6)])
    assert "Messages resent: 2" in run("dead-letters", "resend", "--all", *flags(cluster)).stderr
    assert b"".join(record.value for record in read_topic(cluster, topic)) == b"abcdebdbd"


def test_what_cannot_be_resent_is_named_and_the_rest_is_sent(cluster, topic):
    async def expire():
        async with connections.admin(cluster) as admin:
            await admin.delete_records({TopicPartition(topic, 1): RecordsToDelete(before_offset=2)})

    asyncio.run(expire())
    places = [
        f"{topic}:1:1",
        f"{topic}:1:3",
        f"{topic}:1:99",
        f"{topic}:9:0",
        f"{cluster.topics.dead_letters}:0:0",
    ]

    result = run("dead-letters", "resend", *places, *flags(cluster))

    assert result.exit_code == 1
    assert result.stderr.count("no message there") == result.stderr.count("not a partition of") == 2
    assert b"".join(record.value for record in read_topic(cluster, topic)) == b"cded"


@pytest.mark.parametrize("arguments", [[], ["nbest"], ["nbest:0:1", "--all"]])
def test_resend_must_be_told_what(cluster, arguments):
    assert run("dead-letters", "resend", *arguments, *flags(cluster)).exit_code == 2
