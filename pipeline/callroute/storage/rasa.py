"""Typed examples from Rasa's NLU training data: a project's folder, or a file of YAML, JSON or Markdown.

Synonyms, look-ups, responses, stories and rules are passed over.
"""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import yaml
from msgspec import Struct

from callroute import codec
from callroute.errors import CallrouteError, InvalidMessage
from callroute.messages import Utterance
from callroute.storage.examples import OUT_OF_SCOPE, example
from callroute.storage.lines import BadLine, name_of, parse_json, start_of, suffix_of, whole_file
from callroute.storage.typed_yaml import explaining_yaml

DEEPEST = 32

Examples = Iterator[Utterance | BadLine]

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# [words](entity), [words]{"entity": ...} and [words][{...}, {...}]
_ENTITY = re.compile(r"\[([^\[\]]++)\](?:\([^()]*+\)|\{[^{}]*+\}|\[\s*+\{[^\[\]]*+\])")
_NO_ROUTE = ("out_of_scope", "nlu_fallback")
_NLU_KEY = re.compile(rb"""(?:^|(?<=\r))["']?nlu["']?[ \t]*:""", re.M)
_JSON_KEY = re.compile(rb'"rasa_nlu_data"\s*:\s*\{')
_INTENT_HEADING = re.compile(rb"(?:^|(?<=\r))##[ \t]*intent:", re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_LANGUAGE = re.compile(rb"""^language:[ \t]*["']?([A-Za-z]{2,3}(?:-[A-Za-z0-9]+)*)(?![\w-])""", re.M)


class _JsonExample(Struct):
    text: str
    intent: str | None = None


class _JsonData(Struct):
    common_examples: list[_JsonExample] = []
    intent_examples: list[_JsonExample] = []  # from Rasa NLU's first releases


class _JsonFile(Struct):
    rasa_nlu_data: _JsonData


def is_rasa_file(path: Path) -> bool:
    """Recognisers write `.json` files too, so one of those is known by its first key."""
    if suffix_of(path) == ".json":
        with suppress(CallrouteError):  # whatever then reads the file names its fault
            return path.is_file() and bool(_JSON_KEY.search(start_of(path, 1024)))
        return False
    return suffix_of(path) in _FORMATS


def read_file(path: Path) -> Examples:
    """A file that is named by itself must hold examples."""
    examples = _FORMATS[suffix_of(path)].read(whole_file(path), name_of(path))
    if (first := next(examples, None)) is None:
        raise CallrouteError(
            f"{name_of(path)}: there is no `nlu` list or other section with an intent's examples, "
            "as Rasa's training data has"
        )
    yield first
    yield from examples


def read_project(folder: Path) -> Examples:
    """The examples in a project's `data` folder, as `rasa train` takes it, or else in `folder` itself."""
    top, found = folder / "data" if (folder / "data").is_dir() else folder, False
    for path in sorted(top.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(top).parts)
        if (format := _FORMATS.get(suffix_of(path))) and path.is_file() and not is_hidden:
            data = whole_file(path)
            for item in format.read(data, name_of(path)) if format.mark.search(data) else ():
                found = True
                yield item
    if not found:
        raise CallrouteError(
            f"{folder} holds no examples of Rasa's, and is no Dialogflow agent. "
            "To read other files in it, name them"
        )


def project_language(folder: Path) -> str | None:
    config = folder / "config.yml"
    found = _LANGUAGE.search(whole_file(config)) if config.is_file() else None
    return found[1].decode() if found else None


def _example(file: str, line: int, text: str, intent: str) -> Utterance | BadLine:
    """A retrieval intent is written `intent/response`."""
    intent = intent.strip()
    route = OUT_OF_SCOPE if intent.partition("/")[0] in _NO_ROUTE else intent
    return example(file, line, _ENTITY.sub(r"\1", text), route)


def _read_json(data: bytes, file: str) -> Examples:
    """An example with no intent is there only for its entities."""
    parsed = parse_json(data, _JsonFile, file).rasa_nlu_data
    for number, each in enumerate(parsed.common_examples + parsed.intent_examples, 1):
        if each.intent and each.text.strip():
            yield _example(f"{file}[example]", number, each.text, each.intent)


def _read_markdown(data: bytes, file: str) -> Examples:
    try:
        text = "\n".join(codec.as_text(data).splitlines())
    except InvalidMessage as error:
        raise CallrouteError(f"{file}: {error}") from None
    intent = ""
    for number, line in enumerate(_COMMENT.sub(lambda gone: "\n" * gone[0].count("\n"), text).split("\n"), 1):
        if (line := line.strip()).startswith("##"):
            section, _, name = line.lstrip("# \t").partition(":")
            intent = name.strip() if section == "intent" else ""
        elif intent and line.startswith(("-", "*", "+")) and line[1:].strip():
            yield _example(file, number, line[1:], intent)


def _read_yaml(data: bytes, file: str) -> Examples:
    sections = [_field(document, "nlu") for document in _documents(data, file)]
    entries = [entry for each in sections if isinstance(each, yaml.SequenceNode) for entry in each.value]
    for entry in entries:
        if not (name := _field(entry, "intent")):
            continue
        if not (isinstance(name, yaml.ScalarNode) and name.value.strip()):
            yield BadLine(file, _line(name), "the intent has no name")
            continue
        for line, text in _texts(_field(entry, "examples") or entry):
            if text is None:
                yield BadLine(
                    file, line, "an intent's `examples` are lines that start with `- `, or a list of `text`"
                )
            elif text.strip():
                yield _example(file, line, text, name.value)


def _documents(data: bytes, file: str) -> list[yaml.Node]:
    """Nodes know their lines, and leave an intent called `yes` or `1` as it was written."""
    with explaining_yaml(file, data):
        _check_shape(data, file)
        stream = io.BytesIO(data)
        stream.name = file  # which each node's mark then carries
        return list(yaml.compose_all(stream, _Loader))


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


class _Format(NamedTuple):
    """`mark` tells training data from a project's other files."""

    mark: re.Pattern[bytes]
    read: Callable[[bytes, str], Examples]


_FORMATS = {
    ".yml": _Format(_NLU_KEY, _read_yaml),
    ".yaml": _Format(_NLU_KEY, _read_yaml),
    ".json": _Format(_JSON_KEY, _read_json),
    ".md": _Format(_INTENT_HEADING, _read_markdown),
}
