"""Max-min fair sharing of capacities, redone only where a change is felt.

Rates are max-min fair exactly when each stream is at its ceiling or has a bottleneck: a full
capacity on which no stream is faster. So a change frees only the streams whose bottleneck it
touches. They are filled again with all others fixed; a fixed stream that then turns out faster
than a new bottleneck's share is freed too, and the filling repeats.
"""

from __future__ import annotations

from collections.abc import Iterable
from heapq import heapify, heappop, heapreplace
from math import inf

from .topology import Resource

_ROUNDING = 1 + 1e-12


class Capacity:
    __slots__ = ("flows", "held", "load", "resource", "rising", "spare")

    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self.flows: dict[Flow, None] = {}
        self.held: dict[Flow, None] = {}
        """The flows whose bottleneck this is."""
        self.load = 0.0
        self.spare = 0.0
        self.rising = 0
        """While filling, the streams on it that have no rate yet."""


class Flow:
    """Streams that are alike in every limit, and so have one rate."""

    __slots__ = ("bottleneck", "capacities", "ceiling", "load", "rate", "streams")

    def __init__(self, capacities: tuple[Capacity, ...]) -> None:
        self.capacities = capacities
        self.streams = 0
        self.ceiling = inf
        self.rate = inf
        self.load = 0.0
        """What it counts for in the load of each of its capacities."""
        self.bottleneck: Capacity | None = None
        for capacity in capacities:
            capacity.flows[self] = None


def share(changed: Iterable[Flow]) -> list[Flow]:
    """Set the rates after flows changed their streams or ceiling. Returns all that were redone."""
    free = dict.fromkeys(changed)
    weights: dict[Capacity, int] = {}
    newly_free = list(free)
    while newly_free:
        for flow in newly_free:  # The list grows as the change spreads.
            for capacity in flow.capacities:
                if capacity not in weights:
                    weights[capacity] = 0
                    for held in capacity.held:
                        if held not in free:
                            free[held] = None
                            newly_free.append(held)
                weights[capacity] += flow.streams
                capacity.load -= flow.load
        newly_free = _fill(free, weights)
        free.update(dict.fromkeys(newly_free))
    for capacity in weights:
        capacity.held.clear()
    for flow in free:
        load = flow.load = flow.streams * flow.rate if flow.capacities and flow.streams else 0.0
        for capacity in flow.capacities:
            capacity.load += load
            if not flow.streams:
                del capacity.flows[flow]
                capacity.load *= bool(capacity.flows)  # An idle capacity sheds rounding errors.
        if flow.bottleneck:
            flow.bottleneck.held[flow] = None
    return list(free)


def _fill(free: dict[Flow, None], weights: dict[Capacity, int]) -> list[Flow]:
    """Raise the free flows together until each stops. Returns fixed flows that must yield."""
    rising = set()
    stops: list[tuple[float, int, Flow | Capacity]] = []
    for flow in free:
        flow.rate, flow.bottleneck = flow.ceiling, None
        if flow.streams and flow.capacities:
            rising.add(flow)
            if flow.ceiling < inf:
                # A ceiling that ties with a capacity is named as the limit.
                stops.append((flow.ceiling / _ROUNDING, len(stops), flow))
    for capacity, weight in weights.items():
        capacity.spare, capacity.rising = capacity.resource.limit - capacity.load, weight
        if weight:
            stops.append((capacity.spare / weight, len(stops), capacity))
    heapify(stops)
    too_fast: dict[Flow, None] = {}
    while rising:
        level, order, stop = stops[0]
        stopped: Iterable[Flow]
        if isinstance(stop, Flow):
            level, bottleneck, stopped = stop.ceiling, None, (stop,)
        elif not stop.rising:
            bottleneck, stopped = None, ()
        elif (risen := stop.spare / stop.rising) > level:
            heapreplace(stops, (risen, order, stop))
            continue
        else:
            bottleneck, stopped = stop, stop.flows
        heappop(stops)
        for flow in stopped:
            if flow in rising:
                rising.remove(flow)
                flow.rate, flow.bottleneck = level, bottleneck
                streams = flow.streams
                taken = level * streams
                for capacity in flow.capacities:
                    capacity.spare -= taken
                    capacity.rising -= streams
            elif flow.rate > level * _ROUNDING and flow not in free:
                too_fast[flow] = None
    return list(too_fast)
