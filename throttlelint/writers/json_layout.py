"""JSON with one record a line: quick to write, and easy to search and to compare."""

import json
from collections.abc import Iterable, Mapping

encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode


class Lines(list[str]):
    """A list whose items are already JSON."""

    @classmethod
    def of(cls, records: Iterable[object]) -> "Lines":
        return cls(map(encode, records))


def _value(value: object) -> str:
    if isinstance(value, Lines) and value:
        return "[\n    " + ",\n".join(value).replace("\n", "\n    ") + "\n  ]"
    return encode(value)


def spread(fields: Mapping[str, object]) -> str:
    """An object with a line for each key."""
    return "{\n" + ",\n".join(f"  {encode(k)}: {_value(v)}" for k, v in fields.items()) + "\n}"


def document(**fields: object) -> str:
    return spread({"version": 1, **fields}) + "\n"
