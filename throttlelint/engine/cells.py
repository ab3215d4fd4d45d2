"""Cuts the plane of address pairs into cells in which the same rules match."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ..model.addresses import ALL_V4, ALL_V6, AddressSet
from ..model.intervals import Span
from .index import bits
from .matching import PairIndex


def _row(index: PairIndex, as_source: int, as_target: int, ys: AddressSet) -> dict[int, list[Span]]:
    """For sources that meet the same sides: the targets under each mask of matching pairs."""
    flips: dict[int, list[int]] = {bound: [0, 0] for bound in ys.bounds}
    for role, (mask, side, partners) in enumerate(
        (
            (as_source, index.targets, index.target_sets),
            (as_target, index.sources, index.source_sets),
        )
    ):
        for place in bits(mask and mask & side.meeting(ys)):
            for bound in partners[place].bounds:
                flips.setdefault(bound, [0, 0])[role] ^= 1 << place
    row: dict[int, list[Span]] = defaultdict(list)
    forwards = backwards = 0
    for span in pairwise(sorted(flips)):
        forwards, backwards = forwards ^ flips[span[0]][0], backwards ^ flips[span[0]][1]
        if span[0] in ys:
            row[forwards | backwards].append(span)
    return row


def cells(index: PairIndex, wanted: int) -> Iterator[tuple[AddressSet, dict[int, list[Span]]]]:
    """The cells under the `wanted` pairs: sets of sources, each with its targets by mask."""
    edges = sorted(set(map(int, index.sources.edges + index.targets.edges)))
    xs = AddressSet.union(index.source_sets[place] for place in bits(wanted))
    for family in (ALL_V4, ALL_V6):
        alike: dict[tuple[int, int], list[Span]] = defaultdict(list)
        for start, stop in (xs & family).spans():
            inner = edges[bisect_right(edges, start) : bisect_left(edges, stop)]
            for span in pairwise([start, *inner, stop]):
                alike[index.sources.at(span[0]), index.targets.at(span[0])].append(span)
        for (as_source, as_target), spans in alike.items():
            sources = AddressSet.of(spans)
            ys = AddressSet.union(index.target_sets[n] for n in bits(as_source & wanted)) & family
            if sources.size == 1:
                ys -= sources  # One address makes no flow with itself.
            if ys:
                yield sources, _row(index, as_source, as_target, ys)
