"""A job finishes after its deadline, or is stopped by its window.

It is an error where that would happen even with no other job running, and a warning where
other jobs take the difference. No error rests on an assumed `quota_mode`.

Example:

    rules:
      - {name: DR, source: 10.1.0.0/16, target: 10.2.0.0/16, limit: 100 Mbps}
    jobs:
      - {name: vms, from: 10.1.0.5, to: 10.2.0.5, size: 500 GB, start: "22:00", deadline: "06:00"}
"""

from collections.abc import Iterator
from dataclasses import replace

from ..engine.forecast import Run, run_alone
from ..engine.suspects import QUOTA_REMEDY
from ..engine.topology import Topology
from ..model.units import format_duration, format_size
from ..model.week import format_moment
from ..model.words import argument
from .audit import Audit, flow
from .finding import Finding

SEVERITY = "error or warning"
NEEDS = ("forecast",)


def _outcome(run: Run) -> str:
    if run.finish is None:
        return "is still going five weeks later"
    took = format_duration(run.finish - run.start)
    if run.stopped or run.deadline is None:
        return f"is stopped by its window after {took}, with {format_size(run.left)} left"
    return f"takes {took}, where its deadline allows {format_duration(run.deadline - run.start)}"


def _remedy(run: Run, hopeless: bool) -> str:
    limiter = run.limited_by
    if limiter and limiter.kind == "quota":
        return QUOTA_REMEDY
    if limiter and limiter.kind == "rule":
        other = "Or start it earlier." if hopeless else "Or move the jobs that share the rule."
        return (
            f"`throttlelint plan --rule {argument(limiter.name)}` finds a limit that is "
            f"enough. {other}"
        )
    if hopeless:
        return "Start it earlier, give it more time, or raise that limit."
    return "Move it, or the jobs that run beside it, to another time."


def check(audit: Audit) -> Iterator[Finding]:
    site, best_case = audit.site, audit.topology
    if site.quota_mode is None and site.tenants:
        best_case = Topology(replace(site, quota_mode=2))
    for job in site.jobs:
        late = [run for run in audit.runs[job.name] if run.missed_deadline]
        if not late:
            continue
        hopeless = next(
            (run for run in late if run_alone(best_case, job, run.start).missed_deadline), None
        )
        run = hopeless or late[0]
        message = f'Job "{job.name}", started {format_moment(run.start)}, {_outcome(run)}.'
        if run.limited_by:
            message += f" It is mostly held by {run.limited_by}."
        if run.queued >= 1:
            message += f" It waits {format_duration(run.queued)} for a task slot."
        message += " It would miss even when running alone." * bool(hopeless)
        message += f" That goes for {len(late)} of its {len(audit.runs[job.name])} runs." * (
            len(late) > 1
        )
        rules = [
            rule for rule in audit.topology.rules_of([job]) if run.limited_by == ("rule", rule.name)
        ]
        witness = flow(audit.topology.routes(job)[0], run.start)
        yield Finding(
            "error" if hopeless else "warning",
            job,
            message,
            _remedy(run, bool(hopeless)),
            rules,
            witness,
        )
