"""The statements that Veeam's manual does not make and on which a result rests."""

from collections.abc import Iterable, Sequence

from ..model.directory import End
from ..model.site import Job, Rule
from ..model.week import ALWAYS
from ..model.words import argument, listed, quoted
from .topology import Topology

POOLS = "each rule is a pool of its own"
QUOTA_MODE = "quota_mode is 0, Veeam's default"


def unknown_hours(rules: Iterable[Rule]) -> list[str]:
    """The note that goes with any result that shows hours outside an exported window."""
    names = list(dict.fromkeys(rule.name for rule in rules if rule.otherwise_unknown))
    if not names:
        return []
    return [
        f"Outside the window of {listed([quoted(name) for name in names])} the export shows no "
        'limit, but exports leave out the "Unthrottle to" value. If the console has one, '
        f"add --otherwise {argument(names[0] + '=RATE', 'RULE=RATE')}."
    ]


def no_rules(rules: Sequence[Rule]) -> list[str]:
    return (
        []
        if rules
        else ["The inputs hold no traffic rule. If the server has any, add their export."]
    )


def of_rules(rules: Sequence[Rule], ends: Iterable[End] = ()) -> list[str]:
    throttling = [rule for rule in rules if rule.limit]
    applying = {
        "Veeam counts its units in 1000s (1024s would give up to 5% more)": throttling,
        "hours are the backup server's": any(rule.window != ALWAYS for rule in throttling),
        "one covered address of a host is enough": rules
        and any(len(end.real) > 1 and end.host for end in ends),
    }
    return [statement for statement, applies in applying.items() if applies]


def of_jobs(topology: Topology, jobs: Sequence[Job], queued: bool) -> list[str]:
    site = topology.site
    routes, rules = topology.routes_of(jobs), topology.rules_of(jobs)
    ends = (end for route in routes if route.rules for end in (route.source, route.target))
    applying = {
        "a job's share is split equally among its streams": rules
        and any(j.streams > 1 for j in jobs),
        "an unused share is not lent to another job": rules and len(jobs) > 1,
        POOLS: len(rules) > 1,
        QUOTA_MODE: site.quota_mode is None and any(map(topology.has_quota, jobs)),
        "a stream that waits for a slot holds up no other": queued,
        "a stream takes the least busy candidate": any(
            j.sources[1:] or j.targets[1:] for j in jobs
        ),
        "restores are not throttled unless a rule says so": any(j.kind == "restore" for j in jobs),
    }
    return of_rules(rules, ends) + [statement for statement, applies in applying.items() if applies]
