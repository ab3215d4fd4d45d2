"""A job crosses between locations or to the Internet in office hours, with no limit.

It fires only on a site that throttles other traffic, where the job has probably slipped past a
rule. Restores are left alone.

Example:

    rules:
      - {name: DR, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 100 Mbps}
    jobs:
      - {name: offload, from: 10.1.0.5, to: internet, size: 300 GB, start: mon-fri 12:00}
"""

from collections.abc import Iterator

from ..engine.topology import Route
from ..model.addresses import PRIVATE
from ..model.site import Job
from ..model.week import Window, format_moment
from .audit import Audit, flow
from .finding import MOST_RELATED, Finding

SEVERITY = "warning"
NEEDS = ("rules", "jobs")


def _crossing(audit: Audit, route: Route) -> str:
    topology, ends = audit.topology, (route.source, route.target)
    here, there = map(topology.location, ends)
    if route.source.same_machine(route.target) or topology.are_neighbours(*ends):
        return ""
    if here and there:
        return f"from {here} to {there}"
    return (
        "to the Internet"
        if any(address not in PRIVATE for address in route.addresses or ())
        else ""
    )


def _running_hours(audit: Audit, job: Job) -> Window:
    """When it runs or, where that cannot be forecast, the moments at which it starts."""
    runs = audit.runs[job.name]
    starts = Window.of((start, start + 1) for start in job.start)
    return (Window.union(run.hours for run in runs) if runs else starts) & job.window


def _has_own_limit(audit: Audit, job: Job, route: Route) -> bool:
    owners = (job, audit.topology.tenant(job), route.source.repository, route.target.repository)
    return any(owner and owner.limit for owner in owners)


def check(audit: Audit) -> Iterator[Finding]:
    told = set()
    for job, route in audit.known_routes() if audit.matcher.throttling else ():
        if job.name in told or job.kind == "restore" or _has_own_limit(audit, job, route):
            continue
        rules = [audit.site.rules[place] for place in route.rules]
        if not (crossing := _crossing(audit, route)):
            continue
        free = audit.site.office_hours - Window.union(
            phase.window for rule in rules for phase in rule.phases()
        )
        if hours := free and free & _running_hours(audit, job):
            told.add(job.name)
            unseen = any(rule.otherwise_unknown for rule in rules)
            lacking = "the export shows no limit for it" if unseen else "nothing throttles it"
            first = 'Look in the console for an "Unthrottle to" value first. ' * unseen
            ends = f"{route.source.name} and {route.target.name}"
            yield Finding(
                "warning",
                job,
                f'Job "{job.name}" goes {crossing} in office hours ({format_moment(hours.first)}), '
                f"and {lacking} then.",
                f"{first}Cover {ends} with a rule, or move the job.",
                rules[:MOST_RELATED],
                flow(route, hours.first),
            )
