"""When a job starts, and when it must be done."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from .errors import InputError
from .units import exact_duration, parse_duration
from .week import DAY, MINUTE, WEEK, days_and_clocks, format_clock, format_days, parse_clock
from .words import quoted

Starts = tuple[int, ...]
"""Moments of the week, in order."""


def _every(step: int) -> Starts:
    return tuple(day + clock for day in range(0, WEEK, DAY) for clock in range(0, DAY, step))


@lru_cache(maxsize=1024)
def parse_starts(text: str) -> Starts:
    """`22:00`, `mon-fri 22:00`, `every 4h`, or several of these."""
    starts: set[int] = set()
    for piece in set(re.split(r"[;\n]", text.lower())):
        if repeat := re.fullmatch(r"\s*every\s+(\d.*)", piece):
            step = parse_duration(repeat[1])
            if step % MINUTE or step > DAY:
                raise InputError(
                    f"{quoted(piece.strip())} does not fit in a day of whole minutes",
                    'Give from 1m to 24h, or name the days, as in "mon,thu 22:00".',
                )
            starts.update(_every(int(step)))
            continue
        for days, clock in days_and_clocks(piece):
            if clock is None:
                raise InputError(f"{quoted(text)} has no time of day", 'Write "mon-fri 22:00".')
            starts.update((day * DAY + parse_clock(clock)) % WEEK for day in days or range(7))
    return tuple(sorted(starts))


@lru_cache(maxsize=1024)
def format_starts(starts: Starts) -> tuple[str, ...]:
    if len(starts) > 7 and starts[0] == 0 and starts == _every(starts[1]):
        return (f"every {exact_duration(starts[1])}",)
    days: dict[int, list[int]] = defaultdict(list)
    for start in starts:
        days[start % DAY].append(start // DAY)
    return tuple(f"{format_days(days[at])} {format_clock(at)}".strip() for at in sorted(days))


class Deadline(NamedTuple):
    """A length of time, or else the next of some moments of the week."""

    length: float = 0
    moments: Starts = ()

    def after(self, start: float) -> float:
        """When a run that starts then must be done."""
        if not self.moments:
            return start + self.length
        return start + min((moment - start) % WEEK or WEEK for moment in self.moments)

    def __str__(self) -> str:
        return "; ".join(format_starts(self.moments)) or exact_duration(self.length)


def parse_deadline(text: str) -> Deadline:
    """`8h`, `06:00` or `mon 06:00`."""
    return Deadline(moments=parse_starts(text)) if ":" in text else Deadline(parse_duration(text))
