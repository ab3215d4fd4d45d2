"""When each run of a week finishes, and what held it back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, inf
from typing import NamedTuple, TypeVar

from ..model import limits
from ..model.errors import InputError
from ..model.site import Job, Rule
from ..model.week import WEEK, Window
from ..model.words import counted, listed, quoted
from . import assumptions
from .progress import Meter
from .sharing import named_for
from .simulation import Running, Simulation
from .topology import Limiter, Topology

_LATE = 1e-3
_HORIZON = 5 * WEEK


class Run(NamedTuple):
    job: str
    start: float
    finish: float | None
    """When it ended or was stopped; None if it was still going after five weeks."""
    deadline: float | None
    size: float
    left: float
    stopped: bool
    held: dict[Limiter, float]
    """Seconds under each limit, most first."""
    queued: float
    paused: float
    uncapped: bool
    """A stream had no cap, and so ended at once."""
    export_gap: bool = False
    """It runs outside an exported rule's window, where a limit that we cannot see may slow it."""

    @property
    def end(self) -> float:
        """Infinite where it has no finish."""
        return inf if self.finish is None else self.finish

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def hours(self) -> Window:
        """The times of the week that it touches."""
        start = int(self.start) % WEEK
        # Streams without a cap end at the very moment at which a window lets them go.
        stop = start + max(ceil(min(self.length, WEEK) - _LATE) + self.uncapped, 1)
        return Window.of([(start, WEEK), (0, stop - WEEK)] if stop > WEEK else [(start, stop)])

    @property
    def limited_by(self) -> Limiter | None:
        return next(iter(self.held), None)

    @property
    def missed_deadline(self) -> bool:
        return self.stopped or (self.deadline is not None and self.end > self.deadline + _LATE)


class Skipped(NamedTuple):
    job: str
    start: float


class LeftOut(NamedTuple):
    job: str
    reason: str


class Forecast(NamedTuple):
    runs: list[Run]
    skipped: list[Skipped]
    left_out: list[LeftOut]
    carried: list[Run]
    """Other runs of the week before that are still going on Monday."""
    warmed_up: bool
    """The reported week was the second, because the first did not end idle."""
    notes: list[str]
    assumptions: list[str]


_OfJob = TypeVar("_OfJob", Run, Skipped)


def by_job(entries: Iterable[_OfJob]) -> dict[str, list[_OfJob]]:
    """Any other job's name gives an empty list."""
    grouped: dict[str, list[_OfJob]] = defaultdict(list)
    for entry in entries:
        grouped[entry.job].append(entry)
    return grouped


def _own_gap(topology: Topology, job: Job) -> str:
    lacking = {"size": not job.stream_sizes(), "start": not (job.start or job.after)}
    gaps = [f"it has no {what}" for what, lacks in lacking.items() if lacks]
    unknown = next((route.unknown for route in topology.routes(job) if route.unknown), "")
    return "; ".join(filter(None, [*gaps, unknown]))


def schedulable(topology: Topology) -> tuple[list[Job], list[LeftOut]]:
    """The jobs that can be forecast, and why the others cannot."""
    jobs = topology.site.jobs
    gaps = {job.name: _own_gap(topology, job) for job in jobs}
    followers: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        followers[(job.after or "").casefold()].append(job)
    weekly = {job.name: len(job.start) for job in jobs}
    chained = list(followers[""])
    for job in chained:  # The list grows, each job after the one that it follows.
        for follower in followers[job.name.casefold()]:
            weekly[follower.name] += 0 if gaps[job.name] else weekly[job.name]
            if not weekly[follower.name]:
                gaps[follower.name] = (
                    gaps[follower.name] or f'it follows "{job.name}", which is left out'
                )
            chained.append(follower)
    ready = [job for job in jobs if not gaps[job.name]]
    limits.refuse_above(limits.WEEKLY_RUNS, sum(weekly[job.name] for job in ready), "runs a week")
    streams = sum(weekly[job.name] * job.streams for job in ready)
    limits.refuse_above(limits.WEEKLY_STREAMS, streams, "streams a week")
    return ready, [LeftOut(name, gap) for name, gap in gaps.items() if gap]


