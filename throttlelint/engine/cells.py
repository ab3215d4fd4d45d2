"""Cuts the plane of address pairs into cells in which the same rules match."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ..model.addresses import ALL_V4, ALL_V6, AddressSet
from ..model.intervals import Span
from .index import bits
from .matching import PairIndex

Row = dict[int, list[Span]]
"""Targets, by the mask of the pairs that match them."""

_FEW_NEIGHBOURS = 40


def _row(index: PairIndex, as_source: int, as_target: int, ys: AddressSet, done: int) -> Row:
    """For sources that meet the same sides."""
    flips: dict[int, list[int]] = {bound: [0, 0] for bound in ys.bounds}
    roles = (
        (as_source, index.targets, index.target_sets),
        (as_target, index.sources, index.source_sets),
    )
    for role, (mask, side, partners) in enumerate(roles):
        for place in bits(mask & side.meeting(ys) if mask.bit_count() > _FEW_NEIGHBOURS else mask):
            for bound in partners[place].bounds:
                flips.setdefault(bound, [0, 0])[role] ^= 1 << place
    row: Row = defaultdict(list)
    forwards = backwards = 0
    for span in pairwise(sorted(flips)):
        forwards, backwards = forwards ^ flips[span[0]][0], backwards ^ flips[span[0]][1]
        if span[0] in ys and not (mask := forwards | backwards) & done:
            row[mask].append(span)
    return row


def _sweep(index: PairIndex, wanted: int, near: int, done: int) -> Iterator[tuple[AddressSet, Row]]:
    """The cells under `wanted`, which only the `near` pairs meet, less those under `done`."""
    sides = (side[place] for place in bits(near) for side in (index.source_sets, index.target_sets))
    edges = sorted({bound for side in sides for bound in side.bounds})
    xs = AddressSet.union(index.source_sets[place] for place in bits(wanted))
    for family in (ALL_V4, ALL_V6):
        alike: dict[tuple[int, int], list[Span]] = defaultdict(list)
        for start, stop in (xs & family).spans():
            inner = edges[bisect_right(edges, start) : bisect_left(edges, stop)]
            for span in pairwise([start, *inner, stop]):
                alike[index.sources.at(span[0]) & near, index.targets.at(span[0]) & near].append(
                    span
                )
        for (as_source, as_target), spans in alike.items():
            sources = AddressSet.of(spans)
            ys = AddressSet.union(index.target_sets[n] for n in bits(as_source & wanted)) & family
            if sources.size == 1:
                ys -= sources  # One address makes no flow with itself.
            if ys:
                yield sources, _row(index, as_source, as_target, ys, done)


def cells(index: PairIndex, wanted: int) -> Iterator[tuple[AddressSet, Row]]:
    """The cells under the `wanted` pairs: sets of sources, each with its targets by mask.

    A pair with few neighbours is cut by those alone; the crowded ones share one sweep.
    """
    done = crowd = 0
    for place in bits(wanted):
        near = index.between(index.source_sets[place], index.target_sets[place])
        if near.bit_count() <= _FEW_NEIGHBOURS:
            yield from _sweep(index, 1 << place, near, done)
            done |= 1 << place
        else:
            crowd |= near
    yield from _sweep(index, wanted ^ done, crowd, done)
