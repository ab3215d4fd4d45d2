"""A site under audit, with the analyses that several checks share, each made at most once."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from ..engine.coverage import Coverage, Gap, Shadow
from ..engine.forecast import Forecast, Run, by_job, forecast
from ..engine.index import bits, mask_of
from ..engine.progress import Meter
from ..engine.topology import Route, Topology
from ..engine.witness import Witness, pick_witness, shared_witness
from ..model.addresses import ALL_V4, ALL_V6, PRIVATE, UNKNOWN, AddressSet
from ..model.directory import End
from ..model.site import Ignore, Job, Rule, Site
from ..model.week import WEEK
from .finding import MOST_RELATED


class Outward(NamedTuple):
    """A rule with one mostly public side, turned so that this side is the target."""

    rule: Rule
    source: AddressSet
    target: AddressSet


def mostly_public(addresses: AddressSet) -> bool:
    return 2 * (addresses & PRIVATE).size < addresses.size


def is_aimed(side: AddressSet) -> bool:
    """Whether one family's side, as the matcher holds it, is wide and yet not `any`."""
    return bool(side & UNKNOWN) and side - UNKNOWN not in (ALL_V4, ALL_V6)


def flow(route: Route, at: float) -> Witness:
    return Witness(route.source.name, route.target.name, round(at) % WEEK)


class Audit:
    def __init__(self, site: Site, today: date | None = None, meter: Meter | None = None) -> None:
        self._meter = meter
        self.site = site
        self.today = today or date.today()
        self.idle_ignores: set[Ignore] = set()
        """The entries whose check has run and gave them nothing to hide."""
        self.topology = Topology(site)
        self.directory = self.topology.directory
        self.matcher = self.topology.matcher
        self.coverage = Coverage(self.matcher)

    def lacks(self, need: str) -> str | None:
        """Why a check with that need cannot run, if it cannot."""
        site = self.site
        match need:
            case "rules" if not site.rules and not site.broken_rules:
                return "no rules were given"
            case "inventory" if not site.subnets and not any(one.addresses for one in site.hosts):
                return "no hosts with addresses or subnets were given"
            case "forecast" if not self.week.runs:
                return "no job has a size, a start and ends with addresses"
            case "subnets" | "jobs" | "tenants" | "expect" | "ignore" if not getattr(site, need):
                return f"no {need} {'entries ' * (need in ('expect', 'ignore'))}were given"
        return None

    @cached_property
    def shadows(self) -> dict[int, Shadow]:
        return self.coverage.shadows()

    @cached_property
    def effective(self) -> int:
        """The rules that throttle and are neither duplicates nor shadowed."""
        return self.matcher.throttling & ~mask_of(
            n in self.shadows for n in range(len(self.site.rules))
        )

    @cached_property
    def joint_covers(self) -> dict[int, tuple[list[Rule], int]]:
        """For each rule that several others cover together: the first of them, and their count."""
        found = {}
        for place in bits(self.effective):
            among = (
                self.coverage.relate_rule(place)[1] & self.effective & self.coverage.peers(place)
            )
            if among and (by := self.coverage.joint_cover(place, among)):
                found[place] = self.matcher.pick(by, MOST_RELATED), by.bit_count()
        return found

    @cached_property
    def outward(self) -> list[Outward]:
        """The effective rules between some addresses and public ones, family by family."""
        found = []
        for rule in self.matcher.pick(self.effective):
            inside = rule.source <= PRIVATE and rule.target <= PRIVATE
            for source, target in () if inside else rule.boxes():
                ends = [Outward(rule, source, target), Outward(rule, target, source)]
                public = [
                    one for one in ends if not one.target <= PRIVATE and mostly_public(one.target)
                ]
                found += [one for one in public if one.target not in (ALL_V4, ALL_V6)][:1]
        return found

    @cached_property
    def week(self) -> Forecast:
        return forecast(self.topology, self._meter)

    @cached_property
    def runs(self) -> dict[str, list[Run]]:
        return by_job(self.week.runs)

    @cached_property
    def job_ends(self) -> list[End]:
        names = {name: None for job in self.site.jobs for name in job.sources + job.targets}
        return [self.directory.end(name) for name in names]

    @cached_property
    def inventory(self) -> AddressSet:
        """Every address that the site is known to use."""
        hosts = (self.directory.host_end(host) for host in self.site.hosts)
        ends = [*hosts, *self.job_ends]
        own = AddressSet.of(one.network for end in ends if not end.is_internet for one in end.real)
        seen = [end.seen for end in ends] + [subnet.network for subnet in self.site.subnets]
        return AddressSet.union([own, *seen]) - UNKNOWN

    def known_routes(self) -> Iterator[tuple[Job, Route]]:
        for job in self.site.jobs:
            yield from ((job, route) for route in self.topology.routes(job) if not route.unknown)

    def witness(self, sources: AddressSet, targets: AddressSet, at: int) -> Witness | None:
        return pick_witness([self.directory], sources, targets, at)

    def gap_witness(self, gap: Gap, among: int) -> Witness | None:
        """A flow that none of those rules matches, not even by another address of a host."""
        found = self.witness(*gap)
        return (
            None
            if found and self.matcher.match(*map(self.directory.end, found[:2])) & among
            else found
        )

    def rule_witness(self, rule: Rule, at: int, other: Rule | None = None) -> Witness | None:
        """A flow that the rule matches, and `other` too if that is given."""
        return shared_witness(self.directory, rule, other or rule, at)

    def switch_off_remedy(self, place: int) -> str:
        """What to do with a rule whose throttling changes nothing."""
        rule = self.site.rules[place]
        # Another rule that may itself be deleted is no safe home for the encryption.
        lasting = self.matcher.encrypting & ~(self.matcher.throttling ^ self.effective)
        alone = rule.encrypt and self.coverage.unpaired(rule.source, rule.target, lasting)
        if alone:
            remedy = (
                "Keep the rule, which alone encrypts its traffic, and switch off its throttling."
            )
        elif rule.is_internet_rule:
            remedy = "Switch off its throttling."
        else:
            remedy = "Delete the rule."
        if rule.otherwise_unknown:
            first = (
                'First look in the console for an "Unthrottle to" value, which exports leave out.'
            )
            return f"{first} If there is none: {remedy[0].lower()}{remedy[1:]}"
        return remedy
