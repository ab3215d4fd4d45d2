"""Runs of jobs through time, from event to event."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf

from ..model.site import Job, Rule
from ..model.week import WEEK
from .matching import window_edges
from .progress import INSTANT, Bundle, Meter, Progress
from .sharing import Allocator
from .slots import Queue, Ticket
from .topology import Limiter, Route, Topology


class Running(Ticket):
    """One run of a job."""

    __slots__ = (
        "bundles",
        "finish",
        "held",
        "open",
        "paused",
        "pending",
        "queued",
        "since",
        "start",
        "stopped",
        "uncapped",
    )

    def __init__(self, job: Job, start: float, place: int) -> None:
        super().__init__(job, (start, place))
        self.start = self.since = start
        self.finish: float | None = None
        self.stopped = False
        self.pending = list(enumerate(job.stream_sizes()))
        """A heap of the streams that wait: their place in the job, and their bytes."""
        self.bundles: dict[Route, Bundle] = {}
        self.open = False
        """Whether its job's window lets it run."""
        self.held: dict[Limiter, float] = {}
        self.queued = self.paused = 0.0
        self.uncapped = False

    @property
    def left(self) -> float:
        running = (mark - b.served for b in self.bundles.values() for mark, _ in b.marks)
        return sum(size for _, size in self.pending) + sum(running)


class Simulation:
    def __init__(
        self,
        topology: Topology,
        jobs: Sequence[Job],
        rules: Sequence[Rule],
        meter: Meter | None = None,
    ) -> None:
        self.runs: list[Running] = []
        self.skipped: list[tuple[float, Running]] = []
        """Each start that was skipped, with the run that was in its way."""
        self.active: dict[int, Running] = {}
        self.now = 0.0
        self._jobs = jobs
        self._queue = Queue(topology)
        self._allocator = Allocator(topology, rules)
        self._progress = Progress(meter)
        self._touched: dict[Running, None] = {}
        self._starting: list[int] = []
        self._followers: dict[str, list[int]] = defaultdict(list)
        self._starts: dict[int, list[int]] = defaultdict(list)
        self._windows: dict[int, list[int]] = defaultdict(list)
        for place, job in enumerate(jobs):
            if job.after:
                self._followers[job.after.casefold()].append(place)
            for start in job.start:
                self._starts[start].append(place)
            for edge in {bound % WEEK for bound in job.window.bounds}:
                self._windows[edge].append(place)
        self._rule_edges = set(window_edges(topology.rules_of(jobs))[:-1])
        moments = sorted({*self._starts, *self._windows, *self._rule_edges})
        self._agenda = (week + moment for week in count(0, WEEK) for moment in moments)

    @property
    def idle(self) -> bool:
        return not self.active and not self._starting

    def advance(self) -> Iterator[int]:
        """Run for ever. Yields each moment of the agenda once the streams due then have ended."""
        for moment in self._agenda:
            while (end := self._progress.next_end()) < moment - INSTANT:
                self._end_streams(max(end, self.now))
                self._start_streams()
            self._end_streams(moment)
            yield moment
            in_week = moment % WEEK
            if in_week in self._rule_edges:
                self._allocator.set_time(in_week)
            for place in self._windows.get(in_week, ()):
                if place in self.active:
                    self._follow_window(self.active[place])
            self._starting += self._starts.get(in_week, ())
            self._start_streams()

    def touch(self, run: Running) -> None:
        """Bring a run's accounts up to now, before anything about it changes."""
        if run in self._touched:
            return
        self._touched[run] = None
        if not run.open:
            run.paused += self.now - run.since
        elif not run.bundles:
            run.queued += self.now - run.since
        run.since = self.now
        for bundle in run.bundles.values():
            for limiter, seconds in self._progress.detach(bundle, self.now):
                if limiter and seconds > 0:
                    run.held[limiter] = run.held.get(limiter, 0.0) + seconds / len(run.bundles)

    def _end_streams(self, now: float) -> None:
        self.now = now
        for bundle, reached in self._progress.ending(now):
            run = bundle.ticket
            assert isinstance(run, Running)
            self.touch(run)
            run.uncapped |= reached == inf
            running = len(bundle.marks)
            while bundle.marks and bundle.marks[0][0] <= reached:
                heappop(bundle.marks)
            self._queue.release(run, bundle.route, running - len(bundle.marks))
            if not bundle.marks:
                del run.bundles[bundle.route]
                if not run.bundles and not run.pending:
                    self._finish(run)

    def _finish(self, run: Running) -> None:
        run.finish = self.now
        del self.active[run.order[1]]
        self._starting += self._followers.get(run.job.name.casefold(), ())

    def _follow_window(self, run: Running) -> None:
        is_open = self.now % WEEK in run.job.window
        if is_open == run.open:
            return
        self.touch(run)
        run.open = is_open
        for bundle in run.bundles.values():
            self._queue.release(run, bundle.route, len(bundle.marks))
            for mark, place in bundle.marks:
                heappush(run.pending, (place, mark - bundle.served))
        run.bundles.clear()
        self._queue.wait(run, len(run.pending) if is_open else 0)
        if not is_open and run.job.outside == "stop":
            run.stopped = True
            self._finish(run)

    def _start_streams(self) -> None:
        now = self.now
        for place in sorted(set(self._starting)):
            if place in self.active:
                self.skipped.append((now, self.active[place]))
            else:
                run = self.active[place] = Running(self._jobs[place], now, place)
                self.runs.append(run)
                self._follow_window(run)
        self._starting = []
        for admitted, route in self._queue.admit():
            assert isinstance(admitted, Running)
            self.touch(admitted)
            if route not in admitted.bundles:
                admitted.bundles[route] = Bundle(admitted, route)
            bundle = admitted.bundles[route]
            place, size = heappop(admitted.pending)
            heappush(bundle.marks, (bundle.served + size, place))
        for run in self._touched:
            counts = {route: len(bundle.marks) for route, bundle in run.bundles.items()}
            groups = self._allocator.set_streams(run.job, counts)
            for bundle, group in zip(run.bundles.values(), groups, strict=True):
                self._progress.attach(bundle, group, now)
        self._touched = {}
        self._progress.set_rates(self._allocator.rebalance(), now)
