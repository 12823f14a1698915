"""Keeps the good parts of a JSON value that a person has edited."""

from collections.abc import Callable
from typing import Any

import msgspec


def salvage(stored: dict[str, Any], struct: type[msgspec.Struct]) -> tuple[dict[str, Any], dict[str, str]]:
    """The converted values of the keys that fit the struct, and for each other key what is wrong with it.

    A list or an object with a bad entry is in both: it keeps its good entries.
    """
    types, good, faults = {field.name: field.type for field in msgspec.structs.fields(struct)}, {}, {}
    for key, value in stored.items():
        if key not in types:
            faults[key] = "no such key"
            continue

        def convert(value: object, kind: Any = types[key]) -> Any:
            return msgspec.convert(value, kind, strict=False)

        if fault := _fault(value, convert):
            faults[key], value = fault, _pruned(value, convert)
        if not _fault(value, convert):
            good[key] = convert(value)
    return good, faults


def _fault(value: object, convert: Callable[[object], object]) -> str:
    try:
        convert(value)
    except ValueError as error:
        return str(error)
    return ""


def _pruned(value: object, convert: Callable[[object], object]) -> object:
    if isinstance(value, list):
        return [item for item in value if not _fault([item], convert)]
    if isinstance(value, dict) and _fault(value, convert):
        inner = {key: _pruned(item, lambda item, key=key: convert({key: item})) for key, item in value.items()}  # type: ignore[misc]
        return {key: item for key, item in inner.items() if not _fault({key: item}, convert)}
    return value
