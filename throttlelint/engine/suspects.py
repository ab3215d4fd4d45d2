"""The limits that could be slowing a flow, each with what to do if it is."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..model.addresses import ANY
from ..model.directory import End, address_set_of
from ..model.site import Job
from ..model.week import ALWAYS, Window
from .index import bits
from .topology import QUOTA, Limiter, LimitKind, Route, Topology

CauseKind = LimitKind | Literal["misdetected-address"]

QUOTA_REMEDY = (
    "Set the DWORD CloudConnectQuotaAllocationMode under "
    "HKLM\\SOFTWARE\\Veeam\\Veeam Backup and Replication to 2, as Veeam advises, or to 1, "
    "and restart the Veeam Backup Service."
)
MISDETECTED_REMEDY = (
    "Test again at an hour when the rule's limit differs, or switch its throttling off briefly: "
    "if the rate follows, that is the cause. Limit Internet traffic at the firewall meanwhile, "
    "and ask Veeam support for the fix. Explicit public ranges do not cure it."
)
_REMEDIES: dict[CauseKind, str] = {
    "misdetected-address": MISDETECTED_REMEDY,
    "quota": QUOTA_REMEDY,
    "rule": "Raise the rule's limit (`plan` finds the lowest that will do), "
    "or start the jobs that share it at different times.",
    "repository": "Raise or clear the repository's read and write rate limit.",
    "tenant": "Raise the tenant's bandwidth limit.",
    "job": "Raise the limit in the job's own settings.",
    "source": "Add streams, or speed up the source's disks.",
    "link": "The link is full. Move other jobs to another time, or add capacity.",
    "host": "The host is at its throughput. Spread the jobs over more hosts, or over time.",
}


class Suspect(NamedTuple):
    kind: CauseKind
    name: str
    limit: float
    jobs: int | None
    """How many of the site's jobs share it; None for a limit that jobs do not share."""
    on_path: bool = True
    window: Window = ALWAYS
    evidence: str = ""

    @property
    def next_step(self) -> str:
        return _REMEDIES[self.kind]


def _real(end: End) -> End:
    if end.host is None or not end.real:
        return end
    return end._replace(seen=address_set_of(end.host.usable()))


def _same_end(one: End, other: End) -> bool:
    return one.name == other.name or one.same_machine(other)


def _limiters(topology: Topology, job: Job) -> set[Limiter]:
    """The shared limits on any route of a job."""
    found = {Limiter("tenant", tenant.name) for tenant in [topology.tenant(job)] if tenant}
    for route in topology.routes(job):
        found.update(Limiter("rule", topology.site.rules[n].name) for n in route.rules)
        found.update(resource.limiter for resource in route.resources)
        stores = filter(None, (route.source.repository, route.target.repository))
        found.update(Limiter("repository", store.name) for store in stores)
    return found


def _rule_suspects(
    topology: Topology, route: Route | None, sharers: Counter[Limiter]
) -> Iterator[Suspect]:
    matcher, internet = topology.matcher, topology.directory.internet
    seen = due = matcher.throttling
    doubtful = 0
    if route:
        source, target = route.source, route.target
        seen = matcher.match(source, target)
        due = matcher.match(_real(source), _real(target)) if seen else 0
        if not source.same_machine(target):
            doubtful = matcher.match(internet, target) | matcher.match(source, internet)
        if not (source.seen and target.seen):
            doubtful = matcher.between(source.seen or ANY, target.seen or ANY)
    told: set[object] = set()
    for place in bits((seen | doubtful) & matcher.throttling):
        rule, matches = matcher.rules[place], bool(seen >> place & 1)
        kind: CauseKind = "rule" if matches and due >> place & 1 else "misdetected-address"
        evidence = ""
        if route and route.unknown and not matches:
            kind, evidence = "rule", f"Whether the rule matches is unknown: {route.unknown}."
        elif kind != "rule":
            evidence = (
                "By their real addresses the rule ought not to match these ends. It does when "
                "a data mover cannot read its own address and is taken for a public one."
            )
        elif (
            route and rule.is_internet_rule and topology.are_neighbours(route.source, route.target)
        ):
            evidence = (
                "The ends are on one LAN, yet one has an address that Veeam counts as Internet."
            )
        # Explicit ranges with one limit are one cause, not seven.
        if kind == "rule" or matcher.phases[place] not in told:
            told.add(() if kind == "rule" else matcher.phases[place])
            jobs = sharers[Limiter("rule", rule.name)] + (not matches)
            for window, limit in matcher.phases[place]:
                yield Suspect(kind, rule.name, limit, jobs, matches, window, evidence)


def suspects(topology: Topology, route: Route | None) -> list[Suspect]:
    """Those on the route or, where no ends are given, every limit of the site."""
    site = topology.site
    jobs = [
        job
        for job in site.jobs
        if not route
        or any(
            _same_end(r.source, route.source) and _same_end(r.target, route.target)
            for r in topology.routes(job)
        )
    ]
    sharers = Counter(limiter for job in site.jobs for limiter in _limiters(topology, job))
    shared = {Limiter("repository", one.name): one.limit for one in site.repositories}
    shared |= {Limiter("tenant", one.name): one.limit for one in site.tenants}
    shared |= {Limiter("link", one.name): one.capacity for one in site.links}
    shared |= {Limiter("host", one.name): one.throughput for one in site.hosts}
    if route:
        flow = Job("", (route.source.name,), (route.target.name,))
        near = _limiters(topology, flow).union(*(_limiters(topology, job) for job in jobs))
        shared = {limiter: limit for limiter, limit in shared.items() if limiter in near}
        if not jobs:
            sharers.update(near)
    found = list(_rule_suspects(topology, route, sharers))
    found += [
        Suspect(*limiter, limit, sharers[limiter]) for limiter, limit in shared.items() if limit
    ]
    found += [Suspect("job", job.name, job.limit, None) for job in jobs if job.limit]
    found += [
        Suspect("source", job.name, job.stream_speed, None) for job in jobs if job.stream_speed
    ]
    if tenant := next((job.tenant for job in jobs if topology.has_quota(job)), None):
        found.append(Suspect("quota", tenant, QUOTA, None))
    elif not jobs and not site.quota_mode and (site.tenants or not site.jobs):
        maybe = (
            "It applies only to a tenant's backups: Cloud Connect, Cloud Director or "
            "Enterprise Manager."
        )
        found.append(Suspect("quota", "", QUOTA, None, False, ALWAYS, maybe))
    return found
