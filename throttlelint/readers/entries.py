"""What readers produce: entries in the site file's vocabulary, whatever format they came in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NamedTuple

from ..model.errors import InputError, Origin
from ..model.schedule import parse_deadline, parse_starts
from ..model.units import parse_rate, parse_size
from ..model.week import parse_window
from ..model.words import quoted
from . import values

_window = values.joined(parse_window)
_tasks = values.or_none(values.count)

FIELDS: dict[str, dict[str, Callable[[Any], Any]]] = {
    "settings": {
        "version": values.one_of("1"),
        "split": values.one_of("job", "task"),
        "quota_mode": lambda value: int(values.one_of("0", "1", "2")(value)),
        "ipv6": values.flag,
        "office_hours": _window,
        "preferred_networks": values.address_set,
    },
    "subnets": {"name": values.name, "network": values.networks, "location": values.name},
    "hosts": {
        "name": values.name,
        "addresses": values.interfaces,
        "seen_as": values.seen_as,
        "location": values.name,
        "max_tasks": _tasks,
        "throughput": values.rate,
    },
    "repositories": {
        "name": values.name,
        "host": values.name,
        "limit": values.rate,
        "max_tasks": _tasks,
    },
    "tenants": {
        "name": values.name,
        "kind": values.one_of("cloud-connect", "self-service"),
        "limit": values.rate,
        "max_tasks": _tasks,
    },
    "links": {
        "name": values.name,
        "between": values.two_sides,
        "capacity": lambda value: parse_rate(values.text(value)),
    },
    "rules": {
        "name": values.name,
        "source": values.address_set,
        "target": values.address_set,
        "limit": values.rate,
        "window": _window,
        "otherwise": values.rate,
        "encrypt": values.flag,
        "restores": values.flag,
        "imported": values.flag,
    },
    "jobs": {
        "name": values.name,
        "from": values.ends,
        "to": values.ends,
        "kind": values.one_of("backup", "restore"),
        "tenant": values.name,
        "streams": values.streams,
        "size": values.or_none(parse_size),
        "disks": values.sizes,
        "limit": values.rate,
        "stream_speed": values.rate,
        "max_tasks": _tasks,
        "start": values.joined(parse_starts),
        "after": values.name,
        "deadline": values.or_none(parse_deadline),
        "window": _window,
        "outside": values.one_of("stop", "pause"),
    },
    "expect": {
        "name": values.name,
        "from": values.name,
        "to": values.name,
        "at_least": values.rate,
        "at_most": values.rate,
        "window": _window,
    },
    "ignore": {
        "check": values.name,
        "subject": values.name,
        "reason": values.name,
        "until": values.day,
    },
}
LISTS = tuple(kind for kind in FIELDS if kind != "settings")
_LINTED = ("source", "target", "limit", "otherwise")


class Rank(IntEnum):
    """Whose word counts where inputs differ."""

    EXPORT = 0
    TABLE = 1
    SITE_FILE = 2


class Entry(NamedTuple):
    kind: str
    fields: dict[str, Any]
    """Parsed values. A rule's unreadable range or limit is kept as its `InputError`."""
    origin: Origin
    rank: Rank = Rank.EXPORT


def noun(kind: str) -> str:
    irregular = {"repositories": "repository", "expect": "expectation", "ignore": "ignore entry"}
    return irregular.get(kind, kind.removesuffix("s"))


def label(kind: str, name: object) -> str:
    return f"{noun(kind)} {quoted(name)}" if name else noun(kind)


def parse_entry(kind: str, written: Mapping[str, Any], origin: Origin, rank: Rank) -> Entry:
    """An entry from fields as a person writes them. An empty field is one not given."""
    parsers, fields = FIELDS[kind], {}
    for key, value in written.items():
        if value is None or value == "" or value == []:
            continue
        try:
            fields[key] = parsers[key](value)
        except InputError as error:
            if kind != "rules" or key not in _LINTED:
                subject = key if kind == "settings" else f"{label(kind, fields.get('name'))}, {key}"
                raise error.at(origin.of(key), subject) from None
            fields[key] = error
    return Entry(kind, fields, origin, rank)


@contextmanager
def reading(origin: Origin, subject: str = "") -> Iterator[None]:
    """Give any error inside the block a place."""
    try:
        yield
    except InputError as error:
        raise error.at(origin, subject) from None
