"""Checks a wrap-up, and brings the many ways of typing one into the shapes of its fields."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from pmm.errors import RefusedError
from pmm.formats.toml_input import Data, InvalidInputError, validate
from pmm.formats.wrap_up import FIELDS, Field, Shape, fields_for, schema
from pmm.project.project import Project
from pmm.scaffold.answers import check_text


def read_wrap_up(project: Project, data: Data) -> Data:
    fields = fields_for(project.layout)
    keys = [field.key for field in fields]
    for field in FIELDS:
        if field.key in data and field.key not in keys:
            raise InvalidInputError(
                f"the {project.layout.name} layout has no '{field.key}'; it takes {', '.join(keys)}"
            )
    wrap_up: Data = _table(fields, data)
    validate(wrap_up, schema(fields))
    for key, text in _texts(wrap_up):
        try:
            check_text(text)
        except RefusedError as error:
            raise InvalidInputError(f"in '{key}', {error}") from None
    return wrap_up


def _table(fields: Iterable[Field], given: Any) -> Any:
    """What has the wrong type is passed on as it is, for the schema to explain."""
    if not isinstance(given, dict):
        return given
    return given | {f.key: _value(f, given[f.key]) for f in fields if f.key in given}


def _value(field: Field, given: Any) -> Any:
    if field.choices:
        return str(given).strip().lower()
    if field.shape is Shape.TABLE:
        return _table(field.keys, given)
    if field.shape is Shape.TABLES and isinstance(given, list):
        said = (item for item in given if not isinstance(item, str) or item.strip())
        tables = ({field.keys[0].key: item} if isinstance(item, str) else item for item in said)
        return [_table(field.keys, table) for table in tables]
    if field.shape is Shape.CELLS and isinstance(given, dict):
        return {k: str(v) if isinstance(v, date | int | float) else v for k, v in given.items()}
    if field.shape is Shape.PROSE and isinstance(given, list):
        return "\n".join(f"- {item}" for item in given)
    return str(given) if isinstance(given, date) else given  # TOML's dates need no quotes


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield key, name
            yield from _texts(item, f"{key}.{name}".lstrip("."))


def replaces_anything(data: Data) -> bool:
    """Only then need every file be searched."""
    return any(key.endswith(".replaces") for key, _ in _texts(data))
