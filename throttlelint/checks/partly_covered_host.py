"""A rule covers some of a host's addresses, and a job's data takes another.

One covered address is enough for the rule to match (documented for agents, assumed for other
hosts), so the job is throttled on a network that the rule was not written for.

Example:

    hosts:
      - {name: proxy, addresses: [10.9.0.5/24, 10.1.0.5/24]}
      - {name: store, addresses: [10.2.0.10/24]}
    rules:
      - {name: DR, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 100 Mbps}
    jobs:
      - {name: vms, from: proxy, to: store}
"""

from collections.abc import Iterator

from ..engine.topology import Route
from ..model.addresses import AddressSet
from ..model.notation import format_address
from ..model.site import Host
from .audit import Audit, flow, is_aimed
from .finding import Finding

SEVERITY = "info"
NEEDS = ("rules", "inventory", "jobs")


def _uncovered(audit: Audit, route: Route, place: int) -> Iterator[tuple[Host, int, AddressSet]]:
    """Each host whose data address the rule lacks, with that address and those that it has."""
    matcher, ends = audit.matcher, (route.source, route.target)
    sides = matcher.source_sets[place], matcher.target_sets[place]
    data = route.addresses or ()
    turns = [
        turn
        for turn in (sides, sides[::-1])
        if all(e.seen & s for e, s in zip(ends, turn, strict=True))
    ]
    if not data or any(data[0] in near and data[1] in far for near, far in turns):
        return
    for end, address, side in zip(ends, data, turns[0], strict=True):
        # A public address that drags the LAN under an Internet rule has a check of its own.
        lan = is_aimed(side.by_family()[0] or side) and audit.topology.are_neighbours(*ends)
        if end.host and end.host.seen_as is None and address not in side and not lan:
            yield end.host, address, end.seen & side


def check(audit: Audit) -> Iterator[Finding]:
    seen: set[object] = set()
    for job, route in audit.known_routes():
        places = (
            route.rules
            if route not in seen and (route.source.seen.size > 1 or route.target.seen.size > 1)
            else ()
        )
        seen.add(route)
        for place in places:
            rule = audit.site.rules[place]
            for host, address, covered in _uncovered(audit, route, place):
                if host.name not in seen:
                    seen.add(host.name)
                    yield Finding(
                        "info",
                        host,
                        f'Rule "{rule.name}" covers "{host.name}" by {covered}, so it '
                        "throttles job "
                        f'"{job.name}", although the data takes {format_address(address)}.',
                        "If the job should not be throttled, leave that address out of the rule; "
                        "if it should, cover all the host's addresses.",
                        [rule, job],
                        flow(route, rule.phases()[0].window.first),
                    )
