"""Finds traffic that is throttled before and after a change, but no longer shares as it did.

Flows of one pool have a common cap. If on the other side no one rule holds all of them, that cap
has been split, or has come into being.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from ..model.addresses import AddressSet
from ..model.intervals import Span
from .comparison import Comparison, Shift
from .index import bits


class PoolChange(NamedTuple):
    effect: int
    beside: int
    """The effects that hold any of its flows."""
    sources: AddressSet
    targets: AddressSet
    times: int


class _Cells:
    """The cells under one effect that both sides throttle at the same times."""

    __slots__ = ("all_hold", "any_holds", "moved", "sources", "targets")

    def __init__(self, sources: AddressSet, targets: list[Span]) -> None:
        self.all_hold, self.any_holds, self.moved = -1, 0, 0
        self.sources, self.targets = sources, targets


class Pools:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._cells: dict[tuple[int, bool], dict[int, _Cells]] = defaultdict(dict)
        self._open = {False: comparison.changed & comparison.limiting}
        self._open[True] = self._open[False] & comparison.restoring

    def see(self, mask: int, shifts: list[Shift], sources: AddressSet, targets: list[Span]) -> None:
        times = self._comparison.times
        for restore, (moved, freed) in zip((False, True), shifts, strict=True):
            for place in bits(mask & self._open[restore]):
                alike, throttled = self._cells[place, restore], times[place] & ~freed
                cells = alike.get(throttled) or alike.setdefault(
                    throttled, _Cells(sources, targets)
                )
                cells.all_hold &= mask
                cells.any_holds |= mask
                cells.moved |= moved

    def _split_times(self, place: int, restore: bool) -> int:
        comparison, alike = self._comparison, self._cells[place, restore]
        effect = comparison.effects[place]
        others = comparison.restoring if restore else comparison.limiting
        others &= ~comparison.new if effect.new else comparison.new
        # Where the limit itself moved, a pool of any size continues this one.
        any_limit, split = reduce(or_, (cells.moved for cells in alike.values())), 0
        # The times at which the same cells are throttled, each with what holds them all.
        parts = {reduce(or_, alike): others}
        for times, cells in alike.items():
            within = {part & times: common & cells.all_hold for part, common in parts.items()}
            parts = within | {part & ~times: common for part, common in parts.items()}
            parts.pop(0, None)
        for times, common in parts.items():
            for other in bits(common):
                no_higher = comparison.effects[other].limit <= effect.limit
                times &= ~(comparison.times[other] & (-1 if no_higher else any_limit))
            split |= times
        return split

    def changes(self) -> Iterator[PoolChange]:
        """One for each such rule."""
        reported = set()
        for (place, restore), alike in self._cells.items():
            rule = self._comparison.effects[place].rule
            if id(rule) not in reported and (split := self._split_times(place, restore)):
                reported.add(id(rule))
                found = {times & split: cells for times, cells in alike.items() if times & split}
                beside = reduce(
                    or_, (cells.any_holds for times, cells in alike.items() if times & split)
                )
                times, first = next(iter(found.items()))
                yield PoolChange(place, beside, first.sources, AddressSet.of(first.targets), times)
