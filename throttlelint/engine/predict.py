"""The cap of every job and stream when they start together: one instant of a forecast."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

from ..model import limits
from ..model.site import Job
from ..model.units import format_both, format_rate
from ..model.week import Window
from ..model.words import counted, listed
from . import assumptions
from .matching import periods
from .sharing import Allocator, Group, Share, named_for
from .slots import Queue, Ticket
from .topology import Limiter, Route, Topology


class Streams(NamedTuple):
    """Running streams of one job on one route, which all have one cap."""

    source: str
    target: str
    number: int
    rate: float | None
    limited_by: Limiter | None
    working: str
    """The sum behind the rate or, where that is unknown, why."""
    unknown: bool
    export_gap: bool
    """An exported rule is outside its window, where it may have a limit that we cannot see."""


class JobCap(NamedTuple):
    name: str
    rate: float | None
    alone: float | None
    queued: int
    waits_for: str
    streams: list[Streams]
    unknown: bool


class Period(NamedTuple):
    hours: Window
    jobs: list[JobCap]


class Prediction(NamedTuple):
    periods: list[Period]
    at: int | None
    worst_case: bool
    """All of a site's jobs were started together."""
    notes: list[str]
    assumptions: list[str]


class Together:
    """Jobs that start at one moment, with their streams admitted."""

    def __init__(self, topology: Topology, jobs: Sequence[Job]) -> None:
        queue = Queue(topology)
        self.tickets = [Ticket(job, (0, place)) for place, job in enumerate(jobs)]
        running: dict[Ticket, Counter[Route]] = {ticket: Counter() for ticket in self.tickets}
        for ticket in self.tickets:
            queue.wait(ticket, ticket.job.streams)
        for ticket, route in queue.admit():
            running[ticket][route] += 1
        self._allocator = Allocator(topology, topology.site.rules)
        self.streams = [
            list(zip(routes.items(), self._allocator.set_streams(ticket.job, routes), strict=True))
            for ticket, routes in running.items()
        ]
        """For each job: each route with its count of streams, and their group."""

    def set_time(self, moment: int) -> None:
        self._allocator.set_time(moment)
        self._allocator.rebalance()

    def rate(self, job: int) -> float | None:
        streams = self.streams[job]
        total = sum(count * group.rate for (_, count), group in streams)
        return None if total == inf or any(route.unknown for (route, _), _ in streams) else total


def _share_sum(job: Job, share: Share, by_job: bool) -> str:
    pool = share.pool
    text = f"{pool.limiter}: {format_rate(pool.limit)}"
    if pool.sharers > 1:
        several = "sharer" if any(pool.tenants.values()) else "job" if by_job else "stream"
        text += f" ÷ {counted(pool.sharers, several if pool.limiter.kind == 'rule' else 'stream')}"
    if len(pool.jobs) > 1:
        others = [name for name in islice(pool.jobs, 4) if name != job.name]
        text += f" (shared with {listed(others, 3, len(pool.jobs) - 1)})"
    if share.divisor > 1:
        text += f" ÷ {share.divisor} streams" + f' of tenant "{share.tenant}"' * bool(share.tenant)
    return text


def _working(job: Job, group: Group, running: int, by_job: bool, crowds: dict[object, int]) -> str:
    if capacity := group.bottleneck:
        if capacity not in crowds:
            crowds[capacity] = sum(flow.streams for flow in capacity.held)
        limiter, limit, _ = capacity.resource
        slower = limit - group.rate * crowds[capacity]
        text = format_rate(limit)
        if slower > limit * 1e-9:
            text = f"({text} - {format_rate(slower)} for slower streams)"
        return f"{limiter}: {text}" + f" ÷ {crowds[capacity]:,} streams" * (crowds[capacity] > 1)
    if group.tightest:
        return _share_sum(job, group.tightest, by_job)
    if group.rate == inf:
        return ""
    limiter = named_for(job, Limiter(group.key.own_kind, ""))
    if limiter.kind == "quota":
        return f"{limiter}: 512 MiB every 15 s for each stream, or 34.1 MiB/s"
    if limiter.kind == "source":
        return f"{limiter}: {format_both(group.rate)} for each stream"
    return f"{limiter}: {format_rate(group.rate * running)}" + f" ÷ {running} streams" * (
        running > 1
    )


def _caps(
    topology: Topology, together: Together, moment: int, alone: list[float | None]
) -> list[JobCap]:
    site, caps = topology.site, []
    crowds: dict[object, int] = {}
    for place, ticket in enumerate(together.tickets):
        job, streams = ticket.job, []
        for (route, count), group in together.streams[place]:
            ends = route.source.name, route.target.name
            if route.unknown:
                streams.append(Streams(*ends, count, None, None, route.unknown, True, False))
                continue
            limiter = group.limiter and named_for(job, group.limiter)
            working = _working(
                job, group, job.streams - ticket.waiting, site.split == "job", crowds
            )
            rules = map(site.rules.__getitem__, route.rules)
            gap = any(rule.otherwise_unknown and moment not in rule.window for rule in rules)
            rate = group.rate if limiter else None
            streams.append(Streams(*ends, count, rate, limiter, working, False, gap))
        routes = [route for (route, _), _ in together.streams[place]] or topology.routes(job)
        unknown = any(route.unknown for route in routes)
        rate = None if unknown else together.rate(place)
        caps.append(
            JobCap(
                job.name, rate, alone[place], ticket.waiting, ticket.blocked_by, streams, unknown
            )
        )
    return caps


def _rates_alone(
    topology: Topology, jobs: Sequence[Job], moments: list[int]
) -> list[list[float | None]]:
    """Each job's rate at each moment. Jobs that differ only in name are worked out once."""
    known: dict[object, list[float | None]] = {}
    rates = []
    for job in jobs:
        shape = (
            job.sources,
            job.targets,
            job.kind,
            job.tenant,
            job.streams,
            job.limit,
            job.stream_speed,
            job.max_tasks,
        )
        if shape not in known:
            lone, known[shape] = Together(topology, [job]), []
            for moment in moments:
                lone.set_time(moment)
                known[shape].append(lone.rate(0))
        rates.append(known[shape])
    return rates


def predict(
    topology: Topology, jobs: Sequence[Job], at: int | None, worst_case: bool
) -> Prediction:
    limits.refuse_above(limits.STREAMS, sum(job.streams for job in jobs), "streams at once")
    together = Together(topology, jobs)
    rules = topology.rules_of(jobs)
    hours = [window for window in periods(rules) if at is None or at in window]
    moments = [window.first if at is None else at for window in hours]
    alone = _rates_alone(topology, jobs, moments)
    found = []
    for number, (window, moment) in enumerate(zip(hours, moments, strict=True)):
        together.set_time(moment)
        found.append(Period(window, _caps(topology, together, moment, [r[number] for r in alone])))
    notes = assumptions.unknown_hours(r for r in rules if at is None or at not in r.window)
    notes += assumptions.no_rules(topology.site.rules)
    if any(cap.unknown for cap in found[0].jobs) and not all(cap.unknown for cap in found[0].jobs):
        notes.append(
            "Jobs with an unknown cap may share a rule with the others, and so lower them."
        )
    queued = any(ticket.waiting for ticket in together.tickets)
    return Prediction(found, at, worst_case, notes, assumptions.of_jobs(topology, jobs, queued))
