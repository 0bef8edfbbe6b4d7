"""What the worker is measured against. Each reads the N-best topic alone, and so is spared the frames."""

import tempfile

import click
import numpy as np


@click.group()
@click.argument("broker")
@click.argument("source")
@click.argument("sink")
@click.pass_context
def main(context, broker, source, sink):
    context.obj = broker, source, sink


@main.command()
@click.pass_obj
def relay(topics):
    """aiokafka alone, copying each message to the decisions topic."""
    import uvloop
    from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

    broker, source, sink = topics

    async def copy():
        async with (
            AIOKafkaProducer(bootstrap_servers=broker, acks="all", max_batch_size=262_144) as producer,
            AIOKafkaConsumer(
                source, bootstrap_servers=broker, group_id=source, auto_offset_reset="earliest"
            ) as consumer,
        ):
            while True:
                for records in (await consumer.getmany(timeout_ms=1000)).values():
                    for record in records:
                        await producer.send(sink, record.value, record.key)

    uvloop.run(copy())


@main.command()
@click.argument("corpus")
@click.argument("job", type=click.Choice(["top", "all"]))
@click.argument("batch", type=int)
@click.pass_obj
def quix(topics, corpus, job, batch):
    """Quix Streams with the TF-IDF peer, on the top hypothesis or on all, `batch` messages at a time."""
    import orjson
    from quixstreams import Application
    from quixstreams.sinks import BatchingSink

    from benchmarks.peers import tfidf_peer

    broker, source, sink = topics
    model = tfidf_peer(corpus)
    route = route_top if job == "top" else route_all
    app = Application(
        broker,
        consumer_group=source,
        auto_offset_reset="earliest",
        commit_every=batch if batch > 1 else 0,
        commit_interval=5 if batch == 1 else 2,
        state_dir=tempfile.gettempdir(),
        loglevel="WARNING",
    )
    stream = app.dataframe(app.topic(source))
    producer = app.get_producer()

    class Decisions(BatchingSink):
        """Quix hands a sink each partition's share apart; scoring them together is faster."""

        def __init__(self):
            super().__init__()
            self.items = []

        def write(self, share):
            self.items += share

        def flush(self):
            super().flush()
            items, self.items = self.items, []
            if items:
                for item, decision in zip(items, route(model, [item.value for item in items]), strict=True):
                    producer.produce(sink, orjson.dumps(decision), item.key)
                producer.flush()

    if batch == 1:
        stream.apply(lambda utterance: route(model, [utterance])[0]).to_topic(app.topic(sink))
    else:
        stream.sink(Decisions())
    app.run()


def route_top(model, utterances):
    texts = [utterance["nbest"][0]["text"] if utterance.get("nbest") else "" for utterance in utterances]
    return decisions(model, utterances, model.predict_proba(texts))


def route_all(model, utterances):
    """Cox and Cawley's job: word stability over all pairs of decodings, and every decoding routed."""
    lists = [[hypothesis["text"] for hypothesis in u.get("nbest", [])] or [""] for u in utterances]
    probabilities = model.predict_proba([text for texts in lists for text in texts])
    lengths = np.array([len(texts) for texts in lists])
    means = np.add.reduceat(probabilities, np.cumsum(lengths) - lengths) / lengths[:, None]
    found = decisions(model, utterances, means)
    for decision, texts in zip(found, lists, strict=True):
        decision["words"] = list(zip(texts[0].split(), stability(texts)[0], strict=True))
    return found


def stability(texts):
    from rapidfuzz.distance import Levenshtein

    # A character for each word, which is the form that RapidFuzz aligns fastest.
    letters = {}
    spelt = ["".join([letters.setdefault(w, chr(32 + len(letters))) for w in text.split()]) for text in texts]
    counts = [[len(texts)] * len(words) for words in spelt]
    for at, one in enumerate(spelt):
        for other in range(at + 1, len(spelt)):
            for kind, here, there in Levenshtein.editops(one, spelt[other]).as_list():
                if kind != "insert":
                    counts[at][here] -= 1
                if kind != "delete":
                    counts[other][there] -= 1
    return [[count / len(texts) for count in row] for row in counts]


def decisions(model, utterances, probabilities):
    routes, confidences = model.classes_[probabilities.argmax(1)].tolist(), probabilities.max(1).tolist()
    return [
        {"id": utterance["id"], "route": route, "confidence": confidence}
        for utterance, route, confidence in zip(utterances, routes, confidences, strict=True)
    ]


if __name__ == "__main__":
    main()
