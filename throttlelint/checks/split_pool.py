"""Several rules with public targets have one source, limit and window.

Each rule is a pool of its own (assumed), so N rules may together use N times the limit. It is a
warning where that exceeds a link that they cross.

Example:

    rules:
      - {name: aws, source: 10.1.0.0/24, target: 52.216.0.0/15, limit: 100 Mbps}
      - {name: azure, source: 10.1.0.0/24, target: 20.60.0.0/16, limit: 100 Mbps}
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import and_

from ..engine.index import bits
from ..model.units import format_rate
from .audit import Audit, Outward
from .finding import MOST_RELATED, Finding, some

SEVERITY = "info or warning"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    sets: dict[object, list[Outward]] = defaultdict(list)
    for one in audit.outward:
        sets[one.source, one.rule.phases()].append(one)
    told = set()
    for members in sets.values():
        first, source, _ = members[0]
        if len(members) < 2 or id(first) in told:
            continue
        told.add(id(first))
        rules, (window, limit) = [one.rule for one in members], first.phases()[0]
        crossing = Counter(
            n for one in members for n in bits(audit.topology.links.between(source, one.target))
        )
        links = audit.site.links
        # A rule that holds them all is one pool around them.
        around = reduce(and_, (audit.coverage.relate(source, one.target)[0] for one in members))
        full = [
            links[n]
            for n, count in crossing.items()
            if count > 1
            and count * limit > links[n].capacity
            and not audit.coverage.cover_hours(window, links[n].capacity, around)
        ]
        message = (
            f"Rules {some(rules)} are {len(rules):,} pools (assumed), so together they may use "
            f"{len(rules):,} × {format_rate(limit)} = {format_rate(len(rules) * limit)}"
        )
        if full:
            message += f', more than the {format_rate(full[0].capacity)} of link "{full[0].name}"'
        yield Finding(
            "warning" if full else "info",
            first,
            message + ".",
            'For one pool, use one rule with the console\'s "All public IP addresses" box.',
            rules[1 : MOST_RELATED + 1],
            audit.rule_witness(first, window.first),
        )
