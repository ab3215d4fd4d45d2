"""Rules in the form that Veeam's cmdlets can hold: one limit, a whole value, whole hours."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor
from typing import NamedTuple

from ..model.addresses import ANY, PUBLIC, AddressSet
from ..model.errors import InputError
from ..model.intervals import Intervals
from ..model.notation import format_address
from ..model.site import Rule
from ..model.units import VEEAM_UNITS, format_rate
from ..model.week import DAY_NAMES, HOUR, Window, format_hour_grid

_INT32 = 2**31


class Rectangle(NamedTuple):
    """Days by hours, all four ends included, as `New-VBRBackupWindowOptions` takes them."""

    from_day: str
    to_day: str
    from_hour: int
    to_hour: int
    window: Window


def whole_rate(rate: float) -> tuple[int, str]:
    for unit, size in VEEAM_UNITS.items():
        if rate % size == 0 and rate // size < _INT32:
            return int(rate // size), unit
    low, high = floor(rate / 1000), ceil(rate / 1000)
    raise InputError(
        f"Veeam cannot hold {format_rate(rate)}, which is a whole number in none of its units",
        f"Give {f'{low} kB/s or ' if low else ''}{high} kB/s, or a whole number of Mbit/s.",
    )


def range_ends(side: AddressSet) -> tuple[str, str]:
    """A side as the two cells of an export."""
    if side in (ANY, PUBLIC):
        return "Any" if side == ANY else "Internet", ""
    if side.span_count != 1:
        raise InputError(
            f"a rule of Veeam's has one range on each side, and {side} is several",
            "Use the server's own export as the input.",
        )
    return format_address(side.first), format_address(side.last)


def rectangles(window: Window) -> Iterator[Rectangle]:
    """Rectangles that tile the window. None runs past midnight, or past Saturday."""
    format_hour_grid(window)  # Refuses parts of hours.
    for (start, stop), days in window.daily_spans().items():
        from_sunday = [(day + 1) % 7 for day in days]
        for first, past in Intervals.of((day, day + 1) for day in from_sunday).spans():
            midnights = [(day - 1) % 7 * 24 * HOUR for day in range(first, past)]
            yield Rectangle(
                DAY_NAMES[first - 1].capitalize(),
                DAY_NAMES[past - 2].capitalize(),
                start // HOUR,
                stop // HOUR - 1,
                Window.of((midnight + start, midnight + stop) for midnight in midnights),
            )


def single_limit_rules(rule: Rule, rectangular: bool) -> list[Rule]:
    """A rule for each limit and, if asked, for each rectangle of its hours."""
    parts = [
        (window, phase.limit)
        for phase in rule.phases()
        for window in (
            [one.window for one in rectangles(phase.window)] if rectangular else [phase.window]
        )
    ]
    return [
        replace(
            rule,
            name=f"{rule.name}.{n}" if parts[1:] else rule.name,
            limit=limit,
            window=window,
            otherwise=None,
        )
        for n, (window, limit) in enumerate(parts, 1)
    ] or [rule]
