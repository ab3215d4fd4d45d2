"""Where a job's data goes: its ends, and the rules, links and hosts on the way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, product
from typing import Literal, NamedTuple

from ..model.addresses import AddressSet
from ..model.directory import Directory, End
from ..model.notation import V6_START, Interface
from ..model.site import Job, Rule, Site, Tenant
from .index import Index, bits
from .matching import Matcher, PairIndex

LimitKind = Literal["rule", "repository", "tenant", "job", "quota", "source", "link", "host"]

QUOTA = 512 * 2**20 / 15
"""Bytes per second of one stream of a tenant: 512 MiB, granted every 15 seconds."""
NOT_GIVEN = End("?")


class Limiter(NamedTuple):
    kind: LimitKind
    name: str

    def __str__(self) -> str:
        words = {"quota": "the quota of tenant", "source": "the source of job"}
        return f'{words.get(self.kind, self.kind)} "{self.name}"'


class Resource(NamedTuple):
    """One direction of a link, or a host's throughput."""

    limiter: Limiter
    limit: float
    backwards: bool = False


class Route:
    """A way from one end to another. There is one object for each, so it can be a key."""

    __slots__ = ("addresses", "resources", "rules", "source", "target", "unknown")

    def __init__(self, source: End, target: End) -> None:
        self.source = source
        self.target = target
        self.rules: list[int] = []
        """The places of the rules that throttle it at some hour."""
        self.addresses: tuple[int, int] | None = None
        """The addresses that the data takes."""
        self.resources: tuple[Resource, ...] = ()
        self.unknown = ""
        """Why its cap cannot be known, if so."""


class Topology:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.directory = Directory(site)
        self.matcher = Matcher(site.rules)
        self._tenants = {tenant.name.casefold(): tenant for tenant in site.tenants}
        self._routes: dict[tuple[str, str, bool], Route] = {}
        self._choices: dict[object, tuple[Route, ...]] = {}

    @cached_property
    def subnets(self) -> Index:
        return Index([subnet.network.bounds for subnet in self.site.subnets])

    @cached_property
    def links(self) -> PairIndex:
        return PairIndex([link.sides() for link in self.site.links])

    def tenant(self, job: Job) -> Tenant | None:
        return self._tenants[job.tenant.casefold()] if job.tenant else None

    def has_quota(self, job: Job) -> bool:
        return bool(job.tenant) and job.kind == "backup" and not self.site.quota_mode

    def ends(self, names: tuple[str, ...]) -> list[End]:
        return [self.directory.end(name) for name in names] or [NOT_GIVEN]

    def routes(self, job: Job) -> tuple[Route, ...]:
        """Every route that a stream of the job may take."""
        key = job.sources, job.targets, job.kind
        if key not in self._choices:
            pairs = product(self.ends(job.sources), self.ends(job.targets))
            self._choices[key] = tuple(self.route(*pair, job.kind == "restore") for pair in pairs)
        return self._choices[key]

    def routes_of(self, jobs: Iterable[Job]) -> list[Route]:
        choices = {id(routes): routes for routes in map(self.routes, jobs)}.values()
        return list(dict.fromkeys(chain.from_iterable(choices)))

    def rules_of(self, jobs: Iterable[Job]) -> list[Rule]:
        """The rules that may throttle any of the jobs."""
        places = {place for route in self.routes_of(jobs) for place in route.rules}
        return [self.site.rules[place] for place in sorted(places)]

    def route(self, source: End, target: End, restore: bool = False) -> Route:
        key = source.name, target.name, restore
        route = self._routes.get(key)
        if route is None:
            route = self._routes[key] = Route(source, target)
            route.rules = bits(
                self.matcher.match(source, target) & self.matcher.throttlers(restore)
            )
            route.addresses = self.data_addresses(source, target)
            route.resources = tuple(self._resources(route))
            route.unknown = self._why_unknown(source) or self._why_unknown(target)
        return route

    def _why_unknown(self, end: End) -> str:
        if end is NOT_GIVEN:
            return 'the job lacks "from" or "to"'
        if end.seen and (end.real or not self.site.links):
            return ""
        return f'host "{end.host.name}" has no address' if end.host else f'"{end.name}" has no host'

    def share_subnet(self, one: Interface, other: Interface) -> bool:
        return (
            one.holds(other.address)
            or other.holds(one.address)
            or bool(self.subnets.at(one.address) & self.subnets.at(other.address))
        )

    def are_neighbours(self, one: End, other: End) -> bool:
        """Whether two ends are in one subnet or location."""
        if one.is_internet or other.is_internet:
            return False
        here = self.location(one)
        if here and here == self.location(other):
            return True
        return any(self.share_subnet(*pair) for pair in product(one.real, other.real))

    def data_addresses(self, source: End, target: End) -> tuple[int, int] | None:
        pairs = [
            (one, other)
            for one, other in product(source.real, target.real)
            if (one.address < V6_START) == (other.address < V6_START)
        ]
        if len(pairs) > 1:
            preferred = self.site.preferred_networks
            pairs = (
                [
                    pair
                    for pair in pairs
                    if pair[0].address in preferred and pair[1].address in preferred
                ]
                or [pair for pair in pairs if self.share_subnet(*pair)]
                or pairs
            )
        return (pairs[0][0].address, pairs[0][1].address) if pairs else None

    def _resources(self, route: Route) -> Iterator[Resource]:
        source, target = route.source, route.target
        local = source.same_machine(target)
        if route.addresses and self.site.links and not local:
            start, end = (self.links.sides(AddressSet.single(one)) for one in route.addresses)
            for backwards, mask in enumerate((start.towards(end), end.towards(start))):
                for link in map(self.site.links.__getitem__, bits(mask)):
                    yield Resource(Limiter("link", link.name), link.capacity, bool(backwards))
        for host in (source.host,) if local else (source.host, target.host):
            if host and host.throughput:
                yield Resource(Limiter("host", host.name), host.throughput)

    def location(self, end: End) -> str | None:
        """A host's own location, or else that of the smallest subnet around an address of it."""
        if end.host and end.host.location:
            return end.host.location.casefold()
        for interface in end.real if self.site.subnets else ():
            around = map(self.site.subnets.__getitem__, bits(self.subnets.at(interface.address)))
            placed = [(one.network.size, one.location) for one in around if one.location]
            if placed:
                return min(placed)[1].casefold()
        return None