def _report(run: Running, offset: float) -> Run:
    job, start = run.job, run.start - offset
    held = sorted(run.held.items(), key=lambda item: -item[1])
    return Run(
        job.name,
        start,
        None if run.finish is None else run.finish - offset,
        job.deadline.after(start) if job.deadline else None,
        sum(job.stream_sizes()),
        run.left,
        run.stopped,
        {named_for(job, limiter): seconds for limiter, seconds in held},
        run.queued,
        run.paused,
        run.uncapped,
    )


def _with_export_gaps(
    topology: Topology, jobs: Sequence[Job], rules: Sequence[Rule], runs: list[Run]
) -> list[Run]:
    unseen: dict[str, Window] = {}
    for job in jobs if any(rule.otherwise_unknown for rule in rules) else ():
        met = (rules[place] for route in topology.routes(job) for place in route.rules)
        hidden = {rule.window for rule in met if rule.otherwise_unknown}
        unseen[job.name] = Window.union(job.window - window for window in hidden)
    return [
        run._replace(export_gap=True)
        if (hours := unseen.get(run.job)) and hours & run.hours
        else run
        for run in runs
    ]


def simulate_week(
    topology: Topology, jobs: Sequence[Job], rules: Sequence[Rule], meter: Meter | None = None
) -> Forecast:
    simulation = Simulation(topology, jobs, rules, meter)
    offset, awaited = WEEK, None
    for moment in simulation.advance():
        if moment == WEEK and simulation.idle:
            offset = 0  # The second week would repeat the first.
            break
        if moment >= 2 * WEEK:
            awaited = list(simulation.active.values()) if awaited is None else awaited
            while awaited and awaited[-1].finish is not None:
                awaited.pop()
            if not awaited or moment >= WEEK + _HORIZON:
                break
    for run in simulation.active.values():
        simulation.touch(run)
    skipped = [(at, run) for at, run in simulation.skipped if offset <= at < offset + WEEK]
    blocking = {run for _, run in skipped}
    runs, carried = [], []
    for run in simulation.runs:
        if offset <= run.start < offset + WEEK or run in blocking:
            runs.append(_report(run, offset))
        elif run.start < offset and (run.finish is None or run.finish > offset):
            carried.append(_report(run, offset))
    skips = [Skipped(run.job.name, at - offset) for at, run in skipped]
    runs = _with_export_gaps(topology, jobs, rules, runs)
    return Forecast(runs, skips, [], carried, bool(offset), [], [])


def forecast(topology: Topology, meter: Meter | None = None) -> Forecast:
    jobs, left_out = schedulable(topology)
    week = simulate_week(topology, jobs, topology.site.rules, meter)
    notes = assumptions.unknown_hours(topology.rules_of(jobs))
    notes += assumptions.no_rules(topology.site.rules)
    if left_out and jobs:
        notes.append(f"{counted(len(left_out), 'job')} left out may slow the others further.")
    assumed = assumptions.of_jobs(topology, jobs, any(run.queued for run in week.runs))
    return week._replace(left_out=left_out, notes=notes, assumptions=assumed)


def require_runs(week: Forecast) -> None:
    if not week.runs:
        gaps = [f"{quoted(one.job)}: {one.reason}" for one in week.left_out]
        raise InputError(
            f"no job can be forecast ({listed(gaps)})",
            "Fill in the gaps that `throttlelint convert` marks.",
        )


def run_alone(topology: Topology, job: Job, start: float) -> Run:
    """One run with no other beside it."""
    moment = round(start) % WEEK
    lone = replace(job, start=(moment,), after=None)
    simulation = Simulation(topology, [lone], topology.site.rules)
    for now in simulation.advance():
        if simulation.runs and (simulation.runs[0].finish is not None or now >= _HORIZON):
            break
    simulation.touch(simulation.runs[0])
    return _report(simulation.runs[0], 0)


def running_at(topology: Topology, week: Forecast, moment: int) -> list[Job]:
    """The jobs that are moving data, or waiting for a slot, at a moment of the week."""
    names = {
        run.job
        for run in week.runs + week.carried
        if run.start == moment or run.start < moment < run.end
    }
    return [job for job in topology.site.jobs if job.name in names and moment in job.window]
