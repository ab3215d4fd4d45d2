"""Witnesses: a real pair of ends and a moment, which `explain` confirms."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..model.addresses import ALL_V4, PRIVATE, UNKNOWN, AddressSet
from ..model.directory import Directory
from ..model.notation import format_address
from ..model.site import Rule
from .presets import ROUTABLE

_LARGE = 2**24
_TRIES = 300
_PRIVATE_V4 = PRIVATE & ALL_V4


class Witness(NamedTuple):
    source: str
    target: str
    at: int


def _members(addresses: AddressSet, likeliest: AddressSet) -> Iterator[int]:
    """Addresses of the set, first those that a person would take for a host's."""
    if addresses.last - addresses.first >= _LARGE:
        addresses = (
            addresses & likeliest or addresses & ROUTABLE or addresses - UNKNOWN or addresses
        )
    for start, stop in addresses.spans():
        network = start % 256 == 0
        yield from range(start + network, stop)
        if network:
            yield start


def pick_witness(
    directories: Sequence[Directory], sources: AddressSet, targets: AddressSet, at: int
) -> Witness | None:
    """Two addresses of one family's box that stand for themselves, or else for hosts that fit.

    An address that a host owns stands for that host, whose other addresses may meet other rules.
    """

    directories = [one for one in directories if one.owners]

    def faithful(address: int) -> int:
        """2 where it stands for itself, 1 for a host that is seen with it, else 0."""
        ends = [one.end(format_address(address)) for one in directories if address in one.owners]
        return min(
            (1 + (end.seen.size == 1) if address in end.seen else 0 for end in ends), default=2
        )

    def best(addresses: AddressSet, likeliest: AddressSet) -> list[int]:
        exact: list[int] = []
        rough: list[int] = []
        for address in islice(_members(addresses, likeliest), _TRIES):
            degree = faithful(address) if directories else 2
            if degree:
                (exact if degree == 2 else rough).append(address)
                if len(exact) == 2:
                    break
        return exact + rough[:8]

    for source in best(sources, _PRIVATE_V4):
        for target in best(targets, ROUTABLE):
            pair = format_address(source), format_address(target)
            owned = [one for one in directories if source in one.owners and target in one.owners]
            if source != target and not any(
                d.end(pair[0]).same_machine(d.end(pair[1])) for d in owned
            ):
                return Witness(*pair, at)
    return None


def shared_witness(directory: Directory, rule: Rule, other: Rule, at: int) -> Witness | None:
    """A flow that both rules match."""
    for source, target in rule.boxes():
        for near, far in ((other.source, other.target), (other.target, other.source)):
            sources, targets = source & near, target & far
            if sources and targets and (found := pick_witness([directory], sources, targets, at)):
                return found
    return None
