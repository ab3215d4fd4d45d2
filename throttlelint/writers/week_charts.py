"""The report's charts of the week: a rule's hours, the runs, and each pool's use."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from math import inf
from typing import NamedTuple

from ..engine.forecast import Forecast, Run, by_job
from ..engine.usage import SLICE, Usage
from ..model.site import Rule
from ..model.units import format_rate
from ..model.week import HOUR, WEEK, Window
from .address_map import Bar, merged


class GanttRow(NamedTuple):
    job: str
    on_time: list[Bar]
    late: list[Bar]
    skipped: list[Bar]
    worst: Run


class UsageChart(NamedTuple):
    title: str
    peak: str
    limits: str
    used: str
    """SVG paths, on a grid of one unit for each slice by 100."""
    limit: str
    fullness: float


def grid_path(window: Window) -> str:
    """The window as an SVG path on a grid of 24 hours by 7 days."""
    return "".join(
        f"M{start / HOUR:.4g} {day}H{stop / HOUR:.4g}v1H{start / HOUR:.4g}z"
        for (start, stop), days in window.daily_spans().items()
        for day in days
    )


def _bars(spans: Iterable[tuple[float, float]]) -> list[Bar]:
    clipped = ((max(start, 0), min(end, WEEK)) for start, end in spans)
    return merged((100 * start / WEEK, 100 * end / WEEK) for start, end in sorted(clipped))


def _badness(run: Run) -> tuple[bool, float]:
    return run.missed_deadline, run.length


def gantt(week: Forecast) -> list[GanttRow]:
    """Jobs in trouble first, then the longest."""
    runs, skipped = by_job(week.runs + week.carried), by_job(week.skipped)
    rows = [
        GanttRow(
            job,
            _bars((run.start, run.end) for run in own if not run.missed_deadline),
            _bars((run.start, run.end) for run in own if run.missed_deadline),
            _bars((start, start) for _, start in skipped[job]),
            max(own, key=_badness),
        )
        for job, own in runs.items()
    ]
    return sorted(
        rows, key=lambda row: (bool(row.late or row.skipped), _badness(row.worst)), reverse=True
    )


def _steps(values: Sequence[float], top: float) -> list[tuple[int, int, int | None]]:
    """Each level stretch: where it starts and ends, and its height from the top."""
    steps: list[tuple[int, int, int | None]] = []
    for height, alike in groupby(None if v == inf else round(100 - 94 * v / top) for v in values):
        start = steps[-1][1] if steps else 0
        steps.append((start, start + len(list(alike)), height))
    return steps


def usage_chart(usage: Usage, rule: Rule | None) -> UsageChart:
    moments = range(0, WEEK, SLICE)
    limits = [(rule.limit_at(at) if rule else usage.limit) or inf for at in moments]
    finite = sorted(set(limits) - {inf})
    top, peak = max([*finite, *usage.peaks]), max(usage.peaks)
    used = "".join(f"V{y}H{end}" for _, end, y in _steps(usage.peaks, top))
    limit = "".join(f"M{start} {y}H{end}" for start, end, y in _steps(limits, top) if y is not None)
    fullness = sum(min(rate / most, 1) for rate, most in zip(usage.peaks, limits, strict=True))
    limit_words = " or ".join(map(format_rate, finite)) or "none"
    return UsageChart(
        str(usage.limiter), format_rate(peak), limit_words, f"M0 100{used}V100z", limit, fullness
    )
