"""The week without dates: seconds since Monday 00:00, and sets of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from .errors import InputError
from .intervals import Intervals, Span
from .words import quoted

MINUTE = 60
HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS = tuple(name[:3] for name in DAY_NAMES)

_DAY_GROUPS = {"daily": range(7), "everyday": range(7), "weekdays": range(5)} | dict.fromkeys(
    ("weekend", "weekends"), range(5, 7)
)
_DAY_NUMBERS = {name[:size]: day for day, name in enumerate(DAY_NAMES) for size in range(3, 10)}
_PART = re.compile(r"([a-z][a-z ,-]{0,100}[a-z])? ?(\d[\d:-]{0,20}(?: ?[ap]m\b)?)?(?:, ?| |$)")


class Window(Intervals):
    """Times of the week.

    >>> print(ALWAYS - parse_window("mon-fri 00:00-18:00"))
    mon-fri 18:00-24:00; sat,sun
    """

    __slots__ = ()

    def daily_spans(self) -> dict[Span, list[int]]:
        """Each stretch of the clock, with the days on which the window has just that stretch."""
        days: dict[Span, list[int]] = defaultdict(list)
        for start, stop in self.spans():
            for day in range(start // DAY, (stop - 1) // DAY + 1):
                days[max(start - day * DAY, 0), min(stop - day * DAY, DAY)].append(day)
        return days

    def __str__(self) -> str:
        return _format_window(self)


ALWAYS = Window((0, WEEK))
NEVER = Window()


@lru_cache(maxsize=4096)
def _format_window(window: Window) -> str:
    if window in (ALWAYS, NEVER):
        return "always" if window else "never"
    parts = []
    for (start, stop), days in window.daily_spans().items():
        clock = "" if stop - start == DAY else f"{format_clock(start)}-{format_clock(stop)}"
        parts.append(f"{format_days(days)} {clock}".strip())
    return "; ".join(parts)


def format_days(days: Sequence[int]) -> str:
    if len(days) == 7:
        return ""
    runs = Intervals.of((day, day + 1) for day in days).spans()
    return ",".join(
        f"{DAYS[a]}-{DAYS[b - 1]}" if b - a > 2 else ",".join(DAYS[a:b]) for a, b in runs
    )


def format_clock(seconds: int) -> str:
    return f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"


def format_moment(moment: float) -> str:
    day, seconds = divmod(round(moment) % WEEK, DAY)
    return f"{DAYS[day]} {format_clock(seconds)}"


def parse_clock(text: str) -> int:
    """Seconds since midnight, up to 24:00."""
    clock = re.fullmatch(r"(\d\d?):([0-5]\d)(?::00)?(?: ?([ap])m)?", text.lower(), re.ASCII)
    if clock:
        hour = int(clock[1])
        if clock[3]:
            hour = hour % 12 + 12 * (clock[3] == "p") if hour <= 12 else 25
        if (seconds := hour * HOUR + int(clock[2]) * MINUTE) <= DAY:
            return seconds
    raise InputError(f"{quoted(text)} is not a time of day", "Write one such as 08:00 or 22:30.")


def parse_days(text: str) -> list[int]:
    """`mon-fri`, `sat,sun`, `fri-mon` or `weekdays`, as numbers from Monday's 0."""
    days: set[int] = set()
    for item in text.lower().replace(",", " ").split():
        first, dash, last = item.partition("-")
        if item in _DAY_GROUPS:
            days.update(_DAY_GROUPS[item])
        elif first in _DAY_NUMBERS and (not dash or last in _DAY_NUMBERS):
            start, end = _DAY_NUMBERS[first], _DAY_NUMBERS[last or first]
            days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
        else:
            raise InputError(f"{quoted(item)} is not a day", "Write days as in mon-fri or sat,sun.")
    return sorted(days)


def days_and_clocks(text: str) -> Iterator[tuple[list[int] | None, str | None]]:
    """The `[days] [clock]` parts of a window or a schedule."""
    for piece in re.split(r"[;\n]", text.lower().replace("–", "-")):
        piece = re.sub(r" ?- ?", "-", " ".join(piece.split()))
        at, had_days = 0, False
        while at < len(piece):
            part = _PART.match(piece, at)
            if not part or not (part[1] or part[2]):
                raise InputError(
                    f"{quoted(text)} is not made of days and times",
                    'Write them as in "mon-fri 08:00-18:00; sat" or "tue 22:00".',
                )
            if had_days and not part[1]:
                raise InputError(
                    f"in {quoted(text)} it is ambiguous on which days {part[2]} falls",
                    'Repeat the days, or put ";" before it to mean every day.',
                )
            at, had_days = part.end(), bool(part[1])
            yield parse_days(part[1]) if part[1] else None, part[2]


def _daily(days: Iterable[int], start: int, stop: int) -> Iterator[Span]:
    for day in days:
        begin, end = day * DAY + start, day * DAY + stop
        if begin < WEEK:
            yield begin, min(end, WEEK)
        if end > WEEK:
            yield 0, end - WEEK


@lru_cache(maxsize=4096)
def parse_window(text: str) -> Window:
    """`always`, `never`, or one or more of `[days] [HH:MM-HH:MM]`."""
    word = text.strip().lower()
    if word in ("always", "never"):
        return ALWAYS if word == "always" else NEVER
    spans: list[Span] = []
    for days, clocks in days_and_clocks(text):
        first, dash, last = (clocks or "00:00-24:00").partition("-")
        start = parse_clock(first)
        stop = parse_clock(last) if dash else start
        if start % DAY == stop:
            raise InputError(
                f"{quoted(clocks)} is not a stretch of time",
                "Give a start and another end, as in 08:00-18:00. A whole day is 00:00-24:00.",
            )
        spans += _daily(days or range(7), start, stop if stop > start else stop + DAY)
    if not spans:
        raise InputError("the window is empty", 'Write "always", or days and times.')
    return Window.of(spans)


def parse_moment(text: str) -> int:
    """`tue 14:00` as seconds since Monday 00:00."""
    match list(days_and_clocks(text)):
        case [([day], str(clock))]:
            return (day * DAY + parse_clock(clock)) % WEEK
    raise InputError(f"{quoted(text)} is not one moment", 'Give a day and a time: "tue 14:00".')


@lru_cache(maxsize=4096)
def parse_hour_grid(text: str, inside: str = "1") -> Window:
    """Veeam's 168 digits, one for each hour from Sunday 00:00."""
    digits = "".join(text.split()).replace(";", ",").strip(",").split(",")
    if len(digits) != 168:
        raise InputError(
            f"the window has {len(digits)} values where a week has 168 hours",
            "Export the rules again with Export-Csv, which cuts nothing off.",
        )
    grid = "".join(digits)
    if len(grid) != 168 or grid.strip("01") or "" in digits:
        hour = next(hour for hour, digit in enumerate(digits) if digit not in ("0", "1"))
        raise InputError(
            f"the window has {quoted(digits[hour])} for {format_moment((hour - 24) * HOUR)}, "
            "where only 0 and 1 are known",
            "Look at that hour in the console, and give the window in a site file.",
        )
    runs = re.finditer(inside + "+", grid[24:] + grid[:24])
    return Window(tuple([edge * HOUR for run in runs for edge in run.span()]))


@lru_cache(maxsize=4096)
def format_hour_grid(window: Window) -> str:
    if any(edge % HOUR for edge in window.bounds):
        raise InputError(
            f"Veeam cannot hold the window {window}, because its windows are whole hours",
            "Start and end the window on the hour.",
        )
    return ",".join("01"[(hour - 24) % 168 * HOUR in window] for hour in range(168))
