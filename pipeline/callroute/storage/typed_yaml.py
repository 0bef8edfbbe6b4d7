"""Reads YAML into records, with errors that name the line.

The record's type says what each value is, not YAML's guess: `yes` stays a word and `007` a queue's name.
"""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import msgspec
import yaml
from msgspec import inspect
from msgspec.structs import replace

from callroute.errors import CallrouteError

LARGEST_FILE = 500_000  # bytes
MOST_VALUES = 100_000  # with aliases written out
LONGEST_TEXT = 1_000  # characters

Record = TypeVar("Record")
Place = tuple[str | int, ...]

_NULL = "tag:yaml.org,2002:null"
_NUMBER_SIGN = re.compile(r" +#\d")


class Document:
    """A place is the keys and list positions that lead to a value."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[Place, int] = {}
        self._root = self._compose()

    def read(self, kind: type[Record]) -> Record:
        return self._value(self._root, inspect.type_info(kind), ())

    def refuse(self, place: Place, cause: str) -> NoReturn:
        while place and place not in self._lines:
            place = place[:-1]
        raise CallrouteError(f"{self._path}:{self._lines.get(place, 1)}: {cause}")

    def _compose(self) -> yaml.Node:
        try:
            with self._path.open("rb") as file:
                data = file.read(LARGEST_FILE + 1)
            if len(data) > LARGEST_FILE:
                raise CallrouteError(f"{self._path} is over the limit of {LARGEST_FILE:,} bytes")
            root = yaml.compose(data, yaml.SafeLoader)
        except OSError as error:
            raise CallrouteError(f"cannot read {self._path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            raise CallrouteError(f"{self._path}:{_described(error)}") from None
        except yaml.reader.ReaderError as error:
            line = data.count(b"\n", 0, error.position) + 1
            raise CallrouteError(f"{self._path}:{line}: not plain text in UTF-8: {error.reason}") from None
        except RecursionError:
            raise CallrouteError(f"{self._path} is nested too deeply") from None
        if root is None:
            self.refuse((), "the file is empty")
        return root

    def _value(self, node: yaml.Node, kind: inspect.Type, place: Place, base: Any = None) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(self._lines) > MOST_VALUES:
            self.refuse(place, f"the file has more than {MOST_VALUES:,} values")
        if slip := _slip(node, kind):
            self.refuse(place, f"{_named(place)} {slip}")
        match kind:
            case inspect.UnionType(types=(inner, _)):
                return None if node.tag == _NULL else self._value(node, inner, place)
            case inspect.StructType():
                return self._record(node, kind, place, base)
            case inspect.DictType(value_type=inner):
                return {
                    key: self._value(item, inner, (*place, key)) for key, item in self._pairs(node, place)
                }
            case inspect.ListType(item_type=inner):
                items = node.value if isinstance(node, yaml.SequenceNode) else [node] * (node.tag != _NULL)
                return [self._value(item, inner, (*place, at)) for at, item in enumerate(items)]
        if not isinstance(node, yaml.ScalarNode):
            self.refuse(place, f"{_named(place)} must be a single value; put text with {{ }} or : in quotes")
        try:
            return _scalar(" ".join(node.value.split()), kind)
        except ValueError as error:
            self.refuse(place, f"{_named(place)} must be {error}")

    def _record(self, node: yaml.Node, kind: inspect.StructType, place: Place, base: Any) -> Any:
        """Keys that are left out keep the values of `base`, or else their defaults."""
        fields, values = {field.encode_name: field for field in kind.fields}, {}
        for key, item in self._pairs(node, place, as_field=True):
            if key not in fields:
                self.refuse((*place, key), f"there is no setting {key!r} here{suggestion(key, fields)}")
            field = fields[key]
            default = None if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            values[field.name] = self._value(item, field.type, (*place, key), default)
        if base is not None:
            return replace(base, **values)
        if missing := [key for key, field in fields.items() if field.required and field.name not in values]:
            self.refuse(place, f"`{missing[0]}` is missing")
        return kind.cls(**values)

    def _pairs(self, node: yaml.Node, place: Place, as_field: bool = False) -> list[tuple[str, yaml.Node]]:
        if node.tag == _NULL:
            return []
        if not isinstance(node, yaml.MappingNode):
            self.refuse(place, f"{_named(place)} must hold lines of `key: value`")
        pairs = []
        for key_node, item in node.value:
            key = key_node.value.strip() if isinstance(key_node, yaml.ScalarNode) else "(not a name)"
            key = "_".join(key.lower().replace("-", " ").split()) if as_field else key
            earlier = self._lines.get((*place, key))
            self._lines[*place, key] = key_node.start_mark.line + 1
            if earlier:
                self.refuse((*place, key), f"{key!r} is already given on line {earlier}")
            pairs.append((key, item))
        return pairs


def suggestion(word: str, known: Iterable[str]) -> str:
    names = list(known)
    if close := difflib.get_close_matches(word, names, 1):
        return f"; did you mean {close[0]!r}?"
    return f"; choose from {', '.join(names[:10])}{', ...' if len(names) > 10 else ''}"


def _slip(node: yaml.Node, kind: inspect.Type) -> str | None:
    """Valid YAML that can hardly mean what it says."""
    if not isinstance(node, yaml.ScalarNode):
        return None
    start, end = node.start_mark, node.end_mark
    if isinstance(kind, inspect.ListType) and end.line > start.line:
        return "needs a dash and a space before each item, or them all as [one, another]"
    if node.style is None and end.line > start.line and ":" in node.value:
        return "runs on into the next line; check its indent, and the space after the colon"
    if node.style is None and _NUMBER_SIGN.match(end.buffer or "", end.pointer or 0):
        return "is cut short by #, which starts a comment; put the value in quotes"
    return None


def _scalar(text: str, kind: inspect.Type) -> object:
    """A `ValueError` says what was expected."""
    match kind:
        case inspect.BoolType():
            if text.lower() in yaml.SafeLoader.bool_values:
                return yaml.SafeLoader.bool_values[text.lower()]
            expected = "true or false"
        case inspect.IntType(ge=int(least), le=int(most)):
            if text in map(str, range(least, most + 1)):
                return int(text)
            expected = f"a whole number from {least} to {most}"
        case inspect.FloatType():
            if (rate := _share(text)) is not None:
                return rate
            expected = "between 0 and 1, such as 0.05 or 5%"
        case _:
            if 0 < len(text) <= LONGEST_TEXT:
                return text
            expected = f"text of 1 to {LONGEST_TEXT:,} characters"
    raise ValueError(f"{expected}, not {text[:40]!r}")


def _share(text: str) -> float | None:
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
    return share if 0 < share < 1 else None


def _named(place: Place) -> str:
    return next((f"`{key}`" for key in reversed(place) if isinstance(key, str)), "the file")


def _described(error: yaml.MarkedYAMLError) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    begun = error.context_mark.line + 1 if error.context_mark else line
    return f"{line}: not valid YAML: {error.problem}" + f", {error.context} from line {begun}" * (
        begun != line
    )
