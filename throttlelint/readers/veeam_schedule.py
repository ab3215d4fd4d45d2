"""Veeam's job schedules, as Health Check's prose and as the REST API's objects."""

import re
from typing import Any

from ..model.errors import InputError
from ..model.schedule import Starts
from ..model.week import (
    ALWAYS,
    DAY,
    DAY_NAMES,
    HOUR,
    MINUTE,
    WEEK,
    Window,
    parse_clock,
    parse_days,
    parse_hour_grid,
)
from .tree import Record

_HALVES = {"am": "오전|上午|午前", "pm": "오후|下午|午後"}
_UNITS = {"h": HOUR, "m": MINUTE, "s": 1, "d": DAY}


def grid_digits(hours_by_day: dict[str, str]) -> str:
    """A day's 24 digits for each day, in any order, as the 168 of an export."""
    days = {day.strip().lower(): hours for day, hours in hours_by_day.items()}
    for day in DAY_NAMES:
        if days.get(day, "").count(",") != 23:
            raise InputError(f"the window lacks 24 hours for {day}", "Save the file again, whole.")
    return ",".join(days[day] for day in (DAY_NAMES[-1], *DAY_NAMES[:-1]))


def rest_digits(record: Record, path: str) -> str:
    days = record.records(path + ".days")
    return grid_digits({day.text("day"): day.text("hours") for day in days}) if days else ""


def rest_window(record: Record, path: str) -> Window:
    digits = rest_digits(record, path)
    return parse_hour_grid(digits) if digits else ALWAYS


def _daily(clock: str, kind: str, days: list[str]) -> Starts:
    kind = kind.lower()
    numbers = parse_days(kind if kind in ("everyday", "weekdays") else ",".join(days))
    return tuple(day * DAY + parse_clock(clock) % DAY for day in numbers)


def _periodic(count: str, unit: str, offset: str, permitted: Window) -> Starts:
    """From midnight on; a start in a denied hour moves to the next permitted one."""
    step = int(count) * _UNITS.get(unit[:1].lower(), 0) if re.fullmatch(r"\d{1,6}", count) else 0
    if not MINUTE <= step <= DAY or step % MINUTE:
        return ()
    minutes = int(offset) * MINUTE if re.fullmatch(r"[0-5]?\d", offset) else 0
    starts = []
    for midnight in range(0, WEEK, DAY):
        moment = midnight + minutes
        while moment < midnight + DAY:
            if moment in permitted:
                starts.append(moment)
                moment += step
            else:
                moment += HOUR - moment % HOUR + minutes
    return tuple(starts)


def prose_schedule(text: str) -> dict[str, Any]:
    """Job fields from `ScheduleOptions`. Monthly and manual jobs get no start."""

    def find(pattern: str, within: str = text) -> str:
        found = re.search(pattern, within, re.IGNORECASE)
        return found[1] if found else ""

    def enabled(name: str) -> str:
        return find(name + r" options: \[Enabled: True([^\]]*\])")

    def permitted(options: str) -> Window:
        hours = dict(re.findall(r"<([a-zA-Z]{3,6}day)>([\d, ]*)<", options, re.IGNORECASE))
        # Unlike a rule's window, this grid marks the active hours with 0.
        return parse_hour_grid(grid_digits(hours), "0") if hours else ALWAYS

    if options := enabled("Daily"):
        started = find(r"Start time: \[([^\]]{0,60})\]")
        clock = re.search(
            r"(?:^|[ T])(\d\d?)[:.](\d\d)(?:[:.]\d\d)?\s*([ap]\.? ?m\.?)?$", started, re.I
        )
        if not clock:
            raise InputError("the daily schedule has no start time", "Collect the files again.")
        half = clock[3][0] + "m" if clock[3] else ""
        half = next((name for name, words in _HALVES.items() if re.search(words, started)), half)
        days = re.findall("|".join(DAY_NAMES), find(r"\bDays: (.*)", options).lower())
        return {
            "start": _daily(f"{clock[1]}:{clock[2]}{half}", find(r"Month: (\w+)", options), days)
        }
    if options := enabled("Periodically"):
        period = find(r"Period: (\d+)", options), find(r"Period: \d+ ?(\w+)", options)
        return {
            "start": _periodic(*period, find(r"HourlyOffset: (\d+)", options), permitted(options))
        }
    if options := enabled("Continuous"):
        return {"window": permitted(options), "outside": "pause"}
    return {}


def rest_schedule(job: Record) -> dict[str, Any]:
    schedule = job.dig("schedule")
    if not isinstance(schedule, Record):
        return {}
    fields: dict[str, Any] = {}
    if schedule.dig("backupWindow.isEnabled") is True:
        fields["window"] = rest_window(schedule, "backupWindow.backupWindow")
    if job.dig("isDisabled") is True or schedule.dig("runAutomatically") is False:
        return fields
    if schedule.dig("daily.isEnabled") is True:
        clock, kind = schedule.text("daily.localTime"), schedule.text("daily.dailyKind")
        fields["start"] = _daily(clock, kind, schedule.texts("daily.days"))
    elif schedule.dig("periodically.isEnabled") is True:
        fields["start"] = _periodic(
            schedule.text("periodically.frequency"),
            schedule.text("periodically.periodicallyKind"),
            schedule.text("periodically.startTimeWithinAnHour"),
            rest_window(schedule, "periodically.backupWindow"),
        )
    elif schedule.dig("afterThisJob.isEnabled") is True:
        fields["after"] = schedule.text("afterThisJob.jobName")
    elif schedule.dig("continuously.isEnabled") is True:
        fields |= {"window": rest_window(schedule, "continuously.backupWindow"), "outside": "pause"}
    return fields
