"""The lowest value of one rule's limit at which every deadline is met."""

from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from math import ceil, isqrt
from typing import Literal, NamedTuple

from ..model.errors import InputError
from ..model.site import Job, Rule, Site
from ..model.units import MBIT, format_duration
from ..model.week import ALWAYS, format_moment
from ..model.words import listed, quoted
from . import assumptions
from .coverage import Coverage
from .forecast import Forecast, LeftOut, Run, schedulable, simulate_week
from .index import bits
from .topology import Limiter, Topology

Vary = Literal["limit", "otherwise"]

_MOST_MBIT = 10**7
_USUAL_MBIT = 100
_MOST_ESTIMATES = 6


class Headroom(NamedTuple):
    """What a link has left in office hours while the rule's traffic takes all that it may."""

    link: str
    capacity: float
    left: float


class Plan(NamedTuple):
    rule: Rule
    """The rule as it was given."""
    vary: Vary
    limit: float | None
    """None where no value is enough."""
    runs: list[Run]
    links: list[Headroom]
    obstacles: list[str]
    left_out: list[LeftOut]
    notes: list[str]
    assumptions: list[str]


def _varied(rule: Rule, vary: Vary, mbit: int) -> Rule:
    rate = float(mbit * MBIT)
    if vary == "limit":
        return replace(rule, limit=rate)
    return replace(rule, otherwise=rate, otherwise_unknown=False)


def _has_deadline(job: Job) -> bool:
    return bool(job.deadline) or (job.outside == "stop" and job.window != ALWAYS)


def default_rule(site: Site) -> Rule:
    """The one rule that meets the jobs with a deadline."""
    topology, met = Topology(site), 0
    for route in topology.routes_of(filter(_has_deadline, site.jobs)):
        met |= topology.matcher.match(route.source, route.target)
    rules = topology.matcher.pick(met & topology.matcher.throttling or met) or list(site.rules)
    if len(rules) > 1:
        names = listed([quoted(rule.name) for rule in rules], 8)
        raise InputError("it is not clear which rule to plan", f"Give --rule with one of {names}.")
    return rules[0]


def _obstacles(runs: Sequence[Run], varied: Limiter) -> list[str]:
    found: dict[str, str] = {}
    for run in runs:
        if run.missed_deadline and run.job not in found:
            causes = [
                (seconds, f"held by {limiter}")
                for limiter, seconds in run.held.items()
                if limiter != varied
            ]
            causes += [(run.queued, "waiting for a task slot"), (run.paused, "outside its window")]
            told = [
                f"{what} for {format_duration(s)}"
                for s, what in sorted(causes, reverse=True)
                if s >= 1
            ]
            why = listed(told) or f"held by the other limit of {varied}"
            found[run.job] = f"Job {quoted(run.job)}, started {format_moment(run.start)}, is {why}."
    return list(found.values())


def _headroom(topology: Topology, rule: Rule) -> list[Headroom]:
    site = topology.site
    moments = Coverage(topology.matcher).moments(site.office_hours)
    taken = max((rule.limit_at(moment) or float("inf") for moment in moments), default=0.0)
    links = map(site.links.__getitem__, bits(topology.links.between(rule.source, rule.target)))
    return [Headroom(link.name, link.capacity, max(link.capacity - taken, 0.0)) for link in links]


def _chained_runs(week: Forecast, chained: Set[str]) -> Counter[str]:
    return Counter(run.job for run in week.runs if run.job in chained and run.start >= 0)


def _is_late(week: Forecast) -> bool:
    return any(run.missed_deadline for run in week.runs)


def _estimate(low: int, late: Forecast, high: int, timely: Forecast) -> int | None:
    """The value that is just enough if each late run ends at a + b / value, as it does alone."""
    ends = {(run.job, run.start): run.finish for run in timely.runs}
    needed = []
    for run in late.runs:
        soonest = ends.get((run.job, run.start))
        if (
            run.missed_deadline
            and not run.stopped
            and run.deadline
            and soonest
            and (run.finish or 0) > soonest
        ):
            slack = max(run.deadline - soonest, 0) / ((run.finish or 0) - soonest)
            needed.append(1 / (1 / high + slack * (1 / low - 1 / high)))
    return ceil(max(needed)) if needed else None


def _lowest_enough(week_at: Callable[[int], Forecast], chained: Set[str]) -> tuple[int, Forecast]:
    """A value that is enough while one less is not, with its week; or else the highest."""
    low, high, timely = 0, _MOST_MBIT, week_at(_MOST_MBIT)
    value, estimates = _USUAL_MBIT, _MOST_ESTIMATES
    late, wanted = None, _chained_runs(timely, chained)
    while high - low > 1 and not _is_late(timely):
        week = week_at(value)
        # A job that never starts, because the one before it is still going, is not on time.
        if not _is_late(week) and _chained_runs(week, chained) >= wanted:
            high, timely = value, week
        else:
            low, late = value, week
        # The answer may have any magnitude, so halve the ratio before the difference.
        value = isqrt(max(low, 1) * high) if high > 4 * low else (low + high) // 2
        if late and estimates and (estimate := _estimate(low, late, high, timely)):
            value, estimates = estimate, estimates - 1
        value = min(max(value, low + 1), high - 1)
    return high, timely


def plan(site: Site, rule: Rule, vary: Vary) -> Plan:
    if vary == "otherwise" and (rule.limit is None or rule.window == ALWAYS):
        raise InputError(
            f"rule {quoted(rule.name)} has no window, so it has no hours for `otherwise`",
            "Vary its limit, or give it a limit and a window in a site file.",
            rule.origin,
        )

    def rules_at(mbit: int) -> tuple[Rule, ...]:
        return tuple(_varied(one, vary, mbit) if one is rule else one for one in site.rules)

    topology = Topology(replace(site, rules=rules_at(1)))
    jobs, left_out = schedulable(topology)
    if not any(map(_has_deadline, jobs)):
        gaps = [f"{quoted(one.job)}: {one.reason}" for one in left_out]
        raise InputError(
            "no job with a deadline can be forecast" + f" ({listed(gaps)})" * bool(gaps),
            "Give --from, --to, --size, --start and --deadline, or add these to a job.",
        )

    def week_at(mbit: int) -> Forecast:
        return simulate_week(topology, jobs, rules_at(mbit))

    high, week = _lowest_enough(
        week_at, {job.name for job in jobs if job.after and _has_deadline(job)}
    )
    feasible = not _is_late(week)
    place = next(n for n, one in enumerate(site.rules) if one is rule)
    planned, met = rules_at(high), {n for route in topology.routes_of(jobs) for n in route.rules}
    notes = assumptions.unknown_hours(planned[n] for n in met)
    if feasible and place not in met:
        notes.append(
            f"Rule {quoted(rule.name)} throttles none of these jobs, so any value will do."
        )
    if week.skipped:
        names = listed(list(dict.fromkeys(quoted(one.job) for one in week.skipped)))
        notes.append(f"At this value, starts of {names} are skipped, since runs overlap.")
    return Plan(
        rule,
        vary,
        float(high * MBIT) if feasible else None,
        week.runs,
        _headroom(topology, _varied(rule, vary, high)) if feasible else [],
        _obstacles(week.runs, Limiter("rule", rule.name)),
        left_out,
        notes,
        assumptions.of_jobs(topology, jobs, any(run.queued for run in week.runs)),
    )
