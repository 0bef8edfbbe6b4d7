"""Reads YAML into records, with errors that name the line.

PyYAML parses, and msgspec reads the record's types, checks the values and builds it. In between, each node
is put into the shape of its type, since people write `5%` for a rate and one item for a list, and YAML's own
guess would make `no` false and `007` a number. Records are converted one by one, because msgspec's errors do
not say under which key of a dictionary they lie.
"""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import msgspec
import yaml
from msgspec import Struct, inspect

from callroute.errors import CallrouteError

LARGEST_FILE = 500_000  # bytes
MOST_VALUES = 100_000  # with aliases written out
LONGEST_TEXT = 1_000  # characters

Record = TypeVar("Record", bound=Struct)
Place = tuple[str | int, ...]

_NULL = "tag:yaml.org,2002:null"
_COLLECTIONS: dict[type, Any] = {
    yaml.MappingNode: (inspect.StructType, inspect.DictType),
    yaml.SequenceNode: inspect.ListType,
}
_ERROR_PATH = re.compile(r"\.(\w+)|\[(\d+)\]")
_MISSING = re.compile(r"Object missing required field (`\w+`)")
_NUMBER_SIGN = re.compile(r" +#\d")


class YamlFile:
    """A place is the keys and list positions that lead to a value."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self._path = path
        self._lines: dict[Place, int] = {}
        self._mismatches: dict[Place, str] = {}  # what to say of each text, should msgspec refuse it
        self._root = self._compose(data)

    def read(self, kind: type[Record], defaults: Mapping[str, Any] | None = None) -> Record:
        """`defaults` stand in for the record's own. One that is a record is changed only key by key."""
        return self._shaped(self._root, inspect.type_info(kind), (), msgspec.to_builtins(defaults))

    def read_list(self, key: str) -> list[str]:
        """One of the file's top settings, whatever the others hold."""
        node = dict(self._pairs(self._root, (), as_field=True)).get(key)
        return self._shaped(node, inspect.type_info(list[str]), (key,)) if node else []

    def refuse(self, place: Place, cause: str) -> NoReturn:
        while place and place not in self._lines:
            place = place[:-1]
        raise CallrouteError(f"{self._path}:{self._lines.get(place, 1)}: {cause}")

    def _compose(self, data: bytes | None) -> yaml.Node:
        if data is None:
            try:
                with self._path.open("rb") as file:
                    data = file.read(LARGEST_FILE + 1)
            except OSError as error:
                raise CallrouteError(f"cannot read {self._path}: {error.strerror}") from None
        if len(data) > LARGEST_FILE:
            raise CallrouteError(f"{self._path} is over the limit of {LARGEST_FILE:,} bytes")
        with explaining_yaml(str(self._path), data):
            return yaml.compose(data, yaml.SafeLoader) or self.refuse((), "the file is empty")

    def _shaped(self, node: yaml.Node, kind: inspect.Type, place: Place, defaults: Any = None) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(self._lines) > MOST_VALUES:
            self.refuse(place, f"the file has more than {MOST_VALUES:,} values")
        form = _form(kind, node)
        if slip := _slip(node, is_list=isinstance(form, inspect.ListType)):
            self.refuse(place, f"{_named(place)} {slip}")
        match form:
            case inspect.NoneType():
                return None
            case inspect.StructType():
                return self._record(node, form, place, dict(defaults or {}))
            case inspect.DictType(value_type=inner):
                return {
                    key: self._shaped(item, inner, (*place, key)) for key, item in self._pairs(node, place)
                }
            case inspect.ListType(item_type=inner):
                items = node.value if isinstance(node, yaml.SequenceNode) else [node] * (node.tag != _NULL)
                return [self._shaped(item, inner, (*place, at)) for at, item in enumerate(items)]
        if not isinstance(node, yaml.ScalarNode):
            self.refuse(place, f"{_named(place)} must be a single value; put text with {{ }} or : in quotes")
        text = " ".join(node.value.split())
        self._mismatches[place] = f"{_named(place)} must be {_expected(kind)}, not {text[:40]!r}"
        if not 0 < len(text) <= LONGEST_TEXT:
            self.refuse(place, self._mismatches[place])
        return _scalar(text, form)

    def _record(self, node: yaml.Node, kind: inspect.StructType, place: Place, values: dict[str, Any]) -> Any:
        types = {field.encode_name: field.type for field in kind.fields}
        for key, item in self._pairs(node, place, as_field=True):
            if key not in types:
                self.refuse((*place, key), f"there is no setting {key!r} here{suggestion(key, types)}")
            values[key] = self._shaped(item, types[key], (*place, key), values.get(key))
        try:
            return msgspec.convert(values, kind.cls)
        except msgspec.ValidationError as error:
            cause, _, path = str(error).partition(" - at `$")
            place = (*place, *(key or int(at) for key, at in _ERROR_PATH.findall(path)))
            if path:
                cause = self._mismatches.get(place, f"{_named(place)} is not as it should be: {cause}")
            self.refuse(place, _MISSING.sub(r"\1 is missing", cause))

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


