"""Options, from text to values. An error names the option at fault."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from ..engine.topology import Topology
from ..model.errors import InputError, Origin
from ..model.site import Site, Split
from ..model.week import parse_moment
from ..readers import values
from ..readers.entries import reading

T = TypeVar("T")
V = TypeVar("V")

Several = str | Iterable[str]
"""One value, or any number of them."""

_last_used: list[Topology] = []


def option(name: str, parse: Callable[[V], T], given: V) -> T:
    with reading(Origin(name)):
        return parse(given)


def optional(name: str, parse: Callable[[V], T], given: V | None) -> T | None:
    return None if given is None else option(name, parse, given)


def several(given: Several) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def moment(at: str | None) -> int | None:
    return optional("--at", parse_moment, at)


def all_or_none(**given: object) -> bool:
    """Whether a group of options, which mean nothing apart, was given."""
    missing = [f"--{name.strip('_')}" for name, value in given.items() if value is None]
    if missing and len(missing) < len(given):
        group = ", ".join(f"--{name.strip('_')}" for name in given)
        raise InputError(f"{group} go together", f"Add {' and '.join(missing)}.")
    return not missing


def topology_of(site: Site, split: Split | None = None) -> Topology:
    """The site, indexed. Questions come in series about one site, so the last index is kept."""
    site.require_readable_rules()
    if split and split != site.split:
        site = replace(site, split=option("--split", values.one_of("job", "task"), split))  # type: ignore[arg-type]
    topology = next((one for one in _last_used if one.site is site), None) or Topology(site)
    _last_used[:] = [topology]
    return topology
