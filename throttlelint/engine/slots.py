"""Task slots: which waiting streams may start, and on which candidates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ..model.directory import End
from ..model.site import Job
from .topology import Route, Topology

Order = tuple[float, int]
"""A run's start, then its job's place in the site."""


class _Slots:
    """The slots of one job, tenant, repository or host."""

    __slots__ = ("free", "label", "waiting")

    def __init__(self, label: str, size: int) -> None:
        self.label = label
        self.free = size
        self.waiting: list[tuple[Order, int, Ticket]] = []


class _Choice(NamedTuple):
    end: End
    slots: _Slots | None


class Ticket:
    """A run's place in the queue."""

    __slots__ = ("blocked_by", "job", "needs", "order", "sides", "turn", "waiting")

    def __init__(self, job: Job, order: Order) -> None:
        self.job = job
        self.order = order
        self.waiting = 0
        self.turn = -1
        """Marks its current place; any older place in a waiting list is void."""
        self.blocked_by = ""
        self.needs: list[_Slots] = []
        self.sides: list[list[_Choice]] = []


class Queue:
    """A blocked run waits on the slots that block it, so a freed slot wakes only its own."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._slots: dict[tuple[str, str], _Slots] = {}
        self._busy: Counter[str] = Counter()
        self._turns = count()
        self._arrivals = _Slots("", 1)
        self._stirred: dict[_Slots, None] = {}

    def _slots_of(self, kind: str, name: str, size: int | None) -> _Slots | None:
        if size and (kind, name) not in self._slots:
            self._slots[kind, name] = _Slots(f'{kind} "{name}"', size)
        return self._slots.get((kind, name))

    def _choice(self, end: End, repository_slots: bool) -> _Choice:
        if end.repository:
            slots = self._slots_of("repository", end.repository.name, end.repository.max_tasks)
            return _Choice(end, slots if repository_slots else None)
        host = end.host
        return _Choice(end, self._slots_of("host", host.name, host.max_tasks) if host else None)

    def wait(self, ticket: Ticket, streams: int) -> None:
        """Queue that many streams of a run, in place of any that it had waiting."""
        job, tenant = ticket.job, self._topology.tenant(ticket.job)
        if not ticket.sides:
            needs = [self._slots_of("job", job.name, job.max_tasks)]
            needs += [self._slots_of("tenant", tenant.name, tenant.max_tasks)] if tenant else []
            ticket.needs = [slots for slots in needs if slots]
            replaced = bool(tenant and tenant.kind == "cloud-connect" and tenant.max_tasks)
            ticket.sides = [
                [self._choice(end, not replaced) for end in self._topology.ends(names)]
                for names in (job.sources, job.targets)
            ]
        ticket.waiting = streams
        self._park(ticket, [self._arrivals] if streams else [])
        self._stirred[self._arrivals] = None

    def _park(self, ticket: Ticket, on: Sequence[_Slots]) -> None:
        ticket.turn = next(self._turns)
        ticket.blocked_by = on[0].label if on else ""
        for slots in dict.fromkeys(on):
            heappush(slots.waiting, (ticket.order, ticket.turn, ticket))

    def _take(self, ticket: Ticket, route: Route, streams: int) -> list[_Slots]:
        held = dict.fromkeys(ticket.needs)
        for side, end in zip(ticket.sides, (route.source, route.target), strict=True):
            slots = next(one.slots for one in side if one.end.name == end.name)
            if slots:
                held[slots] = None
        for slots in held:
            slots.free -= streams
        for name in {route.source.name, route.target.name}:
            self._busy[name] += streams
        return list(held)

    def release(self, ticket: Ticket, route: Route, streams: int) -> None:
        self._stirred.update(dict.fromkeys(self._take(ticket, route, -streams)))

    def _start_one(self, ticket: Ticket) -> Route | None:
        for slots in ticket.needs:
            if not slots.free:
                self._park(ticket, [slots])
                return None
        ends = []
        for side in ticket.sides:
            open_ends = [end for end, slots in side if not slots or slots.free]
            if not open_ends:
                self._park(ticket, [slots for _, slots in side if slots])
                return None
            ends.append(min(open_ends, key=lambda end: self._busy[end.name]))
        route = self._topology.route(ends[0], ends[1], ticket.job.kind == "restore")
        self._take(ticket, route, 1)
        ticket.waiting -= 1
        return route

    def admit(self) -> Iterator[tuple[Ticket, Route]]:
        """Start every waiting stream that can, in order."""
        heads: list[tuple[Order, int, _Slots]] = []

        def offer(slots: _Slots) -> None:
            if slots.free and slots.waiting:
                heappush(heads, (slots.waiting[0][0], next(self._turns), slots))

        for slots in self._stirred:
            offer(slots)
        self._stirred = {}
        while heads:
            slots = heappop(heads)[2]
            if slots.free:
                _, turn, ticket = heappop(slots.waiting)
                if turn == ticket.turn:
                    self._park(ticket, [])
                    while ticket.waiting and (route := self._start_one(ticket)):
                        yield ticket, route
                offer(slots)
