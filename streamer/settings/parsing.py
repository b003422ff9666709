"""Turns what people type, in a YAML file or as options, into the values that typed settings want.

The settings' types decide what text means, and YAML's guesses do not: someone called No or 007
keeps their name.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import inspect as types

from srr.errors import SettingsError

if TYPE_CHECKING:
    import yaml


MAX_BYTES = 64 * 1024
MAX_DEPTH = 8
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LAYOUT = "Write each setting as `name: value`, indent with spaces, and put # before other text."


@dataclass(frozen=True, slots=True)
class _Typed:
    """A value as it was typed, and where."""

    value: str | list[_Typed] | list[tuple[str, _Typed]] | None
    where: str
    is_section: bool = False


def read_file(path: Path, schema: type[msgspec.Struct]) -> dict[str, Any]:
    """The settings that a YAML file gives, each checked."""
    import yaml

    from streamer.settings.loader import Loader

    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise SettingsError(f"{path} is over {MAX_BYTES // 1024} KiB. Is it the settings file?")
    try:
        _check_plain(yaml.parse(content, Loader), path)
        root = yaml.compose(content, Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SettingsError(
            f"{path}, at or above line {line}: this is not YAML. {_LAYOUT}"
        ) from None
    except yaml.YAMLError:
        raise SettingsError(f"{path} is not plain text. Save it as UTF-8 text.") from None
    return _section(_from_yaml(root, path), _struct(schema), "") if root else {}


def read_options(options: Mapping[str, Any], schema: type[msgspec.Struct]) -> dict[str, Any]:
    """The options that were given, each checked."""
    return _section(_from_option(options, ""), _struct(schema), "")


def build[S: msgspec.Struct](values: Mapping[str, Any], schema: type[S], path: Path | None) -> S:
    """The settings, checked against each other."""
    try:
        return msgspec.convert(values, schema)
    except msgspec.ValidationError as error:
        problem = re.sub(r" - at `\$\.?(.*)`", r" (in \1)", str(error)).rstrip(".")
        raise SettingsError(f"{path or 'The options'}: {problem}.") from None


def _struct(schema: type[msgspec.Struct]) -> types.StructType:
    kind = types.type_info(schema)
    assert isinstance(kind, types.StructType)
    return kind


def _check_plain(events: Iterable[yaml.Event], path: Path) -> None:
    """Refuse the deep nesting and aliases by which a small file could fill the memory."""
    import yaml

    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise SettingsError(f"{path} nests over {MAX_DEPTH} deep. Is it the settings file?")
        if isinstance(event, yaml.AliasEvent):
            raise SettingsError(f"{path} uses an alias, *{event.anchor}. Write the value out.")


def _from_yaml(node: yaml.Node, path: Path) -> _Typed:
    import yaml

    where = f"{path}, line {node.start_mark.line + 1}"
    if isinstance(node, yaml.MappingNode):
        pairs = [(str(key.value), _from_yaml(value, path)) for key, value in node.value]
        return _Typed(pairs, where, is_section=True)
    if isinstance(node, yaml.SequenceNode):
        return _Typed([_from_yaml(item, path) for item in node.value], where)
    unset = node.value in ("", "~", "null") and node.tag.endswith(":null")
    return _Typed(None if unset else node.value, where)


def _from_option(value: Any, name: str) -> _Typed:
    where = f"--{name.replace('_', '-')}"
    if isinstance(value, Mapping):
        pairs = [(key, _from_option(item, key)) for key, item in value.items()]
        return _Typed(pairs, where, is_section=True)
    if isinstance(value, list | tuple):
        return _Typed([_from_option(item, name) for item in value], where)
    return _Typed(None if value is None else str(value), where)


def _section(typed: _Typed, kind: types.StructType, name: str) -> dict[str, Any]:
    if typed.value is None:
        return {}
    if not typed.is_section:
        raise SettingsError(f"{typed.where}: {name or 'the file'} must hold settings. {_LAYOUT}")
    fields = {field.encode_name: field.type for field in kind.fields}
    values: dict[str, Any] = {}
    pairs: list[tuple[str, _Typed]] = typed.value  # type: ignore[assignment]
    for spelling, item in pairs:
        key = re.sub(r"[\s-]+", "_", spelling.strip().lower())
        if key not in fields:
            raise SettingsError(f"{item.where}: {_unknown(spelling, key, fields)}")
        if key in values:
            raise SettingsError(f"{item.where}: {key} is set twice. Keep one of them.")
        item = item if _is_text(fields[key]) else _uncommented(item)
        if item.value is not None:
            values[key] = _value(item, fields[key], key)
    return values


def _is_text(kind: types.Type) -> bool:
    if isinstance(kind, types.UnionType):
        return _is_text(kind.types[0])
    if isinstance(kind, types.ListType):
        return _is_text(kind.item_type)
    return isinstance(kind, types.StrType)


def _uncommented(typed: _Typed) -> _Typed:
    """Only text holds a number sign, so `hop: 10 #20 is usual` ends in a comment."""
    if isinstance(typed.value, str) and "#" in typed.value:
        return replace(typed, value=re.split(r"(?:^| )#", typed.value)[0] or None)
    if isinstance(typed.value, list) and not typed.is_section:
        return replace(typed, value=[*map(_uncommented, typed.value)])  # type: ignore[arg-type]
    return typed


def _unknown(spelling: str, key: str, fields: Mapping[str, types.Type]) -> str:
    problem = f"there is no setting called {spelling[:40]!r} here."
    for section, kind in fields.items():
        if isinstance(kind, types.StructType) and key in (field.name for field in kind.fields):
            return f"{problem} Indent it under `{section}:`."
    if close := get_close_matches(key, fields, n=1):
        return f"{problem} Did you mean {close[0]}?"
    return f"{problem} Choose from {', '.join(fields)}."


def _value(typed: _Typed, kind: types.Type, name: str) -> Any:
    if isinstance(kind, types.UnionType):
        kind = kind.types[0]  # the other is None, which is the same as not setting it
    if isinstance(kind, types.StructType):
        return _section(typed, kind, name)
    if isinstance(kind, types.ListType) and not typed.is_section:
        return [_value(item, kind.item_type, name) for item in _items(typed, name)]
    text = typed.value or ""
    value = _scalar(text.strip(), kind) if isinstance(text, str) else None
    if value is None:
        given = repr(text[:40]) if isinstance(text, str) else "a list or a section"
        raise SettingsError(f"{typed.where}: {name} must be {_wanted(kind)}, not {given}.")
    return value


def _items(typed: _Typed, name: str) -> list[_Typed]:
    """A list's items. Plain text is split, but for a device's name, which may hold commas."""
    if not isinstance(typed.value, str):
        items: list[_Typed] = typed.value  # type: ignore[assignment]
        one_line = len(items) == 1 and isinstance(items[0].value, str) and ";" in items[0].value
        return _items(items[0], name) if one_line else items
    separator = next((mark for mark in ";\t" if mark in typed.value), ",")
    text = typed.value.strip()
    if name != "formal_roles":  # where the last may well be unknown
        text = text.removesuffix(separator)
    parts = [text] if name == "device" else text.split(separator) if text else []
    return [_Typed(part, typed.where) for part in parts]


def _scalar(text: str, kind: types.Type) -> Any:
    """What the text means as this type; None if it does not fit."""
    match kind:
        case types.BoolType():
            return _SWITCHES.get(text.lower())
        case types.LiteralType():
            return next((v for v in kind.values if str(v).lower() == text.lower()), None)
        case types.IntType() | types.FloatType():
            try:
                number = int(text) if isinstance(kind, types.IntType) else float(text)
            except ValueError:
                return None
            low, high = (-1e9 if kind.ge is None else kind.ge), (kind.le or math.inf)
            return number if low <= number <= min(high, 1e9) else None
        case types.StrType():
            return text if len(text) <= (kind.max_length or math.inf) else None
        case types.DateTimeType():
            try:
                date = datetime.fromisoformat(text)
                return date if date.tzinfo else date.astimezone()
            except ValueError, OverflowError, OSError:
                return None
        case types.ListType():
            return None
    return text


def _wanted(kind: types.Type) -> str:
    match kind:
        case types.BoolType():
            return "yes or no"
        case types.LiteralType():
            return " or ".join(map(str, kind.values))
        case types.IntType() | types.FloatType():
            what = "a whole number" if isinstance(kind, types.IntType) else "a number"
            low = "" if kind.ge is None else f" from {kind.ge:g}"
            return what + low + ("" if kind.le is None else f" to {kind.le:g}")
        case types.StrType(max_length=int(most)):
            return f"text of at most {most} characters"
        case types.DateTimeType():
            return "a date such as 2026-03-02, or 2026-03-02 14:30"
        case types.ListType():
            return "a list"
    return "text"
