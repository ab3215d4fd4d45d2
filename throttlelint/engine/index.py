"""Which of many sets hold a point or meet a range. An answer is a mask: bit n is set n."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate, compress, repeat
from operator import or_, xor

from ..model.intervals import Intervals

_TABLE_BYTES = 32 * 2**20
_DIGITS = bytes.maketrans(b"01", b"\0\1")


def bits(mask: int, most: int | None = None) -> list[int]:
    """The numbers of the set bits, lowest first."""
    found: list[int] = []
    if most is not None:
        while mask and len(found) < most:
            found.append((mask & -mask).bit_length() - 1)
            mask &= mask - 1
        return found
    if mask.bit_count() > 24 + mask.bit_length() // 200:
        flags = bin(mask)[:1:-1].encode().translate(_DIGITS)
        return list(compress(range(len(flags)), flags))
    while mask:  # From the top, so that the mask gets shorter.
        found.append(mask.bit_length() - 1)
        mask ^= 1 << found[-1]
    return found[::-1]


def mask_of(flags: Iterable[object]) -> int:
    return int("".join(["1" if flag else "0" for flag in flags])[::-1] or "0", 2)


class Index:
    """Sets given by their alternating bounds.

    Each bound flips its set's bit, so the mask at a point is the XOR of all flips up to it.
    Keeping every such mask would take memory that grows with the square of the input, so
    beyond a budget only each `stride`th is kept.
    """

    def __init__(self, sets: Sequence[Sequence[float]]) -> None:
        flips = sorted([(bound, n) for n, bounds in enumerate(sets) for bound in bounds])
        self.edges = [bound for bound, _ in flips]
        self._owners = [n for _, n in flips]
        self._stride = 1 + len(flips) * len(sets) // 8 // _TABLE_BYTES
        running = accumulate((1 << n for n in self._owners), xor, initial=0)
        self._masks = [mask for at, mask in enumerate(running) if at % self._stride == 0]

    def at(self, point: float) -> int:
        """The sets that hold the point."""
        passed = bisect_right(self.edges, point)
        if self._stride == 1:
            return self._masks[passed]
        mask = self._masks[passed // self._stride]
        for n in self._owners[passed - passed % self._stride : passed]:
            mask ^= 1 << n
        return mask

    def at_each(self, points: Iterable[float]) -> Iterator[int]:
        if self._stride > 1:
            return map(self.at, points)
        return map(self._masks.__getitem__, map(bisect_right, repeat(self.edges), points))

    def _any_of(self, low: int, high: int) -> int:
        return reduce(or_, [1 << n for n in self._owners[low:high]], 0)

    @cached_property
    def _tree(self) -> list[list[int]]:
        """The OR of each block of flips, of each two blocks, of each four, and so on."""
        size = 4 * self._stride
        levels = [[self._any_of(at, at + size) for at in range(0, len(self._owners), size)]]
        while len(levels[-1]) > 1:
            levels.append(list(map(or_, levels[-1][::2], levels[-1][1::2])))
        return levels

    def _flipping(self, start: int, stop: int) -> int:
        """The sets with a bound strictly inside the span."""
        low, high = bisect_right(self.edges, start), bisect_left(self.edges, stop)
        size = 4 * self._stride
        if high - low < 2 * size:
            return self._any_of(low, high) if high > low else 0
        left, right = -(-low // size), high // size
        mask = self._any_of(low, left * size) | self._any_of(right * size, high)
        for level in self._tree:
            if left >= right:
                break
            if left % 2:
                mask |= level[left]
            if right % 2:
                mask |= level[right - 1]
            left, right = (left + 1) // 2, right // 2
        return mask

    def relate(self, points: Intervals) -> tuple[int, int]:
        """The sets that hold all of the points, and those that hold any."""
        holding, meeting = -1, 0
        bounds = points.bounds
        if bounds and self.edges and (bounds[-1] <= self.edges[0] or bounds[0] >= self.edges[-1]):
            return 0, 0
        for start, stop in points.spans():
            inside = self.at(start)
            flipping = self._flipping(start, stop) if stop - start > 1 else 0
            holding &= inside ^ (inside & flipping) if flipping else inside
            meeting |= inside | flipping
        return holding, meeting

    def meeting(self, points: Intervals) -> int:
        return self.relate(points)[1]
