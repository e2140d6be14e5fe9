"""Reads the TOML that people and models write, and says in plain words what is wrong with it."""

import os
import sys
from typing import TYPE_CHECKING, Any

from pmm.errors import suggestion

if TYPE_CHECKING:
    from jsonschema import ValidationError

Data = dict[str, Any]

_TYPE_NAMES = {
    "string": "text in quotes",
    "integer": "a whole number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a table",
}


class InvalidInputError(Exception):
    """Says what to change. The caller adds the file's name."""


def parse_toml(text: str) -> Data:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"not valid TOML: {error}") from None


def schema_text(name: str) -> str:
    with open(f"{os.path.dirname(__file__)}/{name}.schema.json", encoding="utf-8") as file:
        return file.read()


def validate(data: Data, schema: Data) -> None:
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(schema).iter_errors(data)
    # A mistyped key also leaves a required one missing: the typo is the cause.
    if error := min(errors, key=lambda e: e.validator != "additionalProperties", default=None):
        raise InvalidInputError(_explain(error))


def _explain(error: "ValidationError") -> str:
    place = ".".join(str(key) for key in error.absolute_path if isinstance(key, str))
    inside = f" in [{place}]" if place else ""
    schema: Any = error.schema
    expected: Any = error.validator_value
    value: Any = error.instance
    match error.validator:
        case "additionalProperties":
            key = next(key for key in value if key not in schema["properties"])
            return f"unknown key '{key}'{inside}; {suggestion(key, schema['properties'])}"
        case "required":
            return f"'{next(key for key in expected if key not in value)}' is missing{inside}"
        case "enum":
            return f"'{place}' can't be '{value}'; {suggestion(str(value), expected)}"
        case "type":
            if isinstance(expected, str):
                kinds = [expected]
            else:
                kinds = expected
            return f"'{place}' must be {' or '.join(_TYPE_NAMES[kind] for kind in kinds)}"
        case "minimum":
            return f"'{place}' must be at least {expected}"
        case _:
            return f"'{place}' {schema['description']}"
