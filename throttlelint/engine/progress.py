"""How far running streams have got, kept so that a change of rate costs one step for a group.

A group's clock counts the bytes that each of its streams has been served. A stream ends when
the clock reaches its mark, whatever the rates were on the way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf

from .sharing import Group
from .slots import Ticket
from .topology import Limiter, Route

INSTANT = 1e-6
"""Seconds within which events count as simultaneous, despite rounding."""

Meter = Callable[[Group, float, float, float], None]
"""Told a group, a start, an end, and the rate of all its streams between the two."""


class Bundle:
    """The running streams of one run on one route."""

    __slots__ = ("base", "clock", "held", "marks", "route", "served", "ticket", "turn")

    def __init__(self, ticket: Ticket, route: Route) -> None:
        self.ticket = ticket
        self.route = route
        self.served = 0.0
        self.marks: list[tuple[float, int]] = []
        """A heap of the value of `served` at which each stream ends, with its place in the job."""
        self.clock: _Clock | None = None
        self.base = 0.0
        self.held: dict[Limiter | None, float] = {}
        self.turn = -1


class _Clock:
    __slots__ = (
        "alarm",
        "bundles",
        "group",
        "held",
        "limiter",
        "rate",
        "served",
        "since",
        "streams",
    )

    def __init__(self, group: Group, now: float) -> None:
        self.group = group
        self.since = now
        self.served = 0.0
        self.rate = 0.0
        self.streams = 0
        self.limiter: Limiter | None = None
        self.held: dict[Limiter | None, float] = {}
        """Seconds under each limiter."""
        self.bundles: list[tuple[float, int, Bundle]] = []
        self.alarm = inf
        """When it will next be looked at, which is never after its first stream ends."""

    def due(self) -> float:
        bundles = self.bundles
        while bundles[0][1] != bundles[0][2].turn:
            heappop(bundles)
        return self.since + (bundles[0][0] - self.served) / self.rate


class Progress:
    def __init__(self, meter: Meter | None) -> None:
        self._meter = meter
        self._clocks: dict[Group, _Clock] = {}
        self._alarms: list[tuple[float, int, _Clock]] = []
        self._turns = count()

    def _settle(self, clock: _Clock, now: float) -> None:
        elapsed = now - clock.since
        if elapsed > 0:
            clock.served += clock.rate * elapsed
            clock.held[clock.limiter] = clock.held.get(clock.limiter, 0.0) + elapsed
            if self._meter:
                self._meter(clock.group, clock.since, now, clock.rate * clock.streams)
            clock.since = now

    def attach(self, bundle: Bundle, group: Group, now: float) -> None:
        clock = self._clocks.get(group) or self._clocks.setdefault(group, _Clock(group, now))
        self._settle(clock, now)
        bundle.clock, bundle.base, bundle.held = (
            clock,
            clock.served - bundle.served,
            clock.held.copy(),
        )
        bundle.turn = next(self._turns)
        heappush(clock.bundles, (bundle.base + bundle.marks[0][0], bundle.turn, bundle))

    def detach(self, bundle: Bundle, now: float) -> Iterator[tuple[Limiter | None, float]]:
        """Bring the bundle up to date. Yields its seconds under each limiter since `attach`."""
        if clock := bundle.clock:
            self._settle(clock, now)
            bundle.clock, bundle.served, bundle.turn = None, clock.served - bundle.base, -1
            for limiter, seconds in clock.held.items():
                yield limiter, seconds - bundle.held.get(limiter, 0.0)

    def set_rates(self, groups: Iterable[Group], now: float) -> None:
        for group in groups:
            clock = self._clocks[group]
            self._settle(clock, now)
            if not group.streams:
                clock.alarm = inf
                del self._clocks[group]
                continue
            clock.rate, clock.limiter, clock.streams = group.rate, group.limiter, group.streams
            due = clock.due()
            if due < clock.alarm:
                clock.alarm = due
                heappush(self._alarms, (due, next(self._turns), clock))

    def next_end(self) -> float:
        alarms = self._alarms
        while alarms:
            alarm, _, clock = alarms[0]
            if alarm == clock.alarm:
                clock.alarm = clock.due()
                if clock.alarm <= alarm:
                    clock.alarm = alarm
                    return alarm
                heappush(alarms, (clock.alarm, next(self._turns), clock))
            heappop(alarms)
        return inf

    def ending(self, now: float) -> list[tuple[Bundle, float]]:
        """The bundles with a stream that ends now, each with the mark that has been reached."""
        ended = []
        while self.next_end() <= now + INSTANT:
            clock = heappop(self._alarms)[2]
            clock.alarm = inf
            self._settle(clock, now)
            reached = max(clock.bundles[0][0], clock.served + clock.rate * INSTANT)
            while clock.bundles and clock.bundles[0][0] <= reached:
                _, turn, bundle = heappop(clock.bundles)
                if turn == bundle.turn:
                    ended.append((bundle, max(reached - bundle.base, bundle.marks[0][0])))
        return ended
