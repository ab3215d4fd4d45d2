"""The model once more, stream by stream and in exact fractions, with no thought for speed."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import inf

from support import WEEK

from throttlelint.model.notation import V6_START, parse_address

CLOUD = [parse_address("8.8.8.8"), parse_address("2600::1")]
QUOTA = Fraction(512 * 2**20, 15)


def holds(rule, one, other):
    """Whether a rule matches two addresses."""
    either_way = (one in rule.source and other in rule.target) or (
        other in rule.source and one in rule.target
    )
    return (one < V6_START) == (other < V6_START) and either_way


def limit_of(rule, moment, restore=False):
    if rule.limit is None or (restore and not rule.restores):
        return None
    return rule.limit if moment % WEEK in rule.window else rule.otherwise


def lone_limit(rules, one, other, moment, restore=False):
    limits = (limit_of(rule, moment, restore) for rule in rules if holds(rule, one, other))
    return min(filter(None, limits), default=None)


def by_name(entries, name):
    return next((one for one in entries if one.name == name), None)


def host_of(site, end):
    repository = by_name(site.repositories, end)
    return by_name(site.hosts, repository.host if repository else end)


def real_addresses(site, end):
    host = host_of(site, end)
    return [one.address for one in host.addresses] if host else CLOUD


def matching_rules(site, source, target):
    hosts = host_of(site, source), host_of(site, target)
    if hosts[0] is hosts[1]:
        return []
    seen = [
        CLOUD if h and h.seen_as else real_addresses(site, e)
        for h, e in zip(hosts, (source, target), strict=True)
    ]
    return [rule for rule in site.rules if any(holds(rule, *pair) for pair in product(*seen))]


@dataclass(eq=False)
class Stream:
    job: object
    left: Fraction = Fraction(0)
    ends: tuple = ()
    """Empty while it waits."""


def slots_of(site, job, ends):
    tenant = by_name(site.tenants, job.tenant)
    replaced = tenant and tenant.kind == "cloud-connect" and tenant.max_tasks
    owners = [job, tenant]
    for end in ends:
        repository = by_name(site.repositories, end)
        owners.append(None if repository and replaced else repository or host_of(site, end))
    return {owner.name: owner.max_tasks for owner in owners if owner and owner.max_tasks}


def admit(site, waiting, running):
    for stream in waiting:
        used = Counter(name for one in running for name in slots_of(site, one.job, one.ends))
        busy = Counter(end for one in running for end in set(one.ends))
        free = [
            [
                end
                for end in side
                if all(used[k] < n for k, n in slots_of(site, stream.job, [end]).items())
            ]
            for side in (stream.job.sources, stream.job.targets)
        ]
        if all(free):
            stream.ends = tuple(min(side, key=busy.__getitem__) for side in free)
            running.append(stream)


def pools(site, stream, moment):
    """Each limit that the stream counts under, with its size."""
    job, found = stream.job, {}
    for rule in matching_rules(site, *stream.ends):
        found["rule", rule.name] = limit_of(rule, moment, job.kind == "restore")
    for role, end in zip(("read", "write"), stream.ends, strict=True):
        if repository := by_name(site.repositories, end):
            found[role, end] = repository.limit
    if job.tenant and job.kind == "backup":
        found["tenant", job.tenant] = by_name(site.tenants, job.tenant).limit
    found["job", job.name] = job.limit
    return {key: Fraction(limit) for key, limit in found.items() if limit}


def capacities(site, stream):
    hosts = [host_of(site, end) for end in stream.ends]
    found = {("host", h.name): h.throughput for h in hosts if h and h.throughput}
    pairs = product(*(real_addresses(site, end) for end in stream.ends))
    start, end = next((a, b) for a, b in pairs if (a < V6_START) == (b < V6_START))
    for link in site.links if hosts[0] is not hosts[1] else ():
        one, other = link.between
        other = other - one
        for way, (near, far) in enumerate(((one, other), (other, one))):
            if start in near and end in far:
                found["link", link.name, way] = link.capacity
    return {key: Fraction(limit) for key, limit in found.items()}


def sharer(site, stream):
    tenant = by_name(site.tenants, stream.job.tenant)
    if tenant and tenant.kind == "cloud-connect":
        return tenant.name
    return stream.job.name if site.split == "job" else stream


def rates(site, running, moment):
    under = {stream: pools(site, stream, moment) for stream in running}
    ceilings = {}
    for stream in running:
        job = stream.job
        found = [Fraction(job.stream_speed) if job.stream_speed else inf]
        found += [QUOTA] if job.tenant and job.kind == "backup" and not site.quota_mode else []
        for key, limit in under[stream].items():
            members = [one for one in running if key in under[one]]
            sharers = Counter(sharer(site, one) if key[0] == "rule" else one for one in members)
            found.append(
                limit / len(sharers) / sharers[sharer(site, stream) if key[0] == "rule" else stream]
            )
        ceilings[stream] = min(found)
    uses, fixed = {stream: capacities(site, stream) for stream in running}, {}
    while rising := [stream for stream in running if stream not in fixed]:

        def level(stream):
            shares = (
                (limit - sum(rate for one, rate in fixed.items() if key in uses[one]))
                / sum(key in uses[one] for one in running if one not in fixed)
                for key, limit in uses[stream].items()
            )
            return min([ceilings[stream], *shares])

        slowest = min(rising, key=level)
        fixed[slowest] = level(slowest)
    return fixed


@dataclass(eq=False)
class Run:
    job: object
    start: Fraction
    streams: list
    finish: Fraction = None
    entered: bool = False
    moved: Fraction = Fraction(0)
    blocked: list = field(default_factory=list)


def simulate(site, until):
    """Every run that starts before `until`."""
    edges = {0, *(s for job in site.jobs for s in (*job.start, *job.window.bounds))}
    edges |= {bound for rule in site.rules for bound in rule.window.bounds}
    agenda = sorted({week + edge for week in range(0, until + 1, WEEK) for edge in edges})
    runs, now, due, ended = [], Fraction(0), agenda.pop(0) == 0, []
    while now < until:
        for run in runs:
            if run.finish is None and now % WEEK not in run.job.window:
                for stream in run.streams:
                    stream.ends = ()
                if run.entered and run.job.outside == "stop":
                    run.finish = now
                    ended.append(run.job.name)
        active = {run.job.name: run for run in runs if run.finish is None}
        for job in site.jobs:
            if (due and now % WEEK in job.start) or job.after in ended:
                if job.name in active:
                    active[job.name].blocked.append(now)
                else:
                    active[job.name] = Run(
                        job, now, [Stream(job, Fraction(size)) for size in job.disks]
                    )
                    runs.append(active[job.name])
        allowed = [run for run in active.values() if now % WEEK in run.job.window]
        allowed.sort(key=lambda run: (run.start, site.jobs.index(run.job)))
        streams = [stream for run in allowed for stream in run.streams]
        running = [stream for stream in streams if stream.ends]
        admit(site, [stream for stream in streams if not stream.ends], running)
        speed = rates(site, running, now)
        step = min(
            [agenda[0] - now, *(0 if speed[s] == inf else s.left / speed[s] for s in running)]
        )
        now, ended = now + step, []
        due = now == agenda[0] and bool(agenda.pop(0))
        for run in allowed:
            run.entered = True
            for stream in filter(speed.__contains__, run.streams):
                sent = stream.left if speed[stream] == inf else speed[stream] * step
                stream.left -= sent
                run.moved += sent
            run.streams = [stream for stream in run.streams if stream.left]
            if not run.streams:
                run.finish = now
                ended.append(run.job.name)
    return runs