@contextmanager
def explaining_yaml(file: str, data: bytes) -> Iterator[None]:
    """Turn PyYAML's errors over `data` into a `CallrouteError` that names the line."""
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        begun = error.context_mark.line + 1 if error.context_mark else line
        context = f", {error.context} from line {begun}" if begun != line else ""
        raise CallrouteError(f"{file}:{line}: not valid YAML: {error.problem}{context}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise CallrouteError(f"{file}:{line}: not plain text in UTF-8: {error.reason}") from None
    except RecursionError:
        raise CallrouteError(f"{file} is nested too deeply") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    names = list(known)
    if close := difflib.get_close_matches(word, names, 1):
        return f"; did you mean {close[0]!r}?"
    return f"; choose from {', '.join(names[:10])}{', ...' if len(names) > 10 else ''}"


def _slip(node: yaml.Node, *, is_list: bool) -> str | None:
    """Valid YAML that can hardly mean what it says."""
    if not isinstance(node, yaml.ScalarNode):
        return None
    start, end = node.start_mark, node.end_mark
    if is_list and end.line > start.line:
        return "needs a dash and a space before each item, or them all as [one, another]"
    if node.style is None and end.line > start.line and ":" in node.value:
        return "runs on into the next line; check its indent, and the space after the colon"
    if node.style is None and _NUMBER_SIGN.match(end.buffer or "", end.pointer or 0):
        return "is cut short by #, which starts a comment; put the value in quotes"
    return None


def _form(kind: inspect.Type, node: yaml.Node) -> inspect.Type:
    """Which of a union's types the node is written as, or else the first."""
    if isinstance(kind, inspect.Metadata):
        return _form(kind.type, node)
    if not isinstance(kind, inspect.UnionType):
        return kind
    forms = [_form(each, node) for each in kind.types]
    written = inspect.NoneType if node.tag == _NULL else _COLLECTIONS.get(type(node), ())
    return next((form for form in forms if isinstance(form, written)), forms[0])


def _scalar(text: str, form: inspect.Type) -> object:
    """Text that is not of its type stays text, for msgspec to refuse."""
    with suppress(KeyError, ValueError):
        match form:
            case inspect.BoolType():
                return yaml.SafeLoader.bool_values[text.lower()]
            case inspect.IntType():
                return int(text)
            case inspect.FloatType():
                return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    return text


def _expected(kind: inspect.Type) -> str:
    """What a value must be, in an operator's words. A type can give its own, as `Meta(description=...)`."""
    match kind:
        case inspect.Metadata(extra_json_schema={"description": str(description)}):
            return description
        case inspect.Metadata(type=inner) | inspect.UnionType(types=(inner, *_)):
            return _expected(inner)
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType(ge=int(least), le=int(most)):
            return f"a whole number from {least} to {most}"
        case inspect.FloatType(gt=0, lt=1):
            return "between 0 and 1, such as 0.05 or 5%"
        case inspect.LiteralType(values=values):
            return f"one of {', '.join(map(str, values))}"
        case inspect.StrType(pattern=None, max_length=most):
            return f"text of 1 to {most or LONGEST_TEXT:,} characters"
    return f"a valid {type(kind).__name__.removesuffix('Type').lower()}"


def _named(place: Place) -> str:
    return next((f"`{key}`" for key in reversed(place) if isinstance(key, str)), "the file")
