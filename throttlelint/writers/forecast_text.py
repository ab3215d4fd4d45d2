"""`forecast` and `plan` as text."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

from ..engine.forecast import Forecast, LeftOut, Run, Skipped, by_job
from ..engine.plan import Plan
from ..model.schedule import format_starts
from ..model.units import format_both, format_rate
from ..model.week import DAYS, HOUR, WEEK, format_moment
from ..model.words import counted, listed
from .page import Page
from .phrases import run_delays, run_outcome, throttling_words

_CELL = 3 * HOUR
_CELLS = WEEK // _CELL


def _bar(runs: Sequence[Run], skipped: Sequence[Skipped]) -> str:
    cells = ["."] * _CELLS
    for run in sorted(runs, key=lambda run: run.missed_deadline):
        first = max(int(run.start // _CELL), 0)
        past = (
            _CELLS if run.finish is None else min(max(ceil(run.finish / _CELL), first + 1), _CELLS)
        )
        cells[first:past] = "#!"[run.missed_deadline] * (past - first)
    for _, start in skipped:
        cells[int(start // _CELL)] = "x"
    return "".join(cells)


def _moments(moments: Sequence[float]) -> str:
    return listed(
        format_starts(tuple(sorted({round(one) % WEEK // 60 * 60 for one in moments}))), 4
    )


def _runs(page: Page, job: str, runs: Sequence[Run], skipped: Sequence[Skipped] = ()) -> None:
    """Runs that go alike share their lines."""
    page.gap()
    page.line(job, "bold")
    alike: dict[tuple[str, str, bool], list[Run]] = defaultdict(list)
    for run in runs:
        alike[run_outcome(run), run_delays(run), run.start < 0].append(run)
    for (outcome, delays, earlier), (first, *others) in alike.items():
        when = format_moment(first.start) + " of the week before" * earlier
        if others:
            when = f"{_moments([run.start for run in (first, *others)])} ({len(others) + 1:,} runs)"
        elif first.finish is not None:
            when += f" → {format_moment(first.finish)}"
        page.say(outcome, 2, f"{when}:", "error" if first.missed_deadline else "")
        if delays:
            page.say(delays, 4)
    if skipped:
        page.say(
            _moments([one.start for one in skipped]),
            2,
            f"{counted(len(skipped), 'start')} skipped:",
            "warning",
        )


def _left_out(page: Page, left_out: Sequence[LeftOut]) -> None:
    page.gap()
    if left_out:
        page.line("Left out:", "bold")
    for job, reason in left_out:
        page.say(reason, 2, f"{job}:")


def forecast(page: Page, week: Forecast) -> None:
    late = sum(run.missed_deadline for run in week.runs)
    unsure = sum(run.export_gap and not run.missed_deadline for run in week.runs)
    page.say(
        f"{counted(len(week.runs), 'run')} a week: {late:,} late or stopped, "
        + f"{unsure:,} of unknown length, " * bool(unsure)
        + f"{counted(len(week.skipped), 'start')} skipped.",
        style="error" if late else "warning" if week.skipped or unsure or not week.runs else "good",
    )
    jobs, carried, skipped = by_job(week.runs), by_job(week.carried), by_job(week.skipped)
    if jobs:
        page.gap()
        bars = [(_bar(runs + carried[job], skipped[job]), job) for job, runs in jobs.items()]
        page.table(["".join(day.ljust(_CELLS // 7) for day in DAYS), ""], bars)
        page.line("# running   ! late or stopped   x start skipped   (3 hours each)", "dim")
    for job, runs in jobs.items():
        _runs(page, job, runs, skipped[job])
    _left_out(page, week.left_out)
    page.footer(week.notes, week.assumptions)


def plan(page: Page, result: Plan) -> None:
    setting = "limit" if result.vary == "limit" else '"Unthrottle to" value'
    subject = f'{setting} of rule "{result.rule.name}"'
    if result.limit is None:
        page.say(f"No {subject} is enough. Even with the highest:", style="error")
    else:
        page.say(
            f"{format_both(result.limit)} is the lowest {subject} that meets every deadline.",
            style="good",
        )
    if result.limit and any(run.export_gap and run.deadline for run in result.runs):
        page.say(
            'That holds only if there is no "Unthrottle to" value; see the note below.',
            style="warning",
        )
    for obstacle in result.obstacles:
        page.say(obstacle, 2)
    if result.rule.origin.file:
        page.say(throttling_words(result.rule) + ".", label="Now:")
    for link, capacity, left in result.links:
        share = f"{format_rate(left)} of the" if left else "nothing of the"
        page.say(f'In office hours that leaves {share} {format_rate(capacity)} of link "{link}".')
    for job, runs in by_job(result.runs).items():
        _runs(page, job, runs)
    _left_out(page, result.left_out)
    page.footer(result.notes, result.assumptions)
