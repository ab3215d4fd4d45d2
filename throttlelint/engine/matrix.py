"""The rule limit between each two places of a site, through the week."""

from collections import defaultdict
from typing import NamedTuple

from ..model.addresses import UNKNOWN, AddressSet
from ..model.directory import End
from ..model.intervals import Span
from ..model.week import Window
from .coverage import Coverage
from .matching import lowest_at, periods
from .topology import Topology


class Cell(NamedTuple):
    """What holds between two places in some hours."""

    limit: float | None
    rule: str | None
    partial: bool
    """Only some pairs of addresses are held that low."""
    export_gap: bool


def places(topology: Topology, most: int) -> tuple[list[End], int]:
    """Subnets, or else locations, or else hosts, and the Internet; and how many did not fit."""
    site, directory = topology.site, topology.directory
    ends = [End(subnet.name, subnet.network) for subnet in site.subnets]
    if len(ends) > most:
        located: dict[str, list[End]] = defaultdict(list)
        for subnet, end in zip(site.subnets, ends, strict=True):
            located[subnet.location or subnet.name].append(end)
        ends = [
            End(name, AddressSet.union(e.seen for e in alike)) for name, alike in located.items()
        ]
    ends = ends or [end for end in map(directory.host_end, site.hosts) if end.seen]
    return [*ends[:most], directory.internet] if ends else [], max(len(ends) - most, 0)


def between(coverage: Coverage, one: End, other: End) -> dict[Cell, Window]:
    matcher = coverage.matcher
    met = matcher.match(one, other) & matcher.throttling
    rules = matcher.pick(met)
    spans: dict[Cell, list[Span]] = defaultdict(list)
    for hours in periods(rules):
        at = hours.first
        limit, name = lowest_at(rules, at)
        sides = (end.seen & UNKNOWN or end.seen for end in (one, other))
        wide = one.host is None and other.host is None
        partial = (
            limit
            and wide
            and coverage.gap(next(sides), next(sides), Window((at, at + 1)), limit, met)
        )
        gap = limit is None and any(rule.otherwise_unknown for rule in rules)
        spans[Cell(limit, name, bool(partial), gap)] += hours.spans()
    return {cell: Window.of(parts) for cell, parts in spans.items()}
