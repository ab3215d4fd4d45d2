"""A job is still running at its next start, so that start is skipped.

The backlog per day is what the schedule asks for, less what the job would move if it ran
whenever its window allows. A job that pauses outside its window is reported only when that
backlog grows. On an appliance, a growing backlog fills the cache until backups fail.

Example:

    links:
      - {name: wan, between: [private, internet], capacity: 1 Gbps}
    jobs:
      - {name: replicate, from: 10.1.0.5, to: internet, size: 12 TB, start: "04:00"}
"""

from collections.abc import Iterator
from math import inf

from ..engine.forecast import by_job
from ..model.units import format_duration, format_rate, format_size
from ..model.week import WEEK
from ..model.words import counted
from .audit import Audit, flow
from .finding import Finding

SEVERITY = "warning"
NEEDS = ("forecast",)


def check(audit: Audit) -> Iterator[Finding]:
    skipped = by_job(audit.week.skipped)
    for job in audit.site.jobs:
        if job.name not in skipped:
            continue
        runs, starts = audit.runs[job.name], skipped[job.name]
        asked = (len(starts) + sum(run.start >= 0 for run in runs)) * runs[0].size / 7
        busy = sum(sum(run.held.values()) + run.queued for run in runs)
        moved = sum(run.size - run.left for run in runs)
        possible = moved / busy * job.window.size / 7 if busy else inf if moved else 0
        backlog = asked - possible
        if job.outside == "pause" and backlog <= 0:
            continue
        longest = max(runs, key=lambda run: run.length)
        took = "over five weeks" if longest.finish is None else format_duration(longest.length)
        message = (
            f'Job "{job.name}" takes {took}, so it skips {counted(len(starts), "start")} a week.'
        )
        if longest.limited_by:
            message += f" It is mostly held by {longest.limited_by}."
        if backlog > 0:
            message += (
                f" It is asked to move {format_size(asked)} a day and can move "
                f"{format_size(possible)}: "
                f"the backlog grows by {format_size(backlog)} a day."
            )
            remedy = (
                f"Give it {format_rate(asked * 7 / (job.window.size or WEEK))} or more, or "
                "send less."
            )
        else:
            message += " It has no lasting backlog per day."
            remedy = "Space its starts further apart."
        yield Finding(
            "warning",
            job,
            message,
            remedy,
            witness=flow(audit.topology.routes(job)[0], starts[0].start),
        )
