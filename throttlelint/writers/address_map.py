"""The report's map of the address space: which ranges each rule covers, and where the hosts are.

No linear scale could show a /24 beside a /8. So each public or private zone gets room for what
lies in it, and within a zone a stretch is as wide as the logarithm of its size.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log2, sqrt
from typing import NamedTuple

from ..model.addresses import ALL_V4, ALL_V6, ANY, PRIVATE, PUBLIC, AddressSet
from ..model.notation import format_span
from ..model.site import Rule, Site

_THINNEST = 0.35


class Bar(NamedTuple):
    """In percent of the width."""

    left: float
    width: float
    label: str = ""


class AddressMap(NamedTuple):
    family: str
    zones: list[Bar]
    """Private zones are labelled."""
    rows: list[tuple[Rule, list[Bar], list[Bar]]]
    hosts: list[Bar]


def merged(spans: Iterable[tuple[float, float]]) -> list[Bar]:
    """Bars for ordered stretches, each wide enough to see, and joined where they then touch."""
    joined: list[list[float]] = []
    for left, right in spans:
        left = min(left, 100 - _THINNEST)
        right = max(right, left + _THINNEST)
        if joined and left <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], right)
        else:
            joined.append([left, right])
    return [Bar(round(left, 2), round(right - left, 2)) for left, right in joined]


class _Scale:
    def __init__(self, family: AddressSet, edges: Iterable[int]) -> None:
        self.zones = list(pairwise(sorted({*family.bounds, *(family & PRIVATE).bounds})))
        self._edges = sorted({*edges, *(edge for zone in self.zones for edge in zone)})
        self._places = [0.0]
        for start, stop in self.zones:
            inner = [edge for edge in self._edges if start <= edge <= stop]
            weights = [2 + log2(high - low) for low, high in pairwise(inner)]
            room = (2 + sqrt(len(weights) - 1)) / sum(weights)
            for weight in weights:
                self._places.append(self._places[-1] + weight * room)

    def place(self, address: int) -> float:
        at = min(bisect_right(self._edges, address), len(self._edges) - 1)
        (low, high), (left, right) = self._edges[at - 1 : at + 1], self._places[at - 1 : at + 1]
        return 100 * (left + (right - left) * ((address - low) / (high - low))) / self._places[-1]

    def bars(self, addresses: AddressSet) -> list[Bar]:
        return merged((self.place(start), self.place(stop)) for start, stop in addresses.spans())


def _map(name: str, family: AddressSet, rules: Sequence[Rule], site: Site) -> AddressMap:
    sides = [(rule, rule.source & family, rule.target & family) for rule in rules]
    sides = [one for one in sides if one[1] and one[2]]
    own = (one.network for host in site.hosts for one in host.usable(site.ipv6))
    marked = [AddressSet.of(own) & family, *(side for one in sides for side in one[1:])]
    scale = _Scale(family, (edge for addresses in marked for edge in addresses.bounds))
    zones = [
        Bar(
            scale.place(start),
            scale.place(stop) - scale.place(start),
            format_span(start, stop) * (start in PRIVATE),
        )
        for start, stop in scale.zones
    ]
    addresses = sorted(one.address for host in site.hosts for one in host.usable(site.ipv6))
    hosts = merged((scale.place(one),) * 2 for one in addresses if one in family)
    rows = [(rule, scale.bars(source), scale.bars(target)) for rule, source, target in sides]
    return AddressMap(name, zones, rows, hosts)


def address_maps(site: Site, rules: Sequence[Rule]) -> list[AddressMap]:
    """IPv6 has a map only where a rule or a host speaks of it."""
    written = [
        side for rule in rules for side in (rule.source, rule.target) if side not in (ANY, PUBLIC)
    ]
    in_hosts = any(one.address in ALL_V6 for host in site.hosts for one in host.usable(site.ipv6))
    families = {"IPv4": ALL_V4} | (
        {"IPv6": ALL_V6} if in_hosts or any(s & ALL_V6 for s in written) else {}
    )
    maps = [_map(name, family, rules, site) for name, family in families.items()]
    return [one for one in maps if one.rows]
