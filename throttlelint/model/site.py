"""Everything known about one backup server. Rates are bytes per second; sizes are bytes."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from .addresses import ALL_V4, LOCAL_ONLY, NOTHING, PUBLIC, AddressSet
from .errors import NOWHERE, InputError, Origin
from .logs import Clue
from .notation import V6_START, Interface
from .schedule import Deadline, Starts
from .week import ALWAYS, WEEK, Window, parse_window

Split = Literal["job", "task"]


class Phase(NamedTuple):
    """Hours in which a rule has one limit."""

    window: Window
    limit: float


@dataclass(frozen=True, slots=True)
class Named:
    name: str
    origin: Origin = field(default=NOWHERE, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Rule(Named):
    source: AddressSet
    target: AddressSet
    limit: float | None = None
    window: Window = ALWAYS
    otherwise: float | None = None
    encrypt: bool = False
    restores: bool = False
    otherwise_unknown: bool = False
    """It comes from an export, which cannot show what holds outside the window."""

    def limit_at(self, moment: float) -> float | None:
        if self.limit is None or moment % WEEK in self.window:
            return self.limit
        return self.otherwise

    def phases(self) -> tuple[Phase, ...]:
        """When it throttles and to what, lowest limit first. Empty if it never does."""
        if self.limit is None:
            return ()
        if self.otherwise is None:
            return (Phase(self.window, self.limit),) if self.window else ()
        if self.otherwise == self.limit:
            return (Phase(ALWAYS, self.limit),)
        both = Phase(self.window, self.limit), Phase(ALWAYS - self.window, self.otherwise)
        return tuple(sorted((phase for phase in both if phase.window), key=lambda p: p.limit))

    def boxes(self) -> list[tuple[AddressSet, AddressSet]]:
        """Source and target for each IP family that both have."""
        near, far = self.source.bounds, self.target.bounds
        if near and far and near[-1] < V6_START > far[-1]:
            return [(self.source, self.target)]
        families = zip(self.source.by_family(), self.target.by_family(), strict=True)
        return [(source, target) for source, target in families if source and target]

    @property
    def is_internet_rule(self) -> bool:
        """Whether it is Veeam's built-in rule, which is known by its ranges, not its name."""
        return any(
            one.bounds[:2] == ALL_V4.bounds and other in (PUBLIC, _PUBLIC_V4)
            for one, other in ((self.source, self.target), (self.target, self.source))
        )


_PUBLIC_V4 = PUBLIC & ALL_V4


@dataclass(frozen=True, slots=True)
class BrokenRule(Named):
    """A rule that could not be read: a finding for `lint`, an error for the rest."""

    part: Literal["range", "limit"]
    error: InputError


@dataclass(frozen=True, slots=True)
class Subnet(Named):
    network: AddressSet
    location: str | None = None


@dataclass(frozen=True, slots=True)
class Host(Named):
    addresses: tuple[Interface, ...] = ()
    seen_as: AddressSet | None = None
    location: str | None = None
    max_tasks: int | None = None
    throughput: float | None = None

    def usable(self, ipv6: bool = True) -> tuple[Interface, ...]:
        """The addresses that count: loopback and link-local ones only if there is no other."""
        kept = [one for one in self.addresses if ipv6 or one.address < V6_START]
        return tuple([one for one in kept if one.address not in LOCAL_ONLY] or kept)


@dataclass(frozen=True, slots=True)
class Repository(Named):
    host: str | None = None
    limit: float | None = None
    max_tasks: int | None = None


@dataclass(frozen=True, slots=True)
class Tenant(Named):
    kind: Literal["cloud-connect", "self-service"] = "cloud-connect"
    limit: float | None = None
    max_tasks: int | None = None


@dataclass(frozen=True, slots=True)
class Link(Named):
    between: tuple[AddressSet, AddressSet]
    capacity: float

    def sides(self) -> tuple[AddressSet, AddressSet]:
        """The two sides, with the smaller cut out of one that contains it."""
        one, other = self.between
        return (one, other - one) if one <= other else (one - other, other)


@dataclass(frozen=True, slots=True)
class Job(Named):
    sources: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    kind: Literal["backup", "restore"] = "backup"
    tenant: str | None = None
    streams: int = 1
    size: float | None = None
    disks: tuple[float, ...] = ()
    limit: float | None = None
    stream_speed: float | None = None
    max_tasks: int | None = None
    start: Starts = ()
    after: str | None = None
    deadline: Deadline | None = None
    window: Window = ALWAYS
    outside: Literal["stop", "pause"] = "stop"

    def stream_sizes(self) -> tuple[float, ...]:
        """The bytes of each stream in one run. Empty where the size is unknown."""
        if self.disks or self.size is None:
            return self.disks
        return (self.size / self.streams,) * self.streams


@dataclass(frozen=True, slots=True)
class Expectation(Named):
    source: str
    target: str
    at_least: float | None = None
    at_most: float | None = None
    window: Window = ALWAYS


@dataclass(frozen=True, slots=True)
class Ignore:
    check: str
    subject: str | None = None
    reason: str | None = None
    until: date | None = None
    shared: bool = field(default=False, compare=False)
    """It comes from a policy that several sites share."""
    origin: Origin = field(default=NOWHERE, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Site:
    split: Split = "job"
    quota_mode: int | None = None
    """None where no input gives it; Veeam's default, 0, is then assumed."""
    ipv6: bool = True
    office_hours: Window = field(default=parse_window("mon-fri 08:00-18:00"))
    preferred_networks: AddressSet = NOTHING
    subnets: tuple[Subnet, ...] = ()
    hosts: tuple[Host, ...] = ()
    repositories: tuple[Repository, ...] = ()
    tenants: tuple[Tenant, ...] = ()
    links: tuple[Link, ...] = ()
    rules: tuple[Rule, ...] = ()
    jobs: tuple[Job, ...] = ()
    expect: tuple[Expectation, ...] = ()
    ignore: tuple[Ignore, ...] = ()
    broken_rules: tuple[BrokenRule, ...] = field(default=(), compare=False)
    name: str = field(default="site", compare=False)
    files: tuple[str, ...] = field(default=(), compare=False)
    """Every file that was read."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What the readers passed over or had to assume."""
    clues: tuple[Clue, ...] | None = field(default=None, compare=False)
    """What logs say about speed; None where no log was read."""

    def require_readable_rules(self) -> None:
        """An answer that left a rule out would be wrong, so stop at the first broken one."""
        if self.broken_rules:
            raise self.broken_rules[0].error
