"""Sets of whole numbers from 0 up, as sorted, disjoint, half-open intervals."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Self

Span = tuple[int, int]
"""`start` and `stop`, where `stop` is one past the last member."""

_BITS = 130
_BEYOND = 1 << _BITS


class Intervals:
    """An immutable set. `bounds` alternates starts and stops, so bisection gives membership."""

    __slots__ = ("bounds",)

    def __init__(self, bounds: tuple[int, ...] = ()) -> None:
        self.bounds = bounds

    @classmethod
    def of(cls, spans: Iterable[Span]) -> Self:
        """The union of non-empty spans, in any order."""
        # One integer for each span sorts much faster than a pair.
        keys = [start << _BITS | stop for start, stop in spans]
        keys.sort()
        bounds: list[int] = []
        reached, shift, stop_bits = -1, _BITS, _BEYOND - 1
        for key in keys:
            if (start := key >> shift) > reached:
                bounds.append(reached)
                bounds.append(start)
                reached = key & stop_bits
            elif key & stop_bits > reached:
                reached = key & stop_bits
        bounds.append(reached)
        del keys, bounds[0]
        return cls(tuple(bounds))

    @classmethod
    def union(cls, sets: Iterable[Intervals]) -> Self:
        return cls.of(span for one in sets for span in one.spans())

    def spans(self) -> Iterator[Span]:
        bounds = iter(self.bounds)
        return zip(bounds, bounds, strict=True)

    @property
    def span_count(self) -> int:
        return len(self.bounds) // 2

    @property
    def size(self) -> int:
        return sum(self.bounds[1::2]) - sum(self.bounds[::2])

    @property
    def first(self) -> int:
        return self.bounds[0]

    @property
    def last(self) -> int:
        return self.bounds[-1] - 1

    def __contains__(self, number: float) -> bool:
        return bisect_right(self.bounds, number) % 2 == 1

    def meets(self, start: int, stop: int) -> bool:
        """Whether the set has a member in that span."""
        at = bisect_right(self.bounds, start)
        return at % 2 == 1 or (at < len(self.bounds) and self.bounds[at] < stop)

    def __and__(self, other: Intervals) -> Self:
        few, many = self.bounds, other.bounds
        if len(few) == 2 == len(many):
            start, stop = max(few[0], many[0]), min(few[1], many[1])
            return type(self)((start, stop) if start < stop else ())
        if len(few) > len(many):
            few, many = many, few
        bounds: list[int] = []
        for at in range(0, len(few), 2):
            start, stop = few[at], few[at + 1]
            low, high = bisect_right(many, start), bisect_left(many, stop)
            bounds += (start,) * (low % 2) + many[low:high] + (stop,) * (high % 2)
        return type(self)(tuple(bounds))

    def __sub__(self, other: Intervals) -> Self:
        return self & Intervals((-1, *other.bounds, _BEYOND)) if other.bounds else self

    def __or__(self, other: Intervals) -> Self:
        return self.union((self, other))

    def __le__(self, other: Intervals) -> bool:
        mine, theirs = self.bounds, other.bounds
        for at in range(0, len(mine), 2):
            place = bisect_right(theirs, mine[at])
            if place % 2 == 0 or theirs[place] < mine[at + 1]:
                return False
        return True

    def __bool__(self) -> bool:
        return bool(self.bounds)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.bounds == other.bounds

    def __hash__(self) -> int:
        return hash(self.bounds)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self if type(self) is not Intervals else self.bounds}>"
