"""Typed examples from Rasa's NLU training data, in YAML. Synonyms, look-ups and stories are passed over."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from callroute.errors import CallrouteError
from callroute.messages import Utterance
from callroute.storage.examples import example
from callroute.storage.lines import GZIP_FAULTS, BadLine, name_of, opened

FILE_BYTES = 50_000_000
DEEPEST = 32

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# [words](entity), [words]{"entity": ...} and [words][{...}, {...}]
_ENTITY = re.compile(r"\[([^\[\]]++)\](?:\([^()]*+\)|\{[^{}]*+\}|\[\s*+\{[^\[\]]*+\])")


def read_rasa(path: Path, *, scored: bool) -> Iterator[Utterance | BadLine]:
    file = name_of(path)
    sections = [_field(document, "nlu") for document in _documents(path)]
    entries = [entry for each in sections if isinstance(each, yaml.SequenceNode) for entry in each.value]
    intents = [(name, entry) for entry in entries if (name := _field(entry, "intent"))]
    if not intents:
        raise CallrouteError(f"{file}: there is no `nlu` list with an `intent`, as Rasa's training data has")
    for name, entry in intents:
        if not (isinstance(name, yaml.ScalarNode) and name.value.strip()):
            yield BadLine(file, _line(name), "the intent has no name")
            continue
        for line, text in _texts(_field(entry, "examples") or entry):
            if text is None:
                yield BadLine(
                    file, line, "an intent's `examples` are lines that start with `- `, or a list of `text`"
                )
            elif text.strip():
                yield example(file, line, _ENTITY.sub(r"\1", text), name.value.strip(), scored=scored)


def _documents(path: Path) -> list[yaml.Node]:
    """Nodes know their lines, and leave an intent called `yes` or `1` as it was written."""
    file = name_of(path)
    try:
        with opened(path) as binary:
            data = binary.read(FILE_BYTES + 1)
        if len(data) > FILE_BYTES:
            raise CallrouteError(f"{file} is over the limit of {FILE_BYTES:,} bytes")
        _check_shape(data, file)
        stream = io.BytesIO(data)
        stream.name = file  # which each node's mark then carries
        return list(yaml.compose_all(stream, _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise CallrouteError(f"{file}:{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise CallrouteError(f"{file} is not UTF-8 text, or holds control characters") from None
    except GZIP_FAULTS:
        raise CallrouteError(f"{file}: the gzip file is cut short or damaged") from None


def _check_shape(data: bytes, file: str) -> None:
    """Before composing, which recurses in C. Aliases could make a small file stand for endless examples."""
    depth = 0
    for event in yaml.parse(data, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if depth > DEEPEST:
            raise CallrouteError(f"{file}:{line}: nested more than {DEEPEST} deep")
        if isinstance(event, yaml.AliasEvent):
            raise CallrouteError(f"{file}:{line}: write out the alias *{event.anchor}")


def _texts(examples: yaml.Node) -> Iterator[tuple[int, str | None]]:
    """Each example with its line, or None for what is no example."""
    if isinstance(examples, yaml.ScalarNode):
        first = _line(examples) + (examples.style in ("|", ">"))
        if examples.style == ">":
            yield first - 1, None  # folding has run the examples together
            return
        for line, text in enumerate(map(str.strip, examples.value.split("\n")), first):
            if text and not text.startswith("#"):
                yield line, text[1:] if text.startswith("-") else None
    elif isinstance(examples, yaml.SequenceNode):
        for item in examples.value:
            node = _field(item, "text") or item
            yield _line(item), node.value if isinstance(node, yaml.ScalarNode) else None
    else:
        yield _line(examples), None


def _field(node: yaml.Node, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    found = [(name, value) for name, value in pairs if name.value == key]
    if len(found) > 1:
        raise CallrouteError(f"{node.start_mark.name}:{_line(found[1][0])}: the key `{key}` is repeated")
    return found[0][1] if found else None


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1
