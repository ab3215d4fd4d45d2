"""How much of each pool, link and host the forecast week uses."""

from collections import defaultdict
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from ..model.week import MINUTE, WEEK
from .sharing import Group, Pool
from .topology import Limiter, Resource

SLICE = 30 * MINUTE


class Usage(NamedTuple):
    limiter: Limiter
    limit: float | None
    """None for a rule, whose limit changes through the week."""
    peaks: list[float]
    """The highest rate in each `SLICE` of the week, in the busier direction."""


class UsageMeter:
    """Give it to the forecast as its meter."""

    def __init__(self) -> None:
        self._steps: dict[Pool | Resource, dict[float, float]] = defaultdict(
            lambda: defaultdict(float)
        )

    def __call__(self, group: Group, start: float, end: float, rate: float) -> None:
        used: list[Pool | Resource] = [share.pool for share in group.key.shares]
        for one in (*used, *group.key.resources) if start < 2 * WEEK else ():
            steps = self._steps[one]
            steps[start] += rate
            steps[end] -= rate

    def usage(self, warmed_up: bool) -> list[Usage]:
        offset, slices = WEEK * warmed_up, WEEK // SLICE
        found: dict[Limiter, Usage] = {}
        for one, steps in self._steps.items():
            limit = None if one.limiter.kind == "rule" else one.limit
            peaks = found.setdefault(one.limiter, Usage(one.limiter, limit, [0.0] * slices)).peaks
            rate = 0.0
            for start, end in pairwise(sorted(steps)):
                rate += steps[start]
                first, past = (
                    max(int((start - offset) // SLICE), 0),
                    ceil((end - offset - 1e-3) / SLICE),
                )
                for at in range(first, min(past, slices)) if rate >= 1 else ():
                    peaks[at] = max(peaks[at], rate)
        return [usage for usage in found.values() if any(usage.peaks)]
