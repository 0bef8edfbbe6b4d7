"""Writes the files of `schemas/` from the message types: `python -m callroute.schemas schemas/`."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import click

from callroute.json_schema import components
from callroute.learning.history import History
from callroute.messages import DeadLetter, Decision, FramesMessage, Outcome, Utterance
from callroute.model_card import ModelCard
from callroute.storage.atomic import replacing
from callroute.stream import headers
from callroute.stream.cluster import DEFAULT_PREFIX
from callroute.web.gateway import openapi

Document = dict[str, Any]


class Topic(NamedTuple):
    message: type
    key: str | None
    headers: tuple[str, ...] = ()


_BY_CALL = "`call_id`, or `id` when there is none."
TOPICS = {
    "nbest": Topic(
        Utterance, _BY_CALL, (headers.ID, headers.TTL, headers.DECIDED, headers.REPLAY, headers.FORWARDED)
    ),
    "frames": Topic(FramesMessage, "The key of the utterance.", (headers.REPLAY, headers.FORWARDED)),
    "decisions": Topic(Decision, _BY_CALL, (headers.LATENCY, headers.REPLAY)),
    "dead-letters": Topic(DeadLetter, None),
    "models": Topic(ModelCard, "`model`. The topic is compacted."),
    "outcomes": Topic(Outcome, "`id`, or `call_id` when there is none."),
    "learning": Topic(History, "`learning`. The topic is compacted."),
}
# The shadow topic holds decisions too, and so needs no schema file.
CHANNELS = TOPICS | {"shadow": TOPICS["decisions"]}
_HEADERS = {
    headers.ID: "The id of a recogniser's bare payload.",
    headers.TTL: "Milliseconds, from the broker's stamp, after which nobody waits. Overrides `expires_at`.",
    headers.DECIDED: "The gateway has answered this utterance, so workers skip it.",
    headers.REPLAY: "The message is, or answers, replayed traffic.",
    headers.FORWARDED: "A worker moved the message to its key's partition.",
    headers.LATENCY: "Milliseconds from the arrival of the inputs to the decision.",
}
_OPERATIONS = {
    "nbest": ("receive", "Workers decide each utterance. Gateways publish those that they have answered."),
    "frames": ("receive", "Workers join frame statistics to an utterance that says `frames_follow`."),
    "decisions": ("send", "At least once for each utterance. Match on `id`; the first counts."),
    "dead-letters": ("send", "For each message that a worker could not read."),
    "models": ("send", "Whenever a worker or a gateway takes a model into use."),
    "outcomes": ("receive", "The dashboard and `callroute record` join outcomes to decisions."),
    "learning": ("send", "After each round of `callroute learn`, for the dashboard."),
    "shadow": ("send", "The decisions of a candidate model, on which no IVR acts."),
}


def files() -> dict[str, str]:
    """The text of each file, by name."""
    documents = {f"{name}.schema.json": topic_schema(topic.message) for name, topic in TOPICS.items()}
    documents |= {"asyncapi.json": asyncapi(), "openapi.json": openapi.document()}
    return {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}


def topic_schema(message: type) -> Document:
    schemas = components([message], "#/$defs/{name}")
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **schemas.pop(message.__name__)}
    return schema | ({"$defs": schemas} if schemas else {})


def asyncapi() -> Document:
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "callroute",
            "version": version("callroute"),
            "description": "Routes calls from N-best lists. The topics' prefix and names can be changed.",
        },
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:9092", "protocol": "kafka"}},
        "channels": {
            name: {
                "address": f"{DEFAULT_PREFIX}.{name}",
                "messages": {topic.message.__name__: _message(topic)},
            }
            for name, topic in CHANNELS.items()
        },
        "operations": {
            f"{action}-{name}": {"action": action, "channel": {"$ref": f"#/channels/{name}"}, "summary": text}
            for name, (action, text) in _OPERATIONS.items()
        },
        "components": {
            "schemas": components([topic.message for topic in TOPICS.values()], "#/components/schemas/{name}")
        },
    }


def _message(topic: Topic) -> Document:
    message: Document = {"payload": {"$ref": f"#/components/schemas/{topic.message.__name__}"}}
    if topic.headers:
        described = {name: {"type": "string", "description": _HEADERS[name]} for name in topic.headers}
        message["headers"] = {"type": "object", "properties": described}
    if topic.key:
        message["bindings"] = {"kafka": {"key": {"type": "string", "description": topic.key}}}
    return message


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Write a JSON Schema for each topic, and the AsyncAPI and OpenAPI documents, into FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files().items():
        with replacing(folder / name) as file:
            file.write(text.encode())


if __name__ == "__main__":
    main()
